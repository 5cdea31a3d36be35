//! Small pieces of messages.

use std::borrow::Cow;
use std::time::SystemTime;

/// `1 skill`, `2 skills`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `1 error, 2 failures and 3 warnings`, without those of which there are none. `None` if that is all.
pub fn counts(numbers: &[(usize, &str)]) -> Option<String> {
    let some = numbers.iter().filter(|(number, _)| *number > 0);
    let mut phrases: Vec<_> = some.map(|&(number, noun)| count(number, noun)).collect();
    let last = phrases.pop()?;
    Some(if phrases.is_empty() { last } else { format!("{} and {last}", phrases.join(", ")) })
}

/// `$1.20`, and with a third decimal where cents would say too little: `$0.004`.
pub fn dollars(amount: f64) -> String {
    let decimals = if amount > 0.0 && amount < 0.0995 { 3 } else { 2 };
    format!("${amount:.decimals$}")
}

/// The known word that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let scored =
        known.into_iter().map(|word| (strsim::jaro_winkler(&typed, &word.to_lowercase()), word));
    scored
        .filter(|(score, _)| *score > 0.7)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, word)| word)
}

/// Help for an unknown word: the nearest known one, else the first few.
pub fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let known: Vec<_> = known.into_iter().collect();
    match nearest(typed, known.iter().copied()) {
        Some(word) => format!("did you mean `{word}`?"),
        None if known.is_empty() => "there are none to choose from here".into(),
        None if known.len() > SHOWN => format!("choose from: {}, …", known[..SHOWN].join(", ")),
        None => format!("choose from: {}", known.join(", ")),
    }
}

/// Spells out the characters that could drive a terminal or reorder a line. Newlines and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for c in text.replace("\r\n", "\n").chars() {
        if is_unsafe(c) { safe.extend(c.escape_unicode()) } else { safe.push(c) }
    }
    Cow::Owned(safe)
}

/// Whether a character takes no room on a screen, or changes the order of those around it.
pub fn is_hidden(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// [`printable`], with hidden characters spelled out too.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in printable(text).chars() {
        if is_hidden(c) { shown.extend(c.escape_unicode()) } else { shown.push(c) }
    }
    shown
}

/// [`printable`], with every run of white space as one space.
pub fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// [`one_line`], cut to `limit` characters including a final `…`.
pub fn shorten(text: &str, limit: usize) -> String {
    let line = one_line(text);
    if line.chars().count() <= limit {
        return line;
    }
    line.chars().take(limit.saturating_sub(1)).chain(['…']).collect()
}

/// The present moment in ISO 8601, UTC.
pub fn timestamp() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_and_bidi_overrides_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\u{9b}\u{202e}\n"), "a\\u{1b}[2J\\u{9b}\\u{202e}\n");
        assert_eq!(shorten("ab\r\n cd ef", 6), "ab cd…");
    }

    #[test]
    fn help_names_the_nearest_word_or_lists_them() {
        assert_eq!(did_you_mean("pdf-mrege", ["csv", "pdf-merge"]), "did you mean `pdf-merge`?");
        assert_eq!(did_you_mean("zzz", ["csv", "pdf"]), "choose from: csv, pdf");
    }
}
