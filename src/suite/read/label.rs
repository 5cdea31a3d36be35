//! Who must load for a case and who must not, from whichever keys it uses to say so.

use super::item::{Item, is_name};
use super::structure::Scope;
use super::{Evidence, Reader};
use crate::suite::owner::Owner;
use crate::suite::spelling::{
    Field, Label, NO_SKILL, Verdict, category_label, fold, listed, value_label,
};
use crate::text::{Entry, Node, shorten};

const LABEL_FIELDS: [Field; 4] = [Field::Must, Field::MustNot, Field::Winner, Field::Expected];
/// An outcome test that says one of these is no positive, whatever its format implies.
const DENIALS: [&str; 9] = [
    "nottrigger",
    "notbetriggered",
    "notactivate",
    "notbeactivated",
    "notinvoke",
    "notbeinvoked",
    "notfire",
    "nttrigger",
    "不应触发",
];

/// What the cases of one list do, which settles what an odd value in one of them means.
#[derive(Default)]
pub struct Habits {
    /// Some label is the name of a real skill.
    pub uses_names: bool,
    /// The keys under which some label is a verdict.
    verdict_keys: Vec<String>,
    /// Some label is the name of the list's owner, so the list is about that skill.
    pub names_owner: bool,
    /// It is skill-creator's list of outcome tests, whose prompts are meant for the skill.
    implies_positive: bool,
}

impl Habits {
    pub(super) fn of(reader: &Reader, items: &[Item], scope: &Scope) -> Self {
        let mut habits = Self::default();
        let mut marks_positives = false;
        for entry in
            items.iter().flat_map(|item| LABEL_FIELDS.into_iter().flat_map(|field| item.all(field)))
        {
            for text in entry.value.texts() {
                if let Some(label) = value_label(text) {
                    marks_positives |= label.verdict == Verdict::Load;
                    if habits.verdict_keys.len() < 8 && !habits.verdict_keys.contains(&entry.key) {
                        habits.verdict_keys.push(entry.key.clone());
                    }
                } else if !scope.is_skill_lab {
                    let owner = reader.named(text);
                    habits.uses_names |= owner.exists();
                    habits.names_owner |= owner == scope.owner && reader.has_firm_owner(scope);
                }
            }
        }
        let (in_evals, named_evals) =
            (scope.key == "evals" && scope.depth == 1, reader.source.stem == "evals");
        let has_outcomes =
            items.iter().any(|item| item.has(Field::Outcome) || item.has(Field::Assertions));
        let is_format = (in_evals && (named_evals || has_outcomes))
            || (scope.depth == 0 && named_evals && has_outcomes);
        habits.implies_positive =
            is_format && reader.labelled == 0 && !marks_positives && !habits.uses_names;
        habits
    }
}

/// What a case's keys say, before it is applied to skills.
#[derive(Clone, Default)]
pub struct Said {
    /// About the case's owner.
    pub verdict: Option<Verdict>,
    pub must: Vec<Owner>,
    pub must_not: Vec<Owner>,
    /// No skill at all may load.
    pub nobody: bool,
    /// The words used belong to trigger tests alone.
    pub is_specific: bool,
}

impl Said {
    pub fn is_empty(&self) -> bool {
        self.verdict.is_none() && self.must.is_empty() && self.must_not.is_empty() && !self.nobody
    }

    pub(super) fn evidence(&self, has_prompt_key: bool) -> Evidence {
        let names_a_skill = self.must.iter().chain(&self.must_not).any(Owner::exists);
        match (self.is_empty(), has_prompt_key) {
            (false, _) if self.is_specific => Evidence::Sure,
            (false, true) if names_a_skill => Evidence::Sure,
            (false, true)
                if self.verdict.is_some_and(|v| matches!(v, Verdict::Load | Verdict::Stay)) =>
            {
                Evidence::Fair
            }
            (false, false) if names_a_skill => Evidence::Fair,
            (_, true) => Evidence::Unlabelled,
            (false, false) => Evidence::Slight,
            (true, false) => Evidence::None,
        }
    }
}

/// A label that cannot be read.
pub struct Unreadable<'n> {
    pub node: &'n Node,
    pub message: String,
    pub help: &'static str,
}

/// The label of a map that holds cases: `{should_trigger: false, cases: […]}`.
pub fn group_label(group: &Item) -> Option<Label> {
    let flag =
        group.flag(Field::Must).map(|flag| Label { verdict: flag.into(), is_specific: true });
    flag.or_else(|| implied_by_type(group))
}

fn implied_by_type(item: &Item) -> Option<Label> {
    let types = item.all(Field::Type).chain(item.all(Field::Category));
    let labels = types.filter_map(|entry| category_label(entry.value.text()?));
    // `type: implicit` beside `category: negative` is a negative.
    labels.min_by_key(|label| label.verdict == Verdict::Load)
}

impl Reader<'_> {
    /// Whether the content or the path says whose the cases are.
    pub(super) fn has_firm_owner(&self, scope: &Scope) -> bool {
        scope.is_declared || !self.source.is_presumed
    }

    /// Its own label keys count first, then its list, then its type, then its format's default.
    pub(super) fn said<'n>(
        &self,
        item: &Item<'n>,
        scope: &Scope,
        habits: &Habits,
    ) -> Result<Said, Unreadable<'n>> {
        let mut said = Said::default();
        for field in LABEL_FIELDS {
            for entry in item.all(field) {
                self.hear(field, entry, scope, habits, &mut said)?;
            }
        }
        for assertion in
            item.all(Field::Assertions).filter_map(|entry| entry.value.items()).flatten()
        {
            self.hear_assertion(assertion, &mut said);
        }
        if scope.is_skill_lab {
            super::skill_lab::check_label(item, said.verdict)?;
        }
        let in_list = scope.label.filter(|label| label.verdict != Verdict::Edge);
        let inherited = match in_list {
            _ if said.verdict.is_some() => None,
            None if !said.is_empty() => implied_by_type(item)
                .filter(|label| label.verdict == Verdict::Stay && habits.names_owner),
            _ => in_list.or_else(|| implied_by_type(item)).or(scope.label),
        };
        said.verdict = said.verdict.or(inherited.map(|label| label.verdict));
        said.is_specific |= scope.is_skill_lab || inherited.is_some_and(|label| label.is_specific);
        if in_list.is_some_and(|label| label.verdict == Verdict::Ambiguous)
            || item.flag(Field::Ambiguous) == Some(true)
        {
            said.verdict = Some(Verdict::Ambiguous);
        }
        if said.is_empty() && (scope.is_skill_lab || is_implied_positive(item, scope, habits)) {
            said.verdict = Some(Verdict::Load);
        }
        Ok(said)
    }

    fn hear<'n>(
        &self,
        field: Field,
        entry: &'n Entry,
        scope: &Scope,
        habits: &Habits,
        said: &mut Said,
    ) -> Result<(), Unreadable<'n>> {
        let value = &entry.value;
        let is_name_here = |text: &str| {
            field == Field::Winner && value.flag().is_none()
                || habits.uses_names && self.named(text).exists()
        };
        if let Some(label) = value.text().filter(|text| !is_name_here(text)).and_then(value_label) {
            return hear_verdict(field, entry, label, said);
        }
        let takes_names = match field {
            Field::Winner => true,
            Field::Expected => habits.uses_names,
            _ => habits.uses_names || value.items().is_some(),
        };
        let is_no_skill = |text: &str| listed(NO_SKILL, &fold(text));
        let has_verdicts = habits.verdict_keys.contains(&entry.key);
        if value.entries().is_none()
            && value.texts().all(|text| text.trim().is_empty() || is_no_skill(text))
        {
            let is_blank =
                value.is_null() || value.text().is_some_and(|text| text.trim().is_empty());
            let means_nobody = field != Field::MustNot
                && if is_blank {
                    takes_names && !has_verdicts
                } else {
                    takes_names || has_verdicts
                };
            said.nobody |= means_nobody;
            said.is_specific |= means_nobody && field != Field::Expected;
            if !scope.is_skill_lab || means_nobody {
                return Ok(());
            }
        }
        let owners: Vec<_> = value.texts().flat_map(|text| self.all_named(text)).collect();
        if takes_names && !scope.is_skill_lab && !owners.is_empty() {
            said.is_specific |= field != Field::Expected && fold(&entry.key) != "expectedroute";
            if field == Field::MustNot { &mut said.must_not } else { &mut said.must }
                .extend(owners);
            return Ok(());
        }
        // Under a key such as `expected`, anything but a slip among verdicts is prose about the outcome.
        let is_slip = has_verdicts
            && said.is_empty()
            && value.text().is_some_and(|text| text.split(' ').count() <= 3);
        let is_lab_key = scope.is_skill_lab && listed("expected skilltriggered", &fold(&entry.key));
        if field == Field::Winner || (field == Field::Expected && !is_slip && !is_lab_key) {
            return Ok(());
        }
        let shown =
            value.text().map_or("this value".into(), |text| format!("`{}`", shorten(text, 40)));
        let is_expected = field == Field::Expected && fold(&entry.key) != "skilltriggered";
        let (accepted, help) = if is_expected {
            (
                "`trigger` or `no_trigger`",
                "write `trigger` if the skill must load, and `no_trigger` if it must not",
            )
        } else {
            ("`true` or `false`", "write `true` or `false`, or `ambiguous` to leave the case out")
        };
        Err(Unreadable {
            node: value,
            message: format!("`{}` must be {accepted}, not {shown}", entry.key),
            help,
        })
    }

    /// The skills in `a`, `a, b` or `a|b`. Prose names none.
    fn all_named(&self, text: &str) -> Vec<Owner> {
        let whole = self.named(text);
        if whole.exists() {
            return vec![whole];
        }
        let names = || text.split([',', ';', '|']);
        if names().all(is_name) {
            names().map(|name| self.named(name)).collect()
        } else {
            Vec::new()
        }
    }
}

fn hear_verdict<'n>(
    field: Field,
    entry: &'n Entry,
    label: Label,
    said: &mut Said,
) -> Result<(), Unreadable<'n>> {
    let verdict = match (field, label.verdict) {
        (Field::MustNot, Verdict::Load) => Verdict::Stay,
        (Field::MustNot, Verdict::Stay) => Verdict::Load,
        (_, verdict) => verdict,
    };
    let is_specific = field != Field::Expected || label.is_specific;
    match said.verdict {
        // `expected: true` beside `should_trigger: false` is about something else.
        Some(_) if said.is_specific && !is_specific => return Ok(()),
        Some(earlier) if earlier != verdict => {
            let message = format!("`{}` contradicts another label of this case", entry.key);
            return Err(Unreadable { node: &entry.value, message, help: "keep one label" });
        }
        _ => said.verdict = Some(verdict),
    }
    said.is_specific |= is_specific;
    Ok(())
}

/// skill-creator's outcome tests, and catalogues of the form `[{skill, queries: […]}]`.
fn is_implied_positive(item: &Item, scope: &Scope, habits: &Habits) -> bool {
    if item.has(Field::Prompts) && !item.has(Field::Prompt) {
        return (item.has(Field::Skill) && scope.is_listed)
            || (scope.is_declared && scope.depth > 0);
    }
    let prose = [Field::Outcome, Field::Expected, Field::Assertions, Field::Name, Field::Id];
    let mut texts = prose
        .into_iter()
        .flat_map(|field| item.all(field))
        .flat_map(|entry| entry.value.texts())
        .map(fold);
    habits.implies_positive
        && !item.has(Field::Must)
        && !texts.any(|text| {
            text.starts_with("negative") || DENIALS.iter().any(|denial| text.contains(denial))
        })
}
