//! The findings of `check`.

use super::{Place, Problem, Weight};
use crate::check::{CheckReport, Finding, Severity};
use crate::report::check::rule_help;

/// Its notes are no faults, and are left out.
pub fn all(report: &CheckReport) -> Vec<Problem<'_>> {
    report.faults().into_iter().filter_map(finding).collect()
}

pub fn finding(finding: &Finding) -> Option<Problem<'_>> {
    let weight = match finding.severity {
        Severity::Failure => Weight::Failure,
        Severity::Warning => Weight::Warning,
        Severity::Note => return None,
    };
    let place = Place::at(&finding.file, finding.line);
    Some(Problem {
        help: Some(finding.recommendation.to_string()),
        place: place.map(|place| Place { column: Some(finding.column), ..place }),
        ..Problem::new(weight, rule_help(finding), "", &*finding.message)
    })
}
