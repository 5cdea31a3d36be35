//! The predictor's reasons, as advice.

use super::{BOLD, DIM, Table, paint};
use crate::predict::{Explanation, LookAlike};
use crate::report::advice::reasons;
pub(super) use crate::report::advice::word_list;
use crate::text::{count, one_line};

/// A few lines, with no indent or line ends, on a case that the skill gets wrong or may get wrong.
pub fn advice(explanation: &Explanation, should_fire: bool) -> Vec<String> {
    let mut lines = reasons(explanation, should_fire, |name| paint(BOLD, one_line(name)));
    if !should_fire && !explanation.words_for.is_empty() {
        lines.push(paint(DIM, "narrow those words, or say in the description what it is not for"));
    }
    lines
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
