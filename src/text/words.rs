//! Splitting text into words, and telling whether two prompts are the same.

/// Whether `c` is of a script in which spaces do not mark off the words that matter: Thai, Lao,
/// Burmese, Khmer, Japanese, Chinese or Korean.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{3005}' | '\u{3041}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// The runs of letters and digits. In unspaced scripts, each character stands alone.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    words_with(text, is_unspaced)
}

/// Like [`words`], with the caller's choice of the characters that stand alone.
pub fn words_with(text: &str, stands_alone: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let end = match stands_alone(first) {
            true => first.len_utf8(),
            false => {
                rest.find(|c: char| !c.is_alphanumeric() || stands_alone(c)).unwrap_or(rest.len())
            }
        };
        let word;
        (word, rest) = rest.split_at(end);
        Some(word)
    })
}

/// Equal for prompts that are the same: those that differ only in case and spacing. Punctuation
/// counts, as `/pdf` calls a skill and `pdf` does not.
pub fn prompt_key(prompt: &str) -> String {
    prompt.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_end_at_punctuation_and_at_each_unspaced_character() {
        let expected = ["Café", "a", "pdf", "合", "并", "x2"];
        assert_eq!(words(" Café, a.pdf合并x2!").collect::<Vec<_>>(), expected);
    }
}
