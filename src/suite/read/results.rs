//! Telling a saved result from a case. Both have a prompt and a label.

use super::item::{Item, is_name, names_in};
use super::label::LABEL_FIELDS;
use super::scope::Scope;
use super::{Evidence, Reader};
use crate::suite::Skip;
use crate::suite::spelling::{Field, PLACEHOLDERS, fold, key_words, listed};
use crate::text::{Entry, Node};

/// A key with one of these words states what is wanted, whatever else it says.
const DEMANDS: &str = "expect expected expects should must min max threshold target required \
    weight budget timeout limit";
/// With a skill's name as the value.
const CHOICES: &str =
    "actual observed predicted selected chosen picked got top1 invoked loaded triggered routed";
/// With a fraction as the value.
const SCORES: &str = "rate score accuracy probability similarity";
/// With any number as the value.
const COSTS: &str = "elapsed latency ms usd tokens hits";
/// With a boolean as the value, beside a label.
const GRADES: &str = "ok hit match matched success delivered correct";
/// Whole keys that, beside a verdict, hold what the agent did: one boolean, or one for each run.
const FIRINGS: &str = "result runs trials invoked didfire didactivate didinvoke didload wasinvoked \
    wasactivated wasloaded skillinvoked skillfired skillactivated skillloaded skillused";

impl Reader<'_> {
    /// Whether a list is one of results. If only a few entries look so, it may be a suite with
    /// notes, and it is counted as skipped.
    pub(super) fn are_results(&mut self, items: &[Item], scope: &Scope) -> bool {
        let results = items.iter().filter(|item| self.is_result(item)).count();
        if results > 0 && results * 2 < items.len() {
            self.saw(Evidence::Unlabelled);
            let skip = Skip::Suspect("some of them seem to hold the results of a run");
            items.iter().for_each(|_| self.skip(&scope.owner, skip.clone()));
        }
        self.holds_results |= results > 0;
        results > 0
    }

    /// Whether it records what happened in a run.
    fn is_result(&self, item: &Item) -> bool {
        let is_filled =
            |text: &str| is_name(text) && text.trim() != "-" && !listed(PLACEHOLDERS, &fold(text));
        let has_label = item.among(&LABEL_FIELDS).next().is_some();
        // skill-creator counts a query's firings under `triggers`, beside its `runs`.
        let has_counts = item
            .node
            .get("runs")
            .and(item.node.get("triggers"))
            .is_some_and(|count| count.text().is_some());
        let has_verdict = item.among(&LABEL_FIELDS).any(|(_, entry)| entry.value.flag().is_some());
        let is_firing = |entry: &Entry| {
            let is_boolean = |node: &Node| {
                node.flag().is_some() && node.text().is_none_or(|text| text.parse::<u8>().is_err())
            };
            listed(FIRINGS, &fold(&entry.key)) && entry.value.each().any(is_boolean)
        };
        let has = |key| item.node.get(key).is_some_and(|value| !value.is_null());
        has_counts
            || (has_verdict && item.node.entries().unwrap_or_default().iter().any(is_firing))
            || (has("response") && (has("model") || has("timestamp")))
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
        let is_tally = |text: &str| {
            text.split_once('/').is_some_and(|(hits, runs)| {
                hits.parse::<u32>().is_ok() && runs.parse::<u32>().is_ok()
            })
        };
        !has(DEMANDS)
            && ((has(CHOICES) && names_in(value).any(|name| self.named(name).exists()))
                || (has(SCORES)
                    && number.is_some()
                    && value.texts().any(|text| text.contains('.')))
                || (has("rate result hits runs") && value.texts().any(is_tally))
                || (has(COSTS) && number.is_some())
                || (has(GRADES) && value.flag().is_some() && (has_label || has("correct")))
                || (has("result status pass") && value.texts().any(is_grade))
                || (fold(key) == "withskill" && value.entries().is_some()))
    }
}
