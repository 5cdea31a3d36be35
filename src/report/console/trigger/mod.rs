//! `trigger` on a terminal: what went wrong, then the rates, and the summary last.

mod changes;
mod failures;
pub mod offline;
mod tables;

use super::{BAD, BOLD, DIM, GOOD, NOTE, WARN, look_alikes, paint, skipped};
use crate::report::{competition, figures};
use crate::text::{counts, one_line};
use crate::trigger::{CaseResult, TriggerReport, TypeCounts, Verdict};

pub fn render(report: &TriggerReport, verbose: bool) -> String {
    let mut sections = vec![
        title(report),
        failures::render(report),
        changes::gates(report, verbose),
        changes::baseline(report, verbose),
        offline::render(report, verbose),
        look_alikes(&report.look_alikes, if verbose { usize::MAX } else { 5 }),
        skipped::render(&report.skipped, verbose),
    ];
    if !report.is_prediction() {
        sections.extend(verbose.then(|| tables::cases(report)));
        sections.extend([
            tables::skills(report),
            tables::skills_by_runtime(report),
            tables::types(report),
        ]);
    }
    sections.push(ending(report, verbose));
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn title(report: &TriggerReport) -> String {
    let tested = match (&report.skill_name, report.roster_size) {
        (Some(name), ..=1) => name.clone(),
        (Some(name), installed) => format!("{name}, one of {installed} installed skills"),
        (None, installed) => figures::tested_skills(report.skill_paths.len(), installed),
    };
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
    format!("{}, {}\n", paint(BOLD, one_line(&tested)), one_line(&how))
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

/// What a reader must know of the run, its summary, and the command to run next.
fn ending(report: &TriggerReport, verbose: bool) -> String {
    let mut notes = figures::notes(report);
    notes.extend(figures::agreement(report).filter(|_| verbose));
    let is_offline = report.results.iter().any(|result| result.predicted);
    notes.extend(
        (is_offline && !verbose)
            .then(|| "--verbose lists every case, with the skill that fits it best".into()),
    );
    notes.extend(figures::took_a_while(report.duration_ms));
    let mut lines: Vec<_> = notes.iter().map(|note| paint(DIM, note)).collect();
    let stop = report.stopped.iter();
    lines.extend(
        stop.map(|stop| format!("{} {}", paint(BAD, "cut short:"), one_line(&stop.message))),
    );
    lines.push(summary(report));
    lines.extend(competition::live_run(report).map(|step| {
        let reason = paint(DIM, format!("# {}", step.reason));
        format!("\n{}\n  {}  {reason}", paint(BOLD, "Next"), paint(NOTE, one_line(&step.command)))
    }));
    lines.join("\n") + "\n"
}

/// What fails the run only because it is strict.
fn strict_failure(report: &TriggerReport) -> Option<String> {
    if !report.strict {
        return None;
    }
    let (hints, inconclusive): (Vec<_>, Vec<_>) =
        report.doubtful().into_iter().partition(|result| result.predicted);
    let found = counts(&[
        (report.warnings.len(), "warning"),
        (inconclusive.len(), "inconclusive case"),
        (hints.len(), "offline hint"),
    ])?;
    Some(format!("{}: {found}, which strict mode does not allow", paint(BAD, "Failed")))
}

/// Measured cases and offline ones are never added together.
pub fn summary(report: &TriggerReport) -> String {
    let measured = TypeCounts::of(report.measured());
    let style = match (measured.failed + measured.errored, measured.inconclusive) {
        (0, 0) => GOOD.bold(),
        (0, _) => BOLD,
        _ => BAD,
    };
    let mut clauses = Vec::from_iter(strict_failure(report));
    if !report.is_prediction() {
        clauses.push(paint(style, figures::totals_of(measured)));
        clauses.extend(figures::band(report).map(|band| format!("quality: {band}")));
    }
    if measured.total < report.results.len() || report.is_prediction() {
        clauses.push(paint(BOLD, competition::totals(report.results.iter())));
    }
    clauses.extend(figures::gates(report));
    clauses.extend(figures::baseline(report).as_deref().map(one_line));
    clauses.join("; ")
}
