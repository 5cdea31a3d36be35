//! `test` on a terminal, in one screen: the failures, the warnings, an answer to each question, a
//! summary, and what to run next.

mod problems;

use std::path::Path;

use anstyle::Style;

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, look_alikes, paint};
use crate::agent::{Agent, ListingSummary};
use crate::check::SkillReport;
use crate::project::{Changes, Conclusion, EarlierRun, Part, TestReport};
use crate::report::competition::Fit;
use crate::report::parts::Outline;
use crate::report::problem::{self, Group, Weight};
use crate::report::{Parts, check, earlier, figures, listing, next_steps, plan};
use crate::text::{count, counts, one_line, shorten};
use crate::trigger::TriggerReport;

const LOOK_ALIKES_SHOWN: usize = 3;
const GATES_SHOWN: usize = 3;
const NAMES_LENGTH: usize = 70;

pub fn render(report: &TestReport, verbose: bool) -> String {
    let parts = Parts::of(report);
    let groups = problem::groups(&parts);
    let mut sections = if verbose { whole_reports(&parts) } else { Vec::new() };
    sections.extend([
        report.changed.as_ref().map(changes).unwrap_or_default(),
        problems::failures(&parts, &groups),
        problems::of_roster(&parts),
        problems::warnings(&parts, &groups),
        problems::hints(&parts, &groups),
        problems::strict_hints(&parts),
        problems::for_installers(&parts),
        listings(&report.listings),
        look_alikes(&report.look_alikes, LOOK_ALIKES_SHOWN),
        super::skipped::brief(parts.skipped()),
        answers(report, &parts, verbose),
        ending(report, &groups),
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
        ("competing", names(changes.rivals.keys())),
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
        [listing::losses(summary), paint(DIM, excess)]
    };
    let mut table = Table::new(&[]);
    for alike in lossy.chunk_by(|a, b| fate(a) == fate(b)) {
        let titles: Vec<_> = alike.iter().map(|summary| summary.agent.title()).collect();
        let agents =
            if alike.len() == Agent::ALL.len() { "every agent".into() } else { titles.join(", ") };
        table.row([agents].into_iter().chain(fate(alike[0])));
    }
    titled("Descriptions that the model does not see in full", &table)
}

/// What was found for each question that applies to these skills.
fn answers(report: &TestReport, parts: &Parts, verbose: bool) -> String {
    let outlines = parts.outlines();
    let of = |part: Part| -> Vec<String> {
        let ran = outlines.iter().filter(|outline| outline.part == part).map(totals);
        let omitted = report.omissions().filter(|(omitted, _)| *omitted == part);
        ran.chain(
            omitted.map(|(_, reason)| paint(DIM, format!("not tested: {}", one_line(reason)))),
        )
        .collect()
    };
    let questions = [
        ("Does it load?", [of(Part::Check), loading(report)].concat()),
        (
            "Does it fire?",
            [
                last_run(&report.last_trigger, earlier::of_trigger),
                of(Part::Trigger),
                firing(report, verbose),
            ]
            .concat(),
        ),
        ("Does it help?", helping(report)),
        ("Keyword routes", of(Part::Routes)),
        ("Workflows", of(Part::Flow)),
    ];
    let mut table = Table::new(&[]);
    for (question, lines) in questions {
        for (at, line) in lines.into_iter().enumerate() {
            table.row([paint(BOLD, if at == 0 { question } else { "" }), line]);
        }
    }
    table
        .to_string()
        .lines()
        .map(|line| format!("{}\n", line.strip_prefix("  ").unwrap_or(line)))
        .collect()
}

fn loading(report: &TestReport) -> Vec<String> {
    let asides = report.check.iter().flat_map(check::asides).map(|aside| one_line(&aside));
    room(&report.listings).into_iter().chain(asides).collect()
}

fn firing(report: &TestReport, verbose: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(trigger) = &report.trigger {
        // Of the prompts that the line above counts, this screen shows only the worst.
        if !verbose && trigger.results.iter().filter_map(Fit::of).any(Fit::is_hint) {
            lines.push(paint(DIM, "--verbose shows these prompts"));
        }
        lines.extend(figures::gates(trigger));
        let held = figures::offline_gates(trigger).into_iter().filter(|gate| gate.passed);
        let held = held.take(GATES_SHOWN).map(|gate| format!("{}: {}", gate.skill, gate.message));
        lines.extend(held.map(|gate| paint(DIM, one_line(&gate))));
        lines.extend(figures::baseline(trigger).as_deref().map(one_line));
        lines.extend((!trigger.is_prediction()).then(|| figures::usage(&trigger.usage)));
        lines.extend(figures::unchecked(trigger).map(|note| paint(DIM, note)));
    }
    lines.extend(report.plans.iter().map(|plan| format!("planned: {}", plan::spend(plan))));
    let untested = &report.without_cases;
    if !untested.is_empty() && (report.trigger.is_some() || !report.plans.is_empty()) {
        lines.push(format!(
            "no suite for {}: {}",
            count(untested.len(), "skill"),
            names(untested.keys())
        ));
    }
    let names_only =
        report.listings.iter().filter(|it| it.names_only && is_in_use(it.agent, report));
    lines.extend(names_only.map(|listing| paint(DIM, listing.agent.names_only_note())));
    lines
}

/// Whether the agent was named, or a skill is in the folder that it reads.
fn is_in_use(agent: Agent, report: &TestReport) -> bool {
    let mut runtimes = report.trigger.iter().flat_map(|trigger| &trigger.runtimes);
    let is_in_its_folder = |skill: &SkillReport| {
        Path::new(&skill.skill_dir).ancestors().any(|dir| dir.ends_with(agent.spec().skills_folder))
    };
    runtimes.any(|runtime| runtime.name == agent.name())
        || report.check.iter().any(|check| {
            check.scope.agents.contains(&agent) || check.skills.iter().any(is_in_its_folder)
        })
}

fn last_run(run: &Option<EarlierRun>, lines: fn(&EarlierRun) -> Vec<String>) -> Vec<String> {
    run.iter().flat_map(lines).map(|line| one_line(&line)).collect()
}

fn helping(report: &TestReport) -> Vec<String> {
    match counts(&[(report.outcome_suites.len(), "outcome suite")]) {
        Some(suites) if report.last_eval.is_none() => {
            vec![format!("not measured; found {suites}, which only `skillcue eval` runs")]
        }
        _ => last_run(&report.last_eval, earlier::of_eval),
    }
}

fn totals(outline: &Outline) -> String {
    let counts = outline.counts;
    let style = match (counts.failed + counts.errored, outline.predicted) {
        (_, true) => Style::new(),
        (0, false) => GOOD,
        (_, false) => BAD,
    };
    let totals = paint(style, &outline.totals);
    // The summary counts the findings, and an offline run's totals say what it is.
    if outline.part == Part::Check || outline.predicted {
        return totals;
    }
    format!("{totals} {}", paint(DIM, format!("({})", one_line(&outline.about))))
}

/// The fullest budget, where every agent lists every tested skill whole.
fn room(listings: &[ListingSummary]) -> Option<String> {
    let share = |listing: &ListingSummary| Some(listing.needed as f64 / listing.budget? as f64);
    let shares = listings
        .iter()
        .filter(|listing| !listing.names_only)
        .filter_map(|listing| Some((share(listing)?, listing)));
    let (_, fullest) = shares.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let budget = paint(
        DIM,
        format!("(fullest listing: {}, {})", fullest.agent.title(), listing::fit(fullest)),
    );
    let is_whole = listings.iter().all(|listing| listing.losses.is_empty());
    let answer = match fullest.excess() {
        0 => paint(GOOD, "no agent cuts a description"),
        _ => "the tested skills are listed in full, but others are not".into(),
    };
    is_whole.then(|| format!("{answer} {budget}"))
}

fn ending(report: &TestReport, groups: &[Group]) -> String {
    let took = figures::took_a_while(report.duration_ms).map(|took| paint(DIM, took) + "\n");
    format!("{}\n{}", summary(report, groups), took.unwrap_or_default())
}

/// Such as `Failed: 2 failures and 1 warning in 5 skills`, and what would make that misleading.
pub fn summary(report: &TestReport, groups: &[Group]) -> String {
    let number = |weight| -> usize {
        groups.iter().filter(|group| group.weight == weight).map(Group::size).sum()
    };
    let [errors, failures, warnings] =
        [Weight::Error, Weight::Failure, Weight::Warning].map(number);
    // Only strict mode fails a run that has no failure, and it counts the offline hints too.
    let is_strict = report.outcome == Conclusion::Failed && failures == 0;
    let parts = Parts::of(report);
    let hints = if is_strict { parts.strict_hints().len() } else { 0 };
    let found = counts(&[
        (errors, "error"),
        (failures, "failure"),
        (warnings, "warning"),
        (hints, "offline hint"),
    ]);
    let skills = figures::tested_skills(report.scope.tested, report.scope.roster_size);
    let none = if parts.has_old() { "no new failures" } else { "no failures" };
    let mut clauses = vec![format!("{} in {skills}", found.as_deref().unwrap_or(none))];
    if is_strict && found.is_some() {
        clauses[0] += ", which strict mode does not allow";
    } else if report.outcome == Conclusion::Passed && failures > 0 {
        clauses.push("no gate or baseline is missed".into());
    }
    clauses.extend(figures::skipped(parts.skipped()).map(|skipped| paint(WARN, skipped)));
    if report.scope.tested > 0 && report.trigger.as_ref().is_none_or(TriggerReport::is_prediction) {
        clauses.push(earlier::firing(report.last_trigger.as_ref()));
    }
    let style = if report.outcome == Conclusion::Passed { GOOD.bold() } else { BAD };
    format!("{}: {}", paint(style, figures::conclusion(report.outcome)), clauses.join("; "))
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
