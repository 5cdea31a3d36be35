//! The prompts that a route table gets wrong, and the table's own faults.

use super::{Place, Problem, Weight, kinds};
use crate::report::routes as wording;
use crate::routes::{PromptResult, Report, Verdict};

pub fn all(report: &Report) -> Vec<Problem<'_>> {
    let faults = report.findings.iter().map(|finding| Problem {
        help: Some(finding.help.clone()),
        place: Place::at(&finding.file, finding.line),
        ..Problem::new(Weight::Warning, kinds::TABLE, "", &finding.message)
    });
    report.results.iter().filter_map(prompt).chain(faults).collect()
}

pub fn prompt(result: &PromptResult) -> Option<Problem<'_>> {
    let (weight, kind) = match result.verdict {
        Verdict::Pass => return None,
        Verdict::Weak => (Weight::Warning, kinds::WEAK),
        Verdict::Misroute => (Weight::Failure, kinds::MISROUTE),
        Verdict::Conflict => (Weight::Failure, kinds::CONFLICT),
        Verdict::Unreachable => (Weight::Failure, kinds::UNREACHABLE),
    };
    let message = format!(
        "{}: expected {}, and went to {} ({})",
        result.verdict.name(),
        wording::expected(result),
        result.actual.as_deref().unwrap_or("no skill"),
        wording::source(result.source),
    );
    Some(Problem {
        prompt: Some(&result.prompt),
        details: result.cause.iter().cloned().collect(),
        place: Place::at(&result.file, result.line),
        ..Problem::new(weight, kind, &result.skill, message)
    })
}
