//! Each case that went wrong, and what to do about it.

use std::collections::BTreeMap;

use super::{more, verdict};
use crate::report::advice::for_failure;
use crate::report::console::{BAD, BOLD, DIM, NOTE, advice, paint};
use crate::report::figures::{case_label, outcome};
use crate::text::{count, one_line, shorten};
use crate::trigger::{CaseResult, TriggerReport, Verdict};

/// Predictions are free and may be many. Every measured failure was paid for, and is shown.
const MAX_PREDICTED_FAILURES: usize = 20;
const MAX_DOUBTS: usize = 5;

pub fn render(report: &TriggerReport, verbose: bool) -> String {
    let select = |wanted: fn(&CaseResult) -> bool| {
        report.results.iter().filter(|result| wanted(result)).collect::<Vec<_>>()
    };
    let limit = |usual| if verbose { usize::MAX } else { usual };
    let measured = select(|result| {
        !result.predicted && matches!(result.verdict, Verdict::Fail | Verdict::Inconclusive)
    });
    let mut predicted = select(|result| result.predicted && result.verdict == Verdict::Fail);
    let mut doubts =
        select(|result| result.is_unsure() && result.skill_triggered != result.expected_trigger);
    let distance = |result: &CaseResult| {
        result.prediction().map_or(0.0, |predicted| (predicted.probability - 0.5).abs())
    };
    for list in [&mut predicted, &mut doubts] {
        list.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    }
    let several = report.runtimes.len() > 1;
    let sections = [
        section("Failures", &measured, usize::MAX, several),
        section("Predicted failures", &predicted, limit(MAX_PREDICTED_FAILURES), several),
        section("Unsure, but leaning the wrong way", &doubts, limit(MAX_DOUBTS), several),
        errors(&select(|result| result.verdict == Verdict::Error)),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn section(title: &str, results: &[&CaseResult], shown: usize, name_runtime: bool) -> String {
    if results.is_empty() {
        return String::new();
    }
    let cases: Vec<_> =
        results.iter().take(shown).map(|result| case(result, name_runtime)).collect();
    format!("{}\n{}{}", paint(BOLD, title), cases.join("\n"), more(results.len(), shown))
}

fn case(result: &CaseResult, name_runtime: bool) -> String {
    let on = if name_runtime { format!(" on {}", result.runtime) } else { String::new() };
    let name = paint(BOLD, one_line(&format!("{} {}{on}", result.skill, case_label(result))));
    let place = paint(DIM, one_line(&format!("{}:{}", result.file, result.line)));
    let mut lines =
        vec![format!("\"{}\"", shorten(&result.prompt, 300)), one_line(&outcome(result))];
    if let Some(explanation) = result.explanation() {
        lines.extend(advice(explanation, result.expected_trigger));
    }
    lines.extend(result.trace_path.iter().map(|path| format!("trace: {}", one_line(path))));
    if !result.is_unsure() || result.listing_note.is_some() {
        lines.extend(
            for_failure(result).map(|help| format!("{} {}", paint(NOTE, "help:"), one_line(&help))),
        );
    }
    format!(
        "  {} {name} {place}\n{}",
        verdict(result),
        lines.iter().map(|line| format!("    {line}\n")).collect::<String>()
    )
}

/// One entry for each cause, since errors tend to come in floods.
fn errors(results: &[&CaseResult]) -> String {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in results {
        by_cause.entry(&result.message).or_default().push(result);
    }
    let entries = by_cause.into_iter().map(|(cause, results)| {
        let names: Vec<_> = results
            .iter()
            .take(6)
            .map(|result| format!("{} {}", result.skill, case_label(result)))
            .collect();
        let ellipsis = if results.len() > names.len() { ", …" } else { "" };
        let trace = results
            .iter()
            .find_map(|result| result.trace_path.as_ref())
            .map(|path| format!("    trace: {}\n", one_line(path)));
        let cases =
            format!("{}: {}{ellipsis}", count(results.len(), "case"), one_line(&names.join(", ")));
        format!(
            "  {} {}\n    {cases}\n{}",
            paint(BAD, "error"),
            one_line(cause),
            trace.unwrap_or_default()
        )
    });
    if results.is_empty() {
        String::new()
    } else {
        format!("{}\n{}", paint(BOLD, "Not measured"), entries.collect::<String>())
    }
}
