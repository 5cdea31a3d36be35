//! Keys that are labels only by what they hold: `positive: true`, `target: pdf-merge`.

use std::collections::BTreeMap;

use super::Reader;
use super::item::{Item, is_name, names_in};
use super::label::{LABEL_FIELDS, implied_by_type};
use super::scope::Scope;
use crate::suite::source::Likelihood;
use crate::suite::spelling::{
    Field, Label, NO_SKILL, Polarity, fold, hint, key_words, listed, value_label,
};
use crate::text::Node;

/// A list with more keys than this is data of some other kind.
const MAX_KEYS: usize = 64;

/// The values under each key, across the cases of a list.
type Columns<'n> = BTreeMap<&'n str, Vec<&'n Node>>;

impl Reader<'_> {
    /// Gives such keys their meaning. They never overrule a plainer label.
    pub(super) fn take_hints(&self, items: &mut [Item], scope: &Scope) {
        let mut columns = Columns::new();
        for entry in items.iter().flat_map(|item| &item.unknown) {
            if columns.len() < MAX_KEYS {
                columns.entry(&entry.key).or_default().push(&entry.value);
            }
        }
        let mut meanings: Vec<_> = columns
            .iter()
            .filter(|(key, values)| self.forbids_skills(key, values))
            .map(|(key, _)| (*key, Field::MustNot))
            .collect();
        if scope.label.is_none() && !items.iter().any(|item| self.has_label(item)) {
            meanings.extend(self.label_column(&columns, items, scope));
        }
        for (key, meaning) in meanings {
            items.iter_mut().for_each(|item| item.read_as(key, meaning));
        }
    }

    fn has_label(&self, item: &Item) -> bool {
        item.among(&LABEL_FIELDS).any(|(field, entry)| {
            field != Field::Expected
                || names_in(&entry.value)
                    .any(|text| value_label(text).is_some() || self.named(text).exists())
        })
    }

    fn names_skills(&self, values: &[&Node]) -> bool {
        self.source.likelihood > Likelihood::Elsewhere
            && values.iter().flat_map(|value| names_in(value)).any(|name| self.named(name).exists())
    }

    fn forbids_skills(&self, key: &str, values: &[&Node]) -> bool {
        let polarity = hint(&fold(key)).map(|label| label.verdict).or_else(|| demand(key));
        polarity == Some(Polarity::Stay) && self.names_skills(values)
    }

    /// The key that labels the list, if there is no doubt which.
    fn label_column<'n>(
        &self,
        columns: &Columns<'n>,
        items: &[Item<'n>],
        scope: &Scope,
    ) -> Option<(&'n str, Field)> {
        let likelihood = self.source.likelihood;
        let is_likely = likelihood >= Likelihood::TriggerSuite
            || (likelihood == Likelihood::Suite
                && items.iter().any(|item| item.has(Field::Prompt)));
        let mut found = columns.iter().filter_map(|(key, values)| {
            let labels = verdicts(values).unwrap_or_default();
            let meaning = match hint(&fold(key)) {
                Some(label) if labels.is_empty() => (label.verdict == Polarity::Load
                    && !scope.is_skill_lab
                    && self.names_skills(values))
                .then_some(Field::Winner)?,
                Some(label) if !label.is_specific && !is_likely => return None,
                Some(label) if label.verdict == Polarity::Stay => Field::MustNot,
                Some(label) if label.is_specific && is_likely => Field::Must,
                Some(_) => Field::Expected,
                None if demand(key) == Some(Polarity::Load)
                    && !scope.is_skill_lab
                    && self.names_skills(values) =>
                {
                    Field::Winner
                }
                // In our own format, an unknown key with a verdict is a slip to point out.
                None if scope.is_skill_lab => return None,
                None => labels
                    .iter()
                    .any(|label| label.is_specific && label.verdict == Polarity::Stay)
                    .then_some(Field::Expected)?,
            };
            Some((*key, meaning))
        });
        match (found.next(), found.next()) {
            (None, _) => self
                .routing_column(columns, items, scope)
                .or_else(|| self.part_column(columns, scope)),
            (only, None) => only,
            _ => None,
        }
    }

    /// In one skill's trigger suite, `expected_reference: harbours` means that it fires, if other
    /// cases expect `none`.
    fn part_column<'n>(&self, columns: &Columns<'n>, scope: &Scope) -> Option<(&'n str, Field)> {
        let is_part = |(key, values): &(&&'n str, &Vec<&Node>)| {
            let mut texts = values.iter().map(|value| value.text().unwrap_or_default());
            fold(key).starts_with("expected")
                && texts.clone().all(is_name)
                && texts.any(|text| listed(NO_SKILL, &fold(text)))
        };
        let is_own_suite =
            self.source.likelihood >= Likelihood::TriggerSuite && scope.owner.skill().is_some();
        let mut parts =
            columns.iter().filter(is_part).filter(|_| is_own_suite && !scope.is_skill_lab);
        let (key, values) = parts.next().filter(|_| parts.next().is_none())?;
        Some((*key, if self.names_skills(values) { Field::Winner } else { Field::Part }))
    }

    /// In a trigger suite of `{prompt, skill}` with nothing that could be a label, the skill is the label.
    fn routing_column<'n>(
        &self,
        columns: &Columns,
        items: &[Item<'n>],
        scope: &Scope,
    ) -> Option<(&'n str, Field)> {
        let may_be_labelled = columns.values().any(|values| verdicts(values).is_some())
            || items.iter().any(|item| {
                implied_by_type(item).is_some()
                    || item
                        .among(&[Field::Expected, Field::Assertions, Field::Outcome])
                        .next()
                        .is_some()
            });
        if may_be_labelled
            || scope.is_skill_lab
            || !scope.is_listed
            || self.source.likelihood < Likelihood::TriggerSuite
        {
            return None;
        }
        let named = |field| {
            let mut entries = items.iter().flat_map(|item| item.all(field));
            entries.find(|entry| self.names_skills(&[&entry.value]))
        };
        named(Field::RouteTo)
            .or_else(|| named(Field::Skill))
            .map(|entry| entry.key.as_str())
            .or(columns.get("skills").filter(|values| self.names_skills(values)).map(|_| "skills"))
            .map(|key| (key, Field::Winner))
    }
}

/// What a key such as `expected_skill_ids` or `should_not_activate_skills` asks of the skills that it names.
fn demand(key: &str) -> Option<Polarity> {
    let words = key_words(key);
    let has = |table| words.iter().any(|word| listed(table, word));
    let forbids = has("not never avoid forbidden excluded");
    let is_demand =
        has("expect expected expects should must required") || (forbids && has("skill skills"));
    let is_lesser =
        has("secondary also alternate alternatives optional supporting next after chain");
    (is_demand && !is_lesser).then_some((!forbids).into())
}

/// `None` unless every value that is there is a verdict.
fn verdicts(values: &[&Node]) -> Option<Vec<Label>> {
    values.iter().filter(|value| !value.is_null()).map(|value| value_label(value.text()?)).collect()
}
