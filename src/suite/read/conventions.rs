//! What the cases of one list have in common, and the label that their format implies.

use super::Reader;
use super::item::{Item, names_in};
use super::label::LABEL_FIELDS;
use super::scope::Scope;
use crate::suite::spelling::{Field, Polarity, fold, value_label};
use crate::text::Node;

/// An outcome test that says one of these is no positive, whatever its format implies.
const DENIALS: &str = "nottrigger nttrigger notbetriggered notactivate notbeactivated notinvoke \
    notbeinvoked notfire notbeloaded notloadtheskill notloadthisskill notusetheskill \
    notusethisskill skillisnot skillshouldnotbeused withouttriggering withoutinvoking 不应触发";
/// The same at the start of its name or id.
const DENYING_NAMES: &str = "outofscope nearmiss notrigger shouldnottrigger";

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
    implies_positive: bool,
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
        conventions.implies_positive =
            is_format && reader.labelled == 0 && !marks_positives && !conventions.uses_names;
        conventions
    }
}

/// skill-creator's outcome tests, and catalogues of the form `[{skill, queries: […]}]`.
pub fn is_implied_positive(item: &Item, scope: &Scope, conventions: &Conventions) -> bool {
    if item.has(Field::Prompts) && !item.has(Field::Prompt) {
        return (item.has(Field::Skill) && scope.is_listed)
            || (scope.is_declared && scope.depth > 0);
    }
    conventions.implies_positive && !item.has(Field::Must) && !is_denied(item)
}

fn is_denied(item: &Item) -> bool {
    let has_denying_name =
        [Field::Name, Field::Id].into_iter().filter_map(|field| item.text(field)).any(|name| {
            let first_word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
            first_word.eq_ignore_ascii_case("neg")
                || DENYING_NAMES.split(' ').any(|start| fold(name).starts_with(start))
        });
    let fields = [Field::Outcome, Field::Expected, Field::Assertions, Field::Name, Field::Id];
    let nodes = item.among(&fields).flat_map(|(_, entry)| entry.value.each());
    let mut prose =
        nodes.map(|node| node.get("text").unwrap_or(node)).filter_map(Node::text).map(fold);
    has_denying_name
        || prose.any(|text| {
            text.starts_with("negative") || DENIALS.split(' ').any(|denial| text.contains(denial))
        })
}
