//! The prompts that a route table gets wrong, and the table's own faults.

use super::{Place, Problem, Source, Weight, kinds};
use crate::report::routes as wording;
use crate::routes::{PromptResult, Report, RouteVerdict};

pub fn all(report: &Report) -> Vec<Problem<'_>> {
    let faults = report.findings.iter().map(|finding| Problem {
        help: Some(finding.help.clone()),
        place: Place::at(&finding.file, finding.line),
        ..Problem::new(Weight::Warning, kinds::TABLE, "", &finding.message)
    });
    let prompts = report.results.iter().filter_map(|result| {
        let source = Source::Route { skill: &result.skill, table: &report.table };
        Some(Problem { source, ..prompt(result)? })
    });
    prompts.chain(faults).collect()
}

pub fn prompt(result: &PromptResult) -> Option<Problem<'_>> {
    let (weight, kind) = match result.verdict {
        RouteVerdict::Pass => return None,
        RouteVerdict::Weak => (Weight::Warning, kinds::WEAK),
        RouteVerdict::Misroute => (Weight::Failure, kinds::MISROUTE),
        RouteVerdict::Conflict => (Weight::Failure, kinds::CONFLICT),
        RouteVerdict::Unreachable => (Weight::Failure, kinds::UNREACHABLE),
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
