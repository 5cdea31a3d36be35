//! Skills whose descriptions are much alike.

use super::{BOLD, Table, paint};
use crate::predict::LookAlike;
use crate::report::advice::word_list;
use crate::report::figures;
use crate::text::{count, one_line};

/// A titled table of the first `shown` pairs; nothing when there are none.
pub fn look_alikes(pairs: &[LookAlike], shown: usize) -> String {
    if pairs.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&["similarity", "skill", "and", "shared words"]);
    for pair in pairs.iter().take(shown) {
        let [first, second] = pair.skills.each_ref().map(|skill| one_line(skill));
        let similarity = figures::similarity(pair);
        table.row([similarity, first, second, word_list(&pair.shared_words)]);
    }
    let rest = match pairs.len().saturating_sub(shown) {
        0 => String::new(),
        rest => format!("  and {}; `--format json` lists all\n", count(rest, "more pair")),
    };
    format!("{}\n{table}{rest}", paint(BOLD, "Hard to tell apart"))
}
