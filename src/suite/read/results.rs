//! Telling a saved result from a case. Both have a prompt and a label.

use super::Reader;
use super::item::{Item, is_name, names_in};
use super::label::LABEL_FIELDS;
use crate::suite::spelling::{Field, PLACEHOLDERS, fold, key_words, listed};
use crate::text::Entry;

/// A key with one of these words states what is wanted, whatever else it says.
const DEMANDS: &str =
    "expect expected expects should must min max threshold target required weight budget";
/// With a skill's name as the value.
const CHOICES: &str =
    "actual observed predicted selected chosen picked got top1 invoked loaded triggered routed";
/// With a fraction as the value.
const SCORES: &str = "rate score accuracy probability similarity";
/// With any number as the value.
const COSTS: &str = "elapsed latency ms usd tokens hits";
/// With a boolean as the value, beside a label.
const GRADES: &str = "ok hit match matched success delivered correct";

impl Reader<'_> {
    /// Whether it records what happened in a run.
    pub(super) fn is_result(&self, item: &Item) -> bool {
        let is_filled =
            |text: &str| is_name(text) && text.trim() != "-" && !listed(PLACEHOLDERS, &fold(text));
        let has_label = item.among(&LABEL_FIELDS).next().is_some();
        // skill-creator counts a query's firings under `triggers`, beside its `runs`.
        let has_counts = item
            .node
            .get("runs")
            .and(item.node.get("triggers"))
            .is_some_and(|count| count.text().is_some());
        has_counts
            || item.all(Field::Observed).any(|entry| entry.value.texts().any(is_filled))
            || item.unknown.iter().any(|entry| self.is_observation(entry, has_label))
    }

    fn is_observation(&self, Entry { key, value, .. }: &Entry, has_label: bool) -> bool {
        let words = key_words(key);
        let has = |table| words.iter().any(|word| listed(table, word));
        let number = value.text().and_then(|text| text.parse::<f64>().ok());
        let is_grade = |text: &str| {
            listed("pass passed fail failed", fold(text).trim_start_matches(['✅', '❌']))
        };
        !has(DEMANDS)
            && ((has(CHOICES) && names_in(value).any(|name| self.named(name).exists()))
                || (has(SCORES)
                    && number.is_some()
                    && value.texts().any(|text| text.contains('.')))
                || (has(COSTS) && number.is_some())
                || (has(GRADES) && value.flag().is_some() && (has_label || has("correct")))
                || (has("result status pass") && value.texts().any(is_grade))
                || (fold(key) == "withskill" && value.entries().is_some()))
    }
}
