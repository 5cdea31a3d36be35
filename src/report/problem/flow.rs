//! The flow cases that did not pass, and the warnings of any.

use super::{Place, Problem, Source, Weight, kinds};
use crate::flow::cases::{CaseResult, CaseVerdict, FlowReport};
use crate::report::flow::short_path;

pub fn all(report: &FlowReport) -> Vec<Problem<'_>> {
    let warnings = report.results.iter().flat_map(|result| {
        result.warnings.iter().map(|warning| Problem {
            place: Place::at(&result.file, result.line),
            ..Problem::new(Weight::Warning, kinds::FLOW_WARNING, subject(result), warning)
        })
    });
    report.results.iter().filter_map(case).chain(warnings).collect()
}

pub fn case(result: &CaseResult) -> Option<Problem<'_>> {
    let (weight, kind) = match result.verdict {
        CaseVerdict::Pass => return None,
        CaseVerdict::Fail => (Weight::Failure, kinds::FLOW_FAILED),
        CaseVerdict::Error => (Weight::Error, kinds::FLOW_INTERRUPTED),
    };
    let mut reasons = result.message.iter().flat_map(|message| message.lines());
    let message = reasons.next().unwrap_or(kind.summary);
    let path = (!result.path.is_empty()).then(|| format!("path: {}", short_path(&result.path)));
    Some(Problem {
        source: Source::Skill(&result.skill),
        details: reasons.map(str::to_owned).chain(path).collect(),
        help: result.help.clone(),
        place: Place::at(&result.file, result.line),
        ..Problem::new(weight, kind, subject(result), message)
    })
}

fn subject(result: &CaseResult) -> String {
    format!("{}, {}", result.skill, result.name)
}
