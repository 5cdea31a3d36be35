//! What the cases of one list have in common, and the label that their format implies.

use super::Reader;
use super::item::{Item, names_in};
use super::label::LABEL_FIELDS;
use super::scope::Scope;
use crate::suite::spelling::{Field, Polarity, value_label};

/// What the cases of one list do, which settles what an odd value in one of them means.
#[derive(Default)]
pub struct Conventions {
    /// Some label is the name of a real skill.
    pub uses_names: bool,
    /// The keys under which some label is a verdict.
    pub verdict_keys: Vec<String>,
    /// Some label is the name of the list's owner, so the list is about that skill.
    pub names_owner: bool,
    /// It is skill-creator's list of outcome tests, whose prompts are meant for the skill.
    pub implies_positive: bool,
}

impl Conventions {
    pub(super) fn of(reader: &Reader, items: &[Item], scope: &Scope) -> Self {
        let mut conventions = Self::default();
        let mut marks_positives = false;
        for (field, entry) in items.iter().flat_map(|item| item.among(&LABEL_FIELDS)) {
            let positive = if field == Field::MustNot { Polarity::Stay } else { Polarity::Load };
            for text in names_in(&entry.value) {
                if let Some(label) = value_label(text) {
                    marks_positives |= label.verdict == positive;
                    if conventions.verdict_keys.len() < 8
                        && !conventions.verdict_keys.contains(&entry.key)
                    {
                        conventions.verdict_keys.push(entry.key.clone());
                    }
                } else if !scope.is_skill_lab {
                    let owner = reader.named(text);
                    conventions.uses_names |= owner.exists();
                    conventions.names_owner |= owner == scope.owner && reader.has_firm_owner(scope);
                }
            }
        }
        let (in_evals, named_evals) =
            (scope.key == "evals" && scope.depth == 1, reader.source.stem == "evals");
        let has_outcomes =
            items.iter().any(|item| item.has(Field::Outcome) || item.has(Field::Assertions));
        let is_format = (in_evals && (named_evals || has_outcomes))
            || (scope.depth == 0 && named_evals && has_outcomes);
        conventions.implies_positive = is_format
            && !reader.source.is_material()
            && reader.labelled == 0
            && !marks_positives
            && !conventions.uses_names;
        conventions
    }
}

/// An entry of a catalogue of the form `[{skill, queries: […]}]`, whose prompts are all positives.
pub fn is_catalogue_entry(item: &Item, scope: &Scope) -> bool {
    item.has(Field::Prompts)
        && !item.has(Field::Prompt)
        && ((item.has(Field::Skill) && scope.is_listed) || (scope.is_declared && scope.depth > 0))
}
