//! `trigger` on a terminal: tables first, then what went wrong, and the verdict last.

mod changes;
mod failures;
mod tables;

use super::{BAD, BOLD, DIM, GOOD, WARN, look_alikes, paint};
use crate::report::figures;
use crate::text::{count, one_line};
use crate::trigger::{CaseResult, TriggerReport, Verdict};

/// Above this many cases, a run of several skills gets a line a skill and no table of cases.
const MAX_LISTED_CASES: usize = 40;
const MAX_LISTED_SKIPS: usize = 8;

pub fn render(report: &TriggerReport, verbose: bool) -> String {
    let lists_cases =
        verbose || report.skill_paths.len() == 1 || report.results.len() <= MAX_LISTED_CASES;
    let sections = [
        title(report),
        if lists_cases { tables::cases(report) } else { String::new() },
        tables::skills(report),
        tables::skills_by_runtime(report),
        tables::types(report),
        failures::render(report, verbose),
        look_alikes(&report.look_alikes, if verbose { usize::MAX } else { 5 }),
        changes::baseline(report, verbose),
        changes::gates(report),
        skipped(report, verbose),
        summary(report),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn title(report: &TriggerReport) -> String {
    let tested =
        report.skill_name.clone().unwrap_or_else(|| count(report.skill_paths.len(), "skill"));
    let live: Vec<_> = report
        .runtimes
        .iter()
        .filter(|runtime| runtime.name != "offline")
        .map(figures::runtime)
        .collect();
    let how = if live.is_empty() {
        figures::PREDICTED.into()
    } else {
        format!("measured on {}", live.join(" and "))
    };
    format!(
        "{} in a roster of {}, {}\n",
        paint(BOLD, one_line(&tested)),
        report.roster_size,
        one_line(&how)
    )
}

fn verdict(result: &CaseResult) -> String {
    let style = match result.verdict {
        Verdict::Pass => GOOD,
        Verdict::Fail | Verdict::Error => BAD,
        Verdict::Inconclusive => WARN,
    };
    paint(style, result.verdict_word())
}

fn skipped(report: &TriggerReport, verbose: bool) -> String {
    let total: usize = report.skipped.iter().map(|skipped| skipped.count).sum();
    if total == 0 {
        return String::new();
    }
    let shown = if verbose { usize::MAX } else { MAX_LISTED_SKIPS };
    let lines = report.skipped.iter().take(shown).map(|skipped| {
        format!(
            "  {}\n",
            one_line(&format!("{} in {}: {}", skipped.count, skipped.file, skipped.reason))
        )
    });
    let title = paint(BOLD, format!("Skipped {}", count(total, "case")));
    format!("{title}\n{}{}", lines.collect::<String>(), more(report.skipped.len(), shown))
}

/// The line under a list that was cut short.
fn more(total: usize, shown: usize) -> String {
    match total.saturating_sub(shown) {
        0 => String::new(),
        rest => format!("  {}\n", paint(DIM, format!("and {rest} more; --verbose shows all"))),
    }
}

fn summary(report: &TriggerReport) -> String {
    let style = match (report.tests_failed + report.tests_errored, report.tests_inconclusive) {
        (0, 0) => GOOD.bold(),
        (0, _) => BOLD,
        _ => BAD,
    };
    let quality = if report.is_prediction() { "predicted quality" } else { "quality" };
    let band = figures::band(report).map(|band| format!("; {quality}: {band}")).unwrap_or_default();
    let mut notes = figures::notes(report);
    notes.push(figures::took(report.duration_ms));
    let notes: String = notes.iter().map(|note| format!("{}\n", paint(DIM, note))).collect();
    let stop = report
        .stopped
        .as_ref()
        .map(|stop| format!("{} {}\n", paint(BAD, "cut short:"), one_line(&stop.message)));
    format!("{}{band}\n{}{notes}", paint(style, figures::totals(report)), stop.unwrap_or_default())
}
