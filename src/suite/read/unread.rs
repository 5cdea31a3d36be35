//! Files that look like suites and gave no case, so that they can be named.

use std::sync::LazyLock;

use regex::Regex;

use super::Reader;
use super::item::names_in;
use crate::suite::owner::Owners;
use crate::suite::skip::Skip;
use crate::suite::source::{Likelihood, Source};
use crate::suite::spelling::{NOT_CASES, fold, listed, value_label};
use crate::text::{Entry, Node};

/// Whether code holds cases of its own. A runner only looks their keys up.
pub fn is_test_code(source: &Source, owners: &Owners, text: &str) -> bool {
    let pairs_prompt_and_skill = |line: &&str| {
        let strings = || line.split(['"', '\'']).skip(1).step_by(2);
        strings().any(|text| text.split(' ').count() > 2)
            && strings().any(|text| owners.named(text, &source.absolute).exists())
    };
    let is_about_triggers = source.likelihood >= Likelihood::TriggerSuite;
    let may_be_case =
        |line: &&str| is_about_triggers || line.contains("prompt") || line.contains("query");
    has_labelled_literals(text)
        || text.lines().filter(may_be_case).filter(pairs_prompt_and_skill).nth(1).is_some()
}

fn has_labelled_literals(text: &str) -> bool {
    const NAME: &str = "(should|expect[a-z]*)_?(not_?)?_?(trigger|fire|activate|skill)[a-z_]*";
    const LIST: &str = "(trigger|routing|positive|negative)[a-z_]*(prompts|queries|phrases)";
    static LITERAL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let assigned = r#"["']?\s*(:[a-z\[\], ]+)?[:=]\s*"#;
        let sentence = r#"[\[({\s]+["'`][^"'`\n ]+ [^"'`\n ]+ "#;
        let value = r#"(true|false|\[?["'][a-z][a-z0-9:-]*["'])"#;
        Regex::new(&format!(
            "(?P<list>({NAME}|{LIST}){assigned}{sentence})|{NAME}{assigned}{value}"
        ))
        .ok()
    });
    let text = text.to_ascii_lowercase();
    // Most test code has none of these, and then the pattern need not even be compiled.
    let words = [
        "trigger",
        "should_fire",
        "shouldfire",
        "activate",
        "ed_skill",
        "edskill",
        "_prompts",
        "_queries",
    ];
    if !words.iter().any(|word| text.contains(word)) {
        return false;
    }
    let found = LITERAL.iter().flat_map(|literal| literal.captures_iter(&text));
    found.map(|found| if found.name("list").is_some() { 2 } else { 1 }).take(2).sum::<u8>() >= 2
}

impl Reader<'_> {
    /// The key among `entries` that holds a verdict or a skill's name.
    pub(super) fn likely_label_key<'n>(
        &self,
        mut entries: impl Iterator<Item = &'n Entry>,
    ) -> Option<String> {
        let is_label = |text: &str| {
            (value_label(text).is_some() && text.parse::<f64>().is_err())
                || self.named(text).exists()
        };
        entries.find(|entry| names_in(&entry.value).any(is_label)).map(|entry| entry.key.clone())
    }

    /// The first list of maps that each hold a sentence: what it would take to read, and its length.
    pub(super) fn list_with_unknown_keys(&self, node: &Node) -> Option<(Skip, usize)> {
        let sentence = |item: &Node| {
            let is_sentence =
                |entry: &&Entry| entry.value.text().is_some_and(|text| text.split(' ').count() > 2);
            item.entries()?.iter().find(is_sentence).map(|entry| entry.key.clone())
        };
        let Some(items) = node.items() else {
            let mut entries =
                node.entries()?.iter().filter(|entry| !listed(NOT_CASES, &fold(&entry.key)));
            return entries.find_map(|entry| self.list_with_unknown_keys(&entry.value));
        };
        let prompt_key = items.iter().find_map(sentence)?;
        let label_key = self.likely_label_key(items.iter().filter_map(Node::entries).flatten());
        // Outside trigger tests, sentences with no label are a rubric or other data.
        let is_suite = label_key.is_some() || self.source.likelihood >= Likelihood::TriggerSuite;
        let count = items.iter().filter(|item| item.get(&prompt_key).is_some()).count();
        is_suite.then_some((Skip::UnknownKeys(prompt_key, label_key), count))
    }
}
