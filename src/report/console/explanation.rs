//! The predictor's reasons, as advice.

use super::{BOLD, DIM, Table, paint};
use crate::predict::{Basis, Explanation, LookAlike};
use crate::text::{count, one_line};

/// A few lines, with no indent or line ends, on a case that the skill gets wrong or may get wrong.
pub fn advice(explanation: &Explanation, should_fire: bool) -> Vec<String> {
    let mut lines = Vec::new();
    match explanation.basis {
        Basis::NotOffered => return vec!["the model is not offered this skill".into()],
        Basis::Call => {
            let called = explanation.rival.as_ref().map(|rival| paint(BOLD, &rival.skill));
            let called = called.unwrap_or_else(|| "this skill".into());
            return vec![format!("the prompt calls {called} by name, which skips routing")];
        }
        Basis::OtherLanguage => lines.push(
            "the prompt and the description are in different languages, so words say little".into(),
        ),
        Basis::Words => {}
    }
    if should_fire {
        lines.extend(why_not(explanation));
    } else if !explanation.words_for.is_empty() {
        lines.push(format!("drawn in by: {}", word_list(&explanation.words_for)));
        lines.push(paint(DIM, "narrow those words, or say in the description what it is not for"));
    }
    lines
}

fn why_not(explanation: &Explanation) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(rival) = &explanation.rival {
        let on = if rival.words.is_empty() { "" } else { " on: " };
        lines.push(format!("{} wins{on}{}", paint(BOLD, &rival.skill), word_list(&rival.words)));
    }
    let missing = |in_body| -> Vec<String> {
        let missing = explanation.missing.iter().filter(|word| word.in_body == in_body);
        missing.map(|missing| missing.word.clone()).collect()
    };
    let lists = [
        ("the description rules out", explanation.words_against.clone()),
        ("in the body but not the description", missing(true)),
        ("not in the description", missing(false)),
    ];
    let lists = lists.iter().filter(|(_, words)| !words.is_empty());
    lines.extend(lists.map(|(label, words)| format!("{label}: {}", word_list(words))));
    lines
}

pub(super) fn word_list(words: &[String]) -> String {
    one_line(&words.join(", "))
}

/// A titled table of the first `shown` pairs; nothing when there are none.
pub fn look_alikes(pairs: &[LookAlike], shown: usize) -> String {
    if pairs.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&["alike", "skill", "and", "shared words"]);
    for pair in pairs.iter().take(shown) {
        let [first, second] = pair.skills.each_ref().map(|skill| one_line(skill));
        let similarity = format!("{:>4.0}%", pair.similarity * 100.0);
        table.row([similarity, first, second, word_list(&pair.shared_words)]);
    }
    let rest = match pairs.len().saturating_sub(shown) {
        0 => String::new(),
        rest => format!("  and {}; `--format json` lists all\n", count(rest, "more pair")),
    };
    format!("{}\n{table}{rest}", paint(BOLD, "Hard to tell apart"))
}
