//! What each key of a map means among the others: a label, a skill, or neither.

use super::Reader;
use super::scope::Scope;
use super::slips::meant_key;
use crate::suite::source::Likelihood;
use crate::suite::spelling::{
    CASE_LISTS, Label, MAX_KEY_BYTES, NOT_CASES, Polarity, SKILL_LISTS, fold, is_paired_list,
    list_label, list_label_among_triggers, listed, names_prompts,
};
use crate::text::{Entry, Node, Order};

pub const IMPLIED_POSITIVE: Label = Label { verdict: Polarity::Load, is_specific: false };

/// An entry of a map that may hold cases.
pub struct Branch<'n> {
    pub entry: &'n Entry,
    /// Folded.
    pub key: String,
    pub label: Option<Label>,
    /// Whether the key is the name of the skill that the cases under it are for.
    pub is_skill: bool,
    /// Whether strings under it are prompts, with a label or not.
    pub has_prompts: bool,
}

impl Branch<'_> {
    fn may_be_skill(&self) -> bool {
        let is_structure =
            self.label.is_some() || listed(CASE_LISTS, &self.key) || listed(SKILL_LISTS, &self.key);
        !is_structure && self.entry.value.text().is_none()
    }

    fn list_verdict(&self) -> Option<Polarity> {
        self.entry.value.items().and(self.label).map(|label| label.verdict)
    }
}

impl Reader<'_> {
    pub(super) fn branches<'n>(&self, map: &'n Node, scope: &Scope) -> Vec<Branch<'n>> {
        let is_about_triggers =
            scope.key.contains("trigger") || self.source.likelihood >= Likelihood::TriggerSuite;
        let label_of = if is_about_triggers { list_label_among_triggers } else { list_label };
        let branch = |entry: &'n Entry| {
            let key = fold(&entry.key[..entry.key.floor_char_boundary(MAX_KEY_BYTES)]);
            let label = label_of(&key);
            (!listed(NOT_CASES, &key)).then_some(Branch {
                entry,
                key,
                label,
                is_skill: false,
                has_prompts: false,
            })
        };
        let mut branches: Vec<_> = map.entries().into_iter().flatten().filter_map(branch).collect();
        // Outcome tests are read last: they count only in a file with no trigger tests.
        branches.order_by_key(|branch| branch.key == "evals");

        let all_are_skills = listed(SKILL_LISTS, &scope.key);
        let names_a_skill =
            |branch: &Branch| branch.may_be_skill() && self.named(&branch.entry.key).exists();
        let is_by_skill = !scope.is_declared && branches.iter().any(names_a_skill);
        let has_list =
            |verdict| branches.iter().any(|branch| branch.list_verdict() == Some(verdict));
        let (has_positives, has_negatives) = (has_list(Polarity::Load), has_list(Polarity::Stay));
        for branch in &mut branches {
            branch.is_skill = all_are_skills || (is_by_skill && branch.may_be_skill());
            if branch.is_skill {
                branch.label = None;
            } else if has_negatives && branch.label.is_none() && is_paired_list(&branch.key) {
                branch.label = Some(IMPLIED_POSITIVE);
            }
            branch.has_prompts = branch.label.is_some()
                || ((has_positives || has_negatives) && names_prompts(&branch.key))
                || meant_key(&branch.key).is_some_and(|meant| list_label(&fold(meant)).is_some())
                || (self.source.declared_label().is_some() && names_prompts(&branch.key));
        }
        branches
    }
}
