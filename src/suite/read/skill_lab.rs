//! Skill Lab's format, which is also ours: the one with defaults, and so the one held to its rules.

use std::collections::BTreeSet;

use super::item::Item;
use super::label::Unreadable;
use super::prompt_type::prompt_type;
use super::{Evidence, Reader};
use crate::suite::document::Syntax;
use crate::suite::source::Likelihood;
use crate::suite::spelling::{Field, Polarity, category_label, fold, listed, value_label};
use crate::text::{Entry, Node, shorten};

pub const VERSION: u64 = 1;

fn case_lists(root: &Node) -> impl Iterator<Item = &Entry> {
    root.entries()
        .into_iter()
        .flatten()
        .filter(|entry| listed("testcases scenarios", &fold(&entry.key)))
}

impl Reader<'_> {
    /// Other tools have `test_cases` and `scenarios` too, and their cases must not default to "trigger".
    pub(super) fn is_skill_lab(&self, root: &Node, syntax: Syntax) -> bool {
        let has_own_keys =
            self.source.declared.as_ref().is_some_and(|declared| declared.label_key.is_some());
        let Some(list) = case_lists(root).next().filter(|_| !has_own_keys) else { return false };
        if self.source.is_skill_lab() {
            return true;
        }
        let items: Vec<_> = case_lists(root)
            .filter_map(|list| list.value.items())
            .flatten()
            .map(Item::of)
            .collect();
        let expects =
            |item: &Item, test: &dyn Fn(&str) -> bool| item.text(Field::Expected).is_some_and(test);
        let is_foreign = |item: &Item| {
            [
                Field::Must,
                Field::MustNot,
                Field::Winner,
                Field::AnyOf,
                Field::Assertions,
                Field::Outcome,
            ]
            .into_iter()
            .any(|field| item.has(field))
                || item.all(Field::Observed).any(|entry| entry.value.flag().is_some())
                || expects(item, &|text| value_label(text).is_none() && self.named(text).exists())
        };
        // One odd type is a slip. Several are another tool's.
        let types = items.iter().filter_map(|item| item.text(Field::Type));
        let odd_types: BTreeSet<_> = types.filter(|text| category_label(text).is_none()).collect();
        if odd_types.len() > 1 || items.iter().any(is_foreign) {
            return false;
        }
        let is_named = (self.source.has_skill_lab_name()
            && self.source.likelihood >= Likelihood::Suite)
            || (self.source.likelihood == Likelihood::Given && syntax == Syntax::Yaml);
        if fold(&list.key) == "scenarios" {
            return items.iter().any(|item| {
                item.has(Field::Section)
                    && item.has(Field::Prompt)
                    && (is_named || item.has(Field::Expected))
            });
        }
        let has_our_type =
            |item: &Item| item.text(Field::Type).map(|text| prompt_type(text).is_some());
        let is_ours = |item: &Item| {
            item.has(Field::FiredWhen) || expects(item, &|text| listed("trigger no_trigger", text))
        };
        is_named
            || (items.iter().any(is_ours)
                && items.iter().all(|item| has_our_type(item) != Some(false)))
    }

    /// Checks what stands above the cases.
    pub(super) fn accepts_skill_lab(&mut self, root: &Node) -> bool {
        self.saw(Evidence::Sure);
        let owner = self.owner.clone();
        if let Some(list) =
            case_lists(root).find(|list| list.value.items().is_none() && !list.value.is_null())
        {
            let message = format!("`{}` must be a list of cases", list.key);
            self.error(&list.value, &owner, message, "start each case with `- `");
            return false;
        }
        let is_newer = |node: &&Node| {
            node.text()
                .and_then(|text| text.parse().ok())
                .is_some_and(|version: u64| version > VERSION)
        };
        let Some(version) = root.get("version").filter(is_newer) else { return true };
        let message =
            format!("this version of the format is not known; the accepted value is {VERSION}");
        self.error(version, &owner, message, "upgrade skillcue, or remove `version`");
        false
    }
}

/// Refuses a case whose verdict, given or default, may not be the one that its author meant.
pub fn check_label<'n>(item: &Item<'n>, verdict: Option<Polarity>) -> Result<(), Unreadable<'n>> {
    if let Some(node) = item.get(Field::Type) {
        let text = node.text().unwrap_or_default();
        let Some(label) = category_label(text) else {
            let message = format!(
                "`type` must be `explicit`, `implicit`, `contextual` or `negative`, not `{}`",
                shorten(text, 40)
            );
            return Err(Unreadable {
                node,
                message,
                help: "choose one of them, or leave `type` out",
            });
        };
        if label.verdict == Polarity::Stay && verdict == Some(Polarity::Load) {
            let message = "a case of type `negative` cannot expect `trigger`".into();
            return Err(Unreadable {
                node,
                message,
                help: "expect `no_trigger`, or change the type",
            });
        }
    }
    let is_meant_as_label = |entry: &&&Entry| {
        let says_no = entry
            .value
            .text()
            .and_then(value_label)
            .is_some_and(|label| label.verdict == Polarity::Stay);
        let is_near = |key| strsim::damerau_levenshtein(&fold(&entry.key), key) <= 2;
        entry.key.len() < 40
            && (says_no && entry.key.to_lowercase().contains("trig")
                || ["expected", "skilltriggered"].into_iter().any(is_near))
            || entry.value.text().is_some_and(|text| listed("notrigger negative", &fold(text)))
    };
    match item.unknown.iter().find(is_meant_as_label).filter(|_| verdict.is_none()) {
        Some(entry) => Err(Unreadable {
            node: &entry.value,
            message: format!(
                "unknown key `{}` in a case with no `expected`",
                shorten(&entry.key, 40)
            ),
            help: "write `expected: trigger` or `expected: no_trigger`",
        }),
        None => Ok(()),
    }
}
