//! `test` on a terminal, in one screen: what is broken, what is likely wrong, and what to run next.

mod problems;

use anstyle::Style;

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, look_alikes, paint};
use crate::agent::{Agent, ListingSummary};
use crate::project::{Changes, Conclusion, Part, TestReport};
use crate::report::parts::Outline;
use crate::report::{Parts, check, figures, listing, next_steps, plan};
use crate::text::{count, one_line, shorten};

const LOOK_ALIKES_SHOWN: usize = 3;
const GATES_SHOWN: usize = 3;
const NAMES_LENGTH: usize = 70;

pub fn render(report: &TestReport, verbose: bool) -> String {
    let parts = Parts::of(report);
    let mut sections = if verbose { whole_reports(&parts) } else { Vec::new() };
    sections.extend([
        report.changed.as_ref().map(changes).unwrap_or_default(),
        problems::of_roster(&parts),
        problems::render(&parts),
        problems::for_installers(&parts),
        listings(&report.listings),
        look_alikes(&report.look_alikes, LOOK_ALIKES_SHOWN),
        super::skipped::brief(parts.skipped()),
        summary(report, &parts),
        next(report),
    ]);
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn whole_reports(parts: &Parts) -> Vec<String> {
    let headed = parts.each.iter().map(|report| {
        let title = paint(NOTE.bold(), format!("── {} ──", report.part().name()));
        format!("{title}\n\n{}", report.console(true))
    });
    headed.collect()
}

fn names<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    shorten(&names.into_iter().map(String::as_str).collect::<Vec<_>>().join(", "), NAMES_LENGTH)
}

fn changes(changes: &Changes) -> String {
    let lists = [
        ("changed", names(&changes.skills)),
        ("removed", names(&changes.removed)),
        ("their rivals", names(changes.rivals.keys())),
    ];
    let mut table = Table::new(&[]);
    for (label, names) in lists.into_iter().filter(|(_, names)| !names.is_empty()) {
        table.row([label.to_owned(), names]);
    }
    titled(&format!("Since {}", one_line(&changes.since)), &table)
}

/// Only the agents whose model does not see every tested skill whole.
fn listings(listings: &[ListingSummary]) -> String {
    let lossy: Vec<_> = listings.iter().filter(|summary| !summary.losses.is_empty()).collect();
    let fate = |summary: &ListingSummary| {
        let excess = if summary.excess() > 0 { listing::fit(summary) } else { String::new() };
        [listing::states(summary), paint(DIM, excess)]
    };
    let mut table = Table::new(&[]);
    for alike in lossy.chunk_by(|a, b| fate(a) == fate(b)) {
        let titles: Vec<_> = alike.iter().map(|summary| summary.agent.title()).collect();
        let agents =
            if alike.len() == Agent::ALL.len() { "every agent".into() } else { titles.join(", ") };
        table.row([agents].into_iter().chain(fate(alike[0])));
    }
    titled("Not seen whole by the model", &table)
}

fn summary(report: &TestReport, parts: &Parts) -> String {
    let outlines = parts.outlines();
    let mut table = Table::new(&[]);
    for part in Part::ALL {
        for outline in outlines.iter().filter(|outline| outline.part == part) {
            table.row([part.name().into(), totals(outline)]);
        }
        if let Some(reason) = report.not_run.get(&part) {
            table.row([part.name().into(), paint(DIM, one_line(reason))]);
        }
    }
    let mut row = |label: &str, text: String| table.row([label.to_owned(), text]);
    report.check.iter().flat_map(check::asides).for_each(|aside| row("findings", one_line(&aside)));
    if let Some(trigger) = &report.trigger {
        figures::gates(trigger).into_iter().for_each(|gates| row("gates", gates));
        for gate in
            figures::offline_gates(trigger).iter().filter(|gate| gate.passed).take(GATES_SHOWN)
        {
            row("", paint(DIM, one_line(&format!("{}: {}", gate.skill, gate.message))));
        }
        figures::unchecked(trigger).into_iter().for_each(|note| row("note", note));
        figures::baseline(trigger).iter().for_each(|text| row("baseline", one_line(text)));
        if !trigger.is_prediction() {
            row("spent", figures::usage(&trigger.usage));
        }
    }
    report.plans.iter().for_each(|plan| row("planned", plan::spend(plan)));
    if let Some(room) = room(&report.listings) {
        row("listing", room);
    }
    for listing in report.listings.iter().filter(|listing| listing.names_only) {
        row("listing", paint(DIM, listing.agent.names_only_note()));
    }
    if !report.without_cases.is_empty() {
        let skills = count(report.without_cases.len(), "skill");
        row("no suite", format!("{skills}: {}", names(report.without_cases.keys())));
    }
    let took = paint(DIM, figures::took(report.duration_ms));
    format!("{}\n{table}  {took}\n", verdict(report))
}

fn totals(outline: &Outline) -> String {
    let counts = outline.counts;
    let style = match (counts.failed + counts.errored, outline.predicted) {
        (_, true) => Style::new(),
        (0, false) => GOOD,
        (_, false) => BAD,
    };
    let about = paint(DIM, format!("({})", one_line(&outline.about)));
    format!("{} {about}", paint(style, &outline.totals))
}

/// The fullest budget, where every agent lists every tested skill whole.
fn room(listings: &[ListingSummary]) -> Option<String> {
    let share = |listing: &ListingSummary| Some(listing.needed as f64 / listing.budget? as f64);
    let shares = listings
        .iter()
        .filter(|listing| !listing.names_only)
        .filter_map(|listing| Some((share(listing)?, listing)));
    let (_, fullest) = shares.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let budget = paint(DIM, format!("({}: {})", fullest.agent.title(), listing::fit(fullest)));
    let is_whole = listings.iter().all(|listing| listing.losses.is_empty());
    is_whole.then(|| format!("{} {budget}", paint(GOOD, "no agent cuts a description")))
}

fn verdict(report: &TestReport) -> String {
    let style = if report.outcome == Conclusion::Passed { GOOD.bold() } else { BAD };
    let word = figures::conclusion(report.outcome);
    let (tested, installed) = (report.scope.tested, report.scope.roster_size);
    let roster =
        if tested < installed { format!(" in a roster of {installed}") } else { "".into() };
    let strict = if report.scope.strict { ", strictly" } else { "" };
    let skipped = figures::skipped(Parts::of(report).skipped())
        .map(|skipped| format!("; {}", paint(WARN, skipped)));
    format!(
        "{}: tested {}{roster}{strict}{}",
        paint(style, word),
        count(tested, "skill"),
        skipped.unwrap_or_default()
    )
}

fn next(report: &TestReport) -> String {
    let mut table = Table::new(&[]);
    for step in next_steps::of(report) {
        table.row([paint(NOTE, step.command), paint(DIM, format!("# {}", step.reason))]);
    }
    titled("Next", &table)
}

/// Nothing for a table with no rows.
fn titled(title: &str, table: &Table) -> String {
    match table.to_string() {
        rows if rows.is_empty() => rows,
        rows => format!("{}\n{rows}", paint(BOLD, title)),
    }
}
