//! Who must load for a case and who must not, from whichever keys it uses to say so.

use super::conventions::{Conventions, is_catalogue_entry};
use super::item::{Item, is_name, names_in};
use super::scope::Scope;
use super::{Evidence, Reader};
use crate::suite::owner::Owner;
use crate::suite::spelling::{
    Field, Label, NO_SKILL, Polarity, category_label, fold, listed, tag_label, value_label,
};
use crate::text::{Entry, Node, shorten};

pub const LABEL_FIELDS: [Field; 5] =
    [Field::Must, Field::MustNot, Field::Winner, Field::AnyOf, Field::Expected];

/// What a case's keys say, before it is applied to skills.
#[derive(Clone, Default)]
pub struct Labels {
    /// About the case's owner.
    pub verdict: Option<Polarity>,
    pub must: Vec<Owner>,
    pub must_not: Vec<Owner>,
    /// Whether `must` comes from a key that names skills and nothing else.
    pub has_plain_names: bool,
    /// Whether one of `must` is enough.
    pub is_any_of: bool,
    /// It is an outcome test that has no label, and whose words cast doubt on the usual one.
    pub is_doubtful: bool,
    /// No skill at all may load.
    pub nobody: bool,
    /// The words used belong to trigger tests alone.
    pub is_specific: bool,
}

impl Labels {
    pub fn is_empty(&self) -> bool {
        self.verdict.is_none() && self.must.is_empty() && self.must_not.is_empty() && !self.nobody
    }

    pub(super) fn evidence(&self, has_prompt_key: bool) -> Evidence {
        let names_a_skill = self.must.iter().chain(&self.must_not).any(Owner::exists);
        match (self.is_empty(), has_prompt_key) {
            (false, _) if self.is_specific => Evidence::Sure,
            (false, true) if names_a_skill => Evidence::Sure,
            (false, true)
                if self.verdict.is_some_and(|v| matches!(v, Polarity::Load | Polarity::Stay)) =>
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

pub fn implied_by_type(item: &Item) -> Option<Label> {
    let types = item.all(Field::Type).chain(item.all(Field::Category));
    let tags = item.all(Field::Tags).flat_map(|entry| entry.value.texts()).filter_map(tag_label);
    let labels = types.filter_map(|entry| category_label(entry.value.text()?)).chain(tags);
    // `type: implicit` beside `category: negative` is a negative.
    labels.min_by_key(|label| label.verdict == Polarity::Load)
}

impl Reader<'_> {
    /// Whether the content or the path says whose the cases are.
    pub(super) fn has_firm_owner(&self, scope: &Scope) -> bool {
        scope.is_declared || !self.source.is_presumed
    }

    /// Its own label keys count first, then its list, then its type, then its format's default.
    pub(super) fn read_labels<'n>(
        &self,
        item: &Item<'n>,
        scope: &Scope,
        conventions: &Conventions,
    ) -> Result<Labels, Unreadable<'n>> {
        let mut labels = Labels::default();
        for field in LABEL_FIELDS {
            for entry in item.all(field) {
                self.read_label(field, entry, scope, conventions, &mut labels)?;
            }
        }
        if let Some(part) = item.text(Field::Part) {
            labels.verdict = Some((!listed(NO_SKILL, &fold(part))).into());
        }
        for assertion in
            item.all(Field::Assertions).filter_map(|entry| entry.value.items()).flatten()
        {
            self.read_assertion(assertion, &mut labels);
        }
        if scope.is_skill_lab {
            super::skill_lab::check_label(item, labels.verdict)?;
        }
        let in_list = scope.label.filter(|label| label.verdict != Polarity::Edge);
        let inherited = match in_list {
            _ if labels.verdict.is_some() => None,
            None if !labels.is_empty() => implied_by_type(item)
                .filter(|label| label.verdict == Polarity::Stay && conventions.names_owner),
            _ => in_list.or_else(|| implied_by_type(item)).or(scope.label),
        };
        labels.verdict = labels.verdict.or(inherited.map(|label| label.verdict));
        labels.is_specific |=
            scope.is_skill_lab || inherited.is_some_and(|label| label.is_specific);
        if in_list.is_some_and(|label| label.verdict == Polarity::Ambiguous)
            || item.flag(Field::Ambiguous) == Some(true)
        {
            labels.verdict = Some(Polarity::Ambiguous);
        }
        if labels.is_empty() || labels.verdict == Some(Polarity::Edge) {
            labels.verdict = self.source.declared_label().or(labels.verdict);
        }
        if labels.is_empty() {
            let is_outcome_test = conventions.implies_positive && !item.has(Field::Must);
            labels.is_doubtful = is_outcome_test && self.is_in_doubt(item, &scope.owner);
            if scope.is_skill_lab
                || is_catalogue_entry(item, scope)
                || (is_outcome_test && !labels.is_doubtful)
            {
                labels.verdict = Some(Polarity::Load);
            }
        }
        Ok(labels)
    }

    fn read_label<'n>(
        &self,
        field: Field,
        entry: &'n Entry,
        scope: &Scope,
        conventions: &Conventions,
        labels: &mut Labels,
    ) -> Result<(), Unreadable<'n>> {
        // Beside the skill that is expected, those that would also do are no label.
        if field == Field::AnyOf && (!labels.must.is_empty() || labels.nobody) {
            return Ok(());
        }
        labels.is_any_of |= field == Field::AnyOf;
        let field = if field == Field::AnyOf { Field::Winner } else { field };
        let value = &entry.value;
        let is_name_here = |text: &str| {
            field == Field::Winner && value.flag().is_none()
                || conventions.uses_names && self.named(text).exists()
        };
        if let Some(label) = value.text().filter(|text| !is_name_here(text)).and_then(value_label) {
            return read_polarity(field, entry, label, labels);
        }
        let takes_names = match field {
            Field::Winner => true,
            Field::Expected => conventions.uses_names,
            _ => conventions.uses_names || value.items().is_some(),
        };
        let is_nothing = |node: &Node| {
            node.is_null()
                || node
                    .text()
                    .map(fold)
                    .is_some_and(|text| text.is_empty() || listed(NO_SKILL, &text))
        };
        let has_verdicts = conventions.verdict_keys.contains(&entry.key);
        if value.each().all(is_nothing) {
            let is_blank =
                value.is_null() || value.text().is_some_and(|text| fold(text).is_empty());
            let means_nobody = field != Field::MustNot
                && if is_blank {
                    takes_names && !has_verdicts
                } else {
                    takes_names || has_verdicts
                };
            labels.nobody |= means_nobody;
            labels.is_specific |= means_nobody && field != Field::Expected;
            if !scope.is_skill_lab || means_nobody {
                return Ok(());
            }
        }
        let owners: Vec<_> = names_in(value).flat_map(|text| self.all_named(text)).collect();
        if takes_names && !scope.is_skill_lab && !owners.is_empty() {
            let is_plain = field != Field::Expected && fold(&entry.key) != "expectedroute";
            labels.is_specific |= is_plain;
            labels.has_plain_names |= is_plain && field != Field::MustNot;
            if field == Field::MustNot { &mut labels.must_not } else { &mut labels.must }
                .extend(owners);
            return Ok(());
        }
        // Under a key such as `expected`, anything but a slip among verdicts is prose about the outcome.
        let is_slip = has_verdicts
            && labels.is_empty()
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
                "write `trigger` if the skill should fire, and `no_trigger` if it should not",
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

fn read_polarity<'n>(
    field: Field,
    entry: &'n Entry,
    label: Label,
    labels: &mut Labels,
) -> Result<(), Unreadable<'n>> {
    let verdict = if field == Field::MustNot { label.verdict.opposite() } else { label.verdict };
    let is_specific = field != Field::Expected || label.is_specific;
    match labels.verdict {
        // `expected: true` beside `should_trigger: false` is about something else.
        Some(_) if labels.is_specific && !is_specific => return Ok(()),
        Some(earlier) if earlier != verdict => {
            let message = format!("`{}` contradicts another label of this case", entry.key);
            return Err(Unreadable { node: &entry.value, message, help: "keep one label" });
        }
        _ => labels.verdict = Some(verdict),
    }
    labels.is_specific |= is_specific;
    Ok(())
}
