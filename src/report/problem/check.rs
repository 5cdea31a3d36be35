//! The findings of `check`.

use super::{Place, Problem, Source, Weight};
use crate::check::{CheckReport, Finding, Severity};
use crate::report::check::{message, rule_help};

/// Its notes are no faults, and are left out, but for those about a stranger's skill.
pub fn all(report: &CheckReport) -> Vec<Problem<'_>> {
    report.faults().into_iter().chain(report.for_installers()).filter_map(finding).collect()
}

pub fn finding(finding: &Finding) -> Option<Problem<'_>> {
    let weight = match finding.severity {
        _ if finding.silenced_by.is_some() => Weight::Note,
        Severity::Failure => Weight::Failure,
        Severity::Warning => Weight::Warning,
        Severity::Note => finding.is_always_shown().then_some(Weight::Note)?,
    };
    let place = Place::at(&finding.file, finding.line);
    Some(Problem {
        source: Source::Finding(finding),
        help: Some(finding.recommendation.to_string()),
        place: place.map(|place| Place { column: Some(finding.column), ..place }),
        ..Problem::new(weight, rule_help(finding), "", message(finding))
    })
}
