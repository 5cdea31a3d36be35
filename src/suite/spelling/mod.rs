//! The words that suites use. Every spelling is in a table here, folded as [`fold`] folds it.

mod field;
mod label;
mod phrase;

use rustc_hash::FxHashMap;

pub use field::{Field, field, hint};
pub use label::{
    Label, Polarity, category_label, is_list_noun, is_paired_list, list_label,
    list_label_among_triggers, names_prompts, tag_label, value_label,
};

/// No spelling is longer, however it is spaced.
pub const MAX_KEY_BYTES: usize = 64;

/// Keys of lists of cases. Any other key may hold cases too, but these are never a skill's name.
pub const CASE_LISTS: &str = "cases testcases tests evals evaluations queries prompts tasks \
                              scenarios examples items triggers trigger triggertests triggerevals \
                              triggercases routing defaults";
/// Keys under which each entry is a skill.
pub const SKILL_LISTS: &str = "skills byskill perskill";
/// Keys that never hold cases.
pub const NOT_CASES: &str = "results history summary trainresults testresults properties \
                             runs definitions $defs fixture dependencies";
/// In place of a skill's name.
pub const NO_SKILL: &str = "none null nil noskill nothing nobody (none) <none> n/a – —";

/// Keys of maps that are mostly about other things, but may hold a label or an owner.
pub const ANNEXES: &str = "metadata meta config outputs expectedoutput reference";
/// In a column of results that nobody has filled in yet.
pub const PLACEHOLDERS: &str = "tbd todo pending n/a";

/// Lower case, without separators: `shouldTrigger`, `should-trigger` and `Should trigger?` are one.
pub fn fold(word: &str) -> String {
    let is_separator = |c: &char| c.is_whitespace() || matches!(c, '_' | '-' | '\'' | '?' | ':');
    word.chars().filter(|c| !is_separator(c)).flat_map(char::to_lowercase).collect()
}

/// `expectedSkill_ids` has the words `expected`, `skill` and `ids`.
pub fn key_words(key: &str) -> Vec<String> {
    let dashed = lower_with_dashes(&key[..key.floor_char_boundary(MAX_KEY_BYTES)]);
    dashed.split(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect()
}

/// `mergeTriggers` becomes `merge-triggers`.
pub fn lower_with_dashes(name: &str) -> String {
    let before = std::iter::once(' ').chain(name.chars());
    let dash = |before: char, c: char| (before.is_lowercase() && c.is_uppercase()).then_some('-');
    before
        .zip(name.chars())
        .flat_map(|(before, c)| dash(before, c).into_iter().chain(c.to_lowercase()))
        .collect()
}

/// Whether `word` is one of the words of `table`.
pub fn listed(table: &str, word: &str) -> bool {
    table.split_ascii_whitespace().any(|known| known == word)
}

fn index<T: Copy>(rows: &[(T, &'static str)]) -> FxHashMap<&'static str, T> {
    let pairs = |&(meaning, words): &(T, &'static str)| {
        words.split_ascii_whitespace().map(move |word| (word, meaning))
    };
    rows.iter().flat_map(pairs).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_folded_and_distinct<T>(rows: &[(T, &str)]) {
        let mut seen = std::collections::HashSet::new();
        for word in rows.iter().flat_map(|(_, words)| words.split_ascii_whitespace()) {
            assert_eq!(fold(word), word, "it could never be matched");
            assert!(seen.insert(word), "`{word}` has two meanings");
        }
    }

    #[test]
    fn every_spelling_can_be_matched_and_has_one_meaning() {
        assert_folded_and_distinct(field::FIELDS);
        assert_folded_and_distinct(&[label::LABELS, label::VALUES].concat());
    }
}
