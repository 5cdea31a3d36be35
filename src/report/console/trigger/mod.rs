//! `trigger` on a terminal: tables first, then what went wrong, and the verdict last.

mod changes;
mod failures;
pub mod offline;
mod tables;

use super::{BAD, BOLD, DIM, GOOD, NOTE, WARN, look_alikes, paint, skipped};
use crate::report::{competition, figures};
use crate::text::{count, one_line};
use crate::trigger::{CaseResult, TriggerReport, TypeCounts, Verdict};

/// Above this many cases, a run of several skills gets a line a skill and no table of cases.
const MAX_LISTED_CASES: usize = 40;

pub fn render(report: &TriggerReport, verbose: bool) -> String {
    let lists_cases =
        verbose || report.skill_paths.len() == 1 || report.results.len() <= MAX_LISTED_CASES;
    let measured = [
        if lists_cases { tables::cases(report) } else { String::new() },
        tables::skills(report),
        tables::skills_by_runtime(report),
        tables::types(report),
        failures::render(report),
    ];
    let mut sections = vec![title(report)];
    sections.extend(measured.into_iter().filter(|_| !report.is_prediction()));
    sections.extend([
        offline::render(report, verbose),
        look_alikes(&report.look_alikes, if verbose { usize::MAX } else { 5 }),
        changes::baseline(report, verbose),
        changes::gates(report, verbose),
        skipped::render(&report.skipped, verbose),
        summary(report),
    ]);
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
    paint(style, result.verdict.name())
}

/// The line under a list that was cut short.
pub(super) fn more(total: usize, shown: usize) -> String {
    match total.saturating_sub(shown) {
        0 => String::new(),
        rest => format!("  {}\n", paint(DIM, format!("and {rest} more; --verbose shows all"))),
    }
}

fn summary(report: &TriggerReport) -> String {
    let measured = TypeCounts::of(report.measured());
    let style = match (measured.failed + measured.errored, measured.inconclusive) {
        (0, 0) => GOOD.bold(),
        (0, _) => BOLD,
        _ => BAD,
    };
    let band = figures::band(report).map(|band| format!("; quality: {band}")).unwrap_or_default();
    let mut totals = String::new();
    if !report.is_prediction() {
        totals += &format!("{}{band}\n", paint(style, figures::totals_of(measured)));
    }
    if measured.total < report.results.len() || report.is_prediction() {
        totals += &format!("{}\n", paint(BOLD, competition::totals(report.results.iter())));
    }
    let next = competition::live_run(report).map(|step| {
        format!(
            "{}  {}\n",
            paint(NOTE, one_line(&step.command)),
            paint(DIM, format!("# {}", step.reason))
        )
    });
    let mut notes = figures::notes(report);
    notes.push(figures::took(report.duration_ms));
    let notes: String = notes.iter().map(|note| format!("{}\n", paint(DIM, note))).collect();
    let stop = report
        .stopped
        .as_ref()
        .map(|stop| format!("{} {}\n", paint(BAD, "cut short:"), one_line(&stop.message)));
    format!("{totals}{}{notes}{}", stop.unwrap_or_default(), next.unwrap_or_default())
}
