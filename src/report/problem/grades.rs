//! The grades that the settings give to the problems of `test` that are no rules of `check`.

use std::collections::BTreeMap;

use super::kinds::{self, ERRORS};
use super::{Problem, Weight, ungraded};
use crate::check::{is_in_family, is_of_another_part};
use crate::project::{Conclusion, TestReport};
use crate::report::Parts;
use crate::report::annotation::RuleHelp;
use crate::settings::{Grade, Settings};
use crate::text::InputError;

/// The kind with this id, or those of a family such as `routes`.
pub fn kinds_named(name: &str) -> Vec<RuleHelp<'static>> {
    kinds::ALL.into_iter().filter(|kind| is_in_family(kind.id, name)).collect()
}

pub fn kind_ids() -> impl Iterator<Item = &'static str> {
    kinds::ALL.into_iter().map(|kind| kind.id)
}

/// Whether the kind says that a result is missing, which no setting can make untrue.
pub fn is_error(id: &str) -> bool {
    ERRORS.iter().any(|kind| kind.id == id)
}

/// By id. A family sorts before its members, so a member's own grade wins.
pub fn grades(settings: &Settings) -> Result<BTreeMap<String, Grade>, InputError> {
    let mut grades = BTreeMap::new();
    for (name, &grade) in settings.check.rules.0.iter().filter(|(name, _)| is_of_another_part(name))
    {
        let kinds = kinds_named(name);
        if kinds.is_empty() {
            return Err(settings.unknown_word("rule", name, kind_ids()));
        }
        grades.extend(
            kinds.iter().filter(|kind| !is_error(kind.id)).map(|kind| (kind.id.into(), grade)),
        );
    }
    Ok(grades)
}

/// `None` when its kind is off.
pub(super) fn graded<'a>(problem: Problem<'a>, parts: &Parts) -> Option<Problem<'a>> {
    let weight = match parts.test.and_then(|report| report.grades.get(problem.kind.id)) {
        None => problem.weight,
        Some(Grade::Off) => return None,
        Some(Grade::Note) => Weight::Note,
        Some(Grade::Warn) => Weight::Warning,
        Some(Grade::Fail) => Weight::Failure,
    };
    Some(Problem { weight, ..problem })
}

/// Decides again between passed and failed, if the report has a problem that its grades change.
pub fn conclude_by_grades(report: &mut TestReport, strict_check: bool) {
    if report.grades.is_empty() || report.outcome > Conclusion::Failed {
        return;
    }
    let parts = Parts::of(report);
    let problems = ungraded(&parts);
    let is_graded = |id| report.grades.contains_key(id);
    if !problems.iter().any(|problem| is_graded(problem.kind.id)) {
        return;
    }
    let is_gated = parts.trigger.is_some_and(|run| !run.gates.is_empty() || run.baseline.is_some());
    let fails = |problem: Problem| match problem.weight {
        _ if is_gated && problem.kind.id == kinds::FAILED.id && !is_graded(kinds::FAILED.id) => {
            false
        }
        Weight::Error | Weight::Failure => true,
        Weight::Predicted | Weight::Warning => report.scope.strict,
        Weight::Note => false,
    };
    let failed = problems.into_iter().filter_map(|problem| graded(problem, &parts)).any(fails)
        || parts.check.is_some_and(|check| check.failed(strict_check));
    report.outcome = Conclusion::of(failed, false, false);
}
