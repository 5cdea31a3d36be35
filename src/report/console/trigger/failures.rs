//! Each case that went wrong, and what to do about it.

use std::collections::BTreeMap;

use super::verdict;
use crate::report::advice::for_failure;
use crate::report::console::{BAD, BOLD, DIM, NOTE, paint};
use crate::report::figures::{case_label, outcome, transcript};
use crate::text::{count, one_line, shorten};
use crate::trigger::{CaseResult, TriggerReport, Verdict};

/// Every measured failure was paid for, and is shown.
pub fn render(report: &TriggerReport) -> String {
    let with = |verdicts: &'static [Verdict]| {
        report.measured().filter(move |result| verdicts.contains(&result.verdict))
    };
    let failures = with(&[Verdict::Fail, Verdict::Inconclusive]);
    let failures: Vec<_> = failures.map(|result| case(result, report.runtimes.len() > 1)).collect();
    let failures = (!failures.is_empty())
        .then(|| format!("{}\n{}", paint(BOLD, "Failures"), failures.join("\n")));
    let errors = Some(errors(&with(&[Verdict::Error]).collect::<Vec<_>>()))
        .filter(|errors| !errors.is_empty());
    failures.into_iter().chain(errors).collect::<Vec<_>>().join("\n")
}

fn case(result: &CaseResult, name_runtime: bool) -> String {
    let on = if name_runtime { format!(" on {}", result.label()) } else { String::new() };
    let name = paint(BOLD, one_line(&format!("{} {}{on}", result.skill, case_label(result))));
    let place = paint(DIM, one_line(&format!("{}:{}", result.file, result.line)));
    let mut lines =
        vec![format!("\"{}\"", shorten(&result.prompt, 300)), one_line(&outcome(result))];
    lines.extend(transcript(result).map(|way| format!("transcript: {}", one_line(way))));
    lines.extend(
        for_failure(result).map(|help| format!("{} {}", paint(NOTE, "help:"), one_line(&help))),
    );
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
            .find_map(|result| transcript(result))
            .map(|way| format!("    transcript: {}\n", one_line(way)));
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
