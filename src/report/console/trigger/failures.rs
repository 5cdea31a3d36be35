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
    let with = |verdict| report.measured().filter(move |result| result.verdict == verdict);
    let mut sections = Vec::new();
    for (verdict, title) in [(Verdict::Fail, "Failures"), (Verdict::Inconclusive, "Inconclusive")] {
        let mut last_help = None;
        let cases = with(verdict).map(|result| {
            let help = for_failure(result);
            let is_repeated = help.is_some() && help == last_help;
            last_help = help;
            let help = if is_repeated { Some("as above") } else { last_help.as_deref() };
            case(result, report.runtimes.len() > 1, help)
        });
        let cases = cases.collect::<Vec<_>>().join("\n");
        sections.extend((!cases.is_empty()).then(|| format!("{}\n{cases}", paint(BOLD, title))));
    }
    sections.push(errors(&with(Verdict::Error).collect::<Vec<_>>()));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn case(result: &CaseResult, name_runtime: bool, help: Option<&str>) -> String {
    let on = if name_runtime { format!(" on {}", result.label()) } else { String::new() };
    let name = paint(BOLD, one_line(&format!("{} {}{on}", result.skill, case_label(result))));
    let place = paint(DIM, one_line(&format!("{}:{}", result.file, result.line)));
    let mut lines =
        vec![format!("\"{}\"", shorten(&result.prompt, 300)), one_line(&outcome(result))];
    lines.extend(transcript(result).map(|way| format!("transcript: {}", one_line(way))));
    lines.extend(help.map(|help| format!("{} {}", paint(NOTE, "help:"), one_line(help))));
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
        format!(
            "{}\n{}",
            paint(BOLD, "Errors (these cases could not be measured)"),
            entries.collect::<String>()
        )
    }
}
