//! The example phrases that a description quotes.

use std::sync::LazyLock;

use regex::Regex;

use crate::skill::Skill;
use crate::text::{is_unspaced, words};

const MAX_PHRASE_CHARS: usize = 200;

/// An apostrophe inside a word neither opens nor closes a quote.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    let forms =
        r#""([^"]*)"|“([^”]*)”|„([^“]*)“|«([^»]*)»|「([^」]*)」|\B['‘]((?:[^'’]|\b['’]\b)*)['’]\B"#;
    Regex::new(forms).expect("the pattern is valid")
});
/// What turns the rest of a sentence against the skill.
static EXCLUSION: LazyLock<Regex> = LazyLock::new(|| {
    let turns = r"(?i)\b(not (for|when|on|use|trigger|activate|invoke)|(don['’]?t|never) (use|trigger|activate|invoke)|skip (for|when|if)|instead|rather than|except|unless|avoid)\b|不要|不适用|不用于";
    Regex::new(turns).expect("the pattern is valid")
});

/// Each phrase, and whether the skill should fire on it.
pub fn phrases(skill: &Skill) -> Vec<(String, bool)> {
    [&skill.description]
        .into_iter()
        .chain(&skill.when_to_use)
        .flat_map(|text| in_text(text))
        .collect()
}

fn in_text(text: &str) -> Vec<(String, bool)> {
    // The same text with its quotes blanked, so that their words and full stops decide nothing.
    let prose = QUOTED.replace_all(text, |quote: &regex::Captures| " ".repeat(quote[0].len()));
    let ends = || prose.match_indices(['.', '。', ';', '；', '\n']).map(|(at, _)| at);
    let ends_sentence = |at: &usize| {
        let is_abbreviation = ["e.g", "i.e"].iter().any(|short| prose[..*at].ends_with(short));
        !is_abbreviation && !prose[*at..].trim_start_matches('.').starts_with(char::is_alphanumeric)
            || !prose[*at..].starts_with('.')
    };
    let found = QUOTED.captures_iter(text).filter_map(|quote| {
        let inner = quote.iter().skip(1).flatten().next()?;
        let start = ends().filter(ends_sentence).rfind(|&at| at < inner.start()).unwrap_or(0);
        let end = ends().filter(ends_sentence).find(|&at| at >= inner.end()).unwrap_or(prose.len());
        let (before, after) = (prose.get(start..inner.start())?, prose.get(inner.end()..end)?);
        // As in: for "split this", use pdf-split instead.
        let is_excluded = EXCLUSION.is_match(before) || after.trim_end().ends_with("instead");
        let phrase = inner.as_str().trim().trim_end_matches([',', '，', '.']);
        is_request(phrase).then(|| (phrase.to_owned(), !is_excluded))
    });
    found.collect()
}

/// As against a single term, a file's name, or a pattern with a gap in it.
fn is_request(phrase: &str) -> bool {
    let is_several =
        phrase.contains(' ') || phrase.chars().filter(|&c| is_unspaced(c)).count() >= 4;
    is_several
        && words(phrase).count() > 1
        && phrase.chars().count() <= MAX_PHRASE_CHARS
        && !phrase.contains(['<', '[', '{', '…'])
        && !phrase.contains("...")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_requests_are_found_with_the_side_that_their_sentence_puts_them_on() {
        let found = |text| {
            let sides =
                in_text(text).into_iter().map(|(phrase, fires)| format!("{fires}: {phrase}"));
            sides.collect::<Vec<_>>()
        };
        assert_eq!(
            found(
                "Joins the user's files. Use for \"staple these,\" 'don't split it' or “one file. Now”. \
                 Not for cutting, e.g. \"take out page 3\". Also \".pdf\", \"merge <files>\" and «join it all». \
                 For 'rotate it', use pdf-rotate instead."
            ),
            [
                "true: staple these",
                "true: don't split it",
                "true: one file. Now",
                "false: take out page 3",
                "true: join it all",
                "false: rotate it",
            ]
        );
        assert_eq!(
            found("当用户说「合并这些文件」时使用。不适用于「拆分文件」。"),
            ["true: 合并这些文件", "false: 拆分文件"]
        );
    }
}
