//! The commands to run after `skillcue test`, the most pressing first.

use std::collections::HashMap;

use super::{advice, competition, earlier};
use crate::agent::State;
use crate::check::{CheckReport, Severity};
use crate::project::{Scope, TestReport};
use crate::settings::Profile;
use crate::text::count;
use crate::trigger::{SkillRates, TriggerReport};

const MAX_STEPS: usize = 3;

pub struct Step {
    /// Ready to paste into a shell.
    pub command: String,
    pub reason: String,
}

pub fn of(report: &TestReport) -> Vec<Step> {
    let trigger = report.trigger.as_ref();
    let mut others = report.check.iter().flat_map(|check| &check.other_findings);
    let is_over_budget = others.any(|finding| finding.is_of_roster());
    let steps = [
        listing(report).filter(|_| is_over_budget),
        fix(report),
        check_failures(report),
        flow(report),
        trigger.and_then(measured_misses),
        earlier_misses(report),
        routes(report),
        skipped(report),
        listing(report).filter(|_| !is_over_budget),
        check_warnings(report),
    ];
    let generate = generate(report);
    let last: Vec<_> = measure(report).into_iter().chain(generate).collect();
    let room = (MAX_STEPS - last.len()).max(2);
    steps.into_iter().flatten().take(room).chain(last).chain(outcomes(report)).collect()
}

pub(super) fn step(words: Vec<&str>, reason: impl Into<String>) -> Step {
    let quoted = words.iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    let command = format!("skillcue {}", quoted.collect::<Vec<_>>().join(" "));
    Step { command, reason: reason.into() }
}

/// `command` on the skills that were tested.
fn on<'a>(scope: &'a Scope, command: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    let mut words = vec![command];
    words.extend(scope.paths.iter().map(String::as_str));
    words.extend(scope.skills.iter().flat_map(|skill| ["--skill", skill]));
    words.extend(scope.plugins.iter().flat_map(|plugin| ["--plugin", plugin]));
    words.extend(scope.isolated.then_some("--isolated"));
    words.extend(flags);
    // Whoever would not run the skills' code must not be led into it.
    words.extend(
        (scope.skip_tests && ["check", "test"].contains(&command)).then_some("--skip-tests"),
    );
    words
}

fn fix(report: &TestReport) -> Option<Step> {
    let fixable = report.check.as_ref()?.summary.fixable;
    let reason = format!("repairs {} safely", count(fixable, "problem"));
    (fixable > 0).then(|| step(check(report, &["--fix"]), reason))
}

/// `check` on the skills that were tested, graded as they were.
fn check<'a>(report: &'a TestReport, flags: &[&'a str]) -> Vec<&'a str> {
    let mut words = on(&report.scope, "check", flags);
    let since = report.changed.as_ref().map(|changes| changes.since.as_str());
    words.extend(since.iter().flat_map(|since| ["--changed", since]));
    if let Some(CheckReport { scope, baseline, .. }) = &report.check {
        let baseline = baseline.iter().map(|compared| compared.source.as_str());
        words.extend(
            baseline
                .filter(|source| Some(*source) != since)
                .flat_map(|source| ["--baseline", source]),
        );
        words.extend(scope.agents.iter().flat_map(|agent| ["--agent", agent.name()]));
        words.extend(scope.model.iter().flat_map(|model| ["--model", model]));
        words.extend(
            (scope.profile == Profile::Pi).then_some(["--profile", "pi"]).into_iter().flatten(),
        );
    }
    words
}

/// Only `test` knows what changed, so it stands in for the other commands, with `flags_of_test`.
fn part<'a>(
    report: &'a TestReport,
    command: &'a str,
    flags: &[&'a str],
    flags_of_test: &[&'a str],
) -> Vec<&'a str> {
    match &report.changed {
        Some(changes) => {
            on(&report.scope, "test", &[&["--changed", &changes.since], flags_of_test].concat())
        }
        None => on(&report.scope, command, flags),
    }
}

fn check_failures(report: &TestReport) -> Option<Step> {
    let mut findings = report.check.as_ref()?.findings();
    let is_needed = findings.any(|found| found.severity == Severity::Failure && !found.fixable)
        || !report.errors.is_empty();
    is_needed.then(|| step(check(report, &[]), "shows each failure, and how to fix it"))
}

fn check_warnings(report: &TestReport) -> Option<Step> {
    let checked = report.check.as_ref().filter(|check| check.summary.hard_failures == 0)?;
    let is_needed = checked.faults().iter().any(|found| !found.fixable && !found.is_of_roster());
    is_needed.then(|| step(check(report, &[]), "explains the warnings"))
}

fn flow(report: &TestReport) -> Option<Step> {
    let has_failed = report.flow.as_ref()?.summary.failed > 0;
    has_failed.then(|| {
        step(part(report, "flow", &[], &["--verbose"]), "shows where each workflow goes wrong")
    })
}

fn routes(report: &TestReport) -> Option<Step> {
    let routes = report.routes.as_ref().filter(|routes| routes.failed())?;
    let root = (routes.root != ".").then_some(["--root", &routes.root]);
    let words = ["routes", "--fix"].into_iter().chain(root.into_iter().flatten());
    Some(step(words.collect(), "proposes changes to the table, and asks first"))
}

fn measured_misses(trigger: &TriggerReport) -> Option<Step> {
    let measured = trigger.skills.iter().filter(|skill| !skill.predicted);
    let mut mendable: HashMap<_, usize> = HashMap::new();
    for result in trigger.measured().filter(|result| advice::may_be_wording(result)) {
        *mendable.entry((&result.skill, &result.runtime)).or_default() += 1;
    }
    let failures = |skill: &&SkillRates| mendable.get(&(&skill.name, &skill.runtime)).copied();
    let worst = measured.filter(|skill| failures(skill).is_some()).max_by_key(failures)?;
    let folder = trigger.skill_paths.get(&worst.name)?;
    let words = vec!["optimize", folder, "--runtime", &worst.runtime, "--dry-run"];
    Some(step(words, "shows the cost of a search for a better description"))
}

fn measure(report: &TestReport) -> Option<Step> {
    let trigger = report.trigger.as_ref()?;
    let mut reason = competition::live_run(trigger)?.reason;
    let flags = competition::live_flags(trigger);
    let mut words = match report.changed {
        Some(_) => part(report, "trigger", &flags, &flags),
        None => competition::live_words(trigger),
    };
    // Only the agent's own plan can tell which stored trials still hold.
    if let Some(run) = &report.last_trigger {
        words.extend(run.show_arguments.iter().map(String::as_str).chain(["--dry-run"]));
        reason = "shows the cost of measuring again; stored trials are free".into();
    }
    Some(step(words, reason))
}

fn earlier_misses(report: &TestReport) -> Option<Step> {
    let run = report.last_trigger.as_ref().filter(|run| earlier::not_passed(run) > 0)?;
    let words = ["show"].into_iter().chain(run.show_arguments.iter().map(String::as_str));
    Some(step(words.collect(), "lists the cases that did not pass last time"))
}

fn skipped(report: &TestReport) -> Option<Step> {
    let words = on(&report.scope, "trigger", &["--list"]);
    (!report.skipped.is_empty())
        .then(|| step(words, "shows why each case was skipped, and how to fix it"))
}

fn listing(report: &TestReport) -> Option<Step> {
    // A skill with no description is worse off than one with the start of it.
    let listings = report.listings.iter().rev().filter(|listing| !listing.losses.is_empty());
    let worst = listings.max_by_key(|listing| {
        let unseen = listing.losses.iter().filter(|loss| loss.state != State::Cut);
        (unseen.count(), listing.losses.len())
    })?;
    let mut words = on(&report.scope, "listing", &["--agent", worst.agent.name()]);
    let asked = report.check.as_ref().and_then(|check| check.scope.model.as_deref());
    if let Some(model) = asked.filter(|model| worst.model.as_deref() == Some(model)) {
        words.extend(["--model", model]);
    }
    Some(step(words, "shows what the model does not get to see"))
}

fn outcomes(report: &TestReport) -> Option<Step> {
    let suites = count(report.outcome_suites.len(), "outcome suite");
    let reason = format!("shows the cost of running {suites}, to see whether the skills help");
    let is_known = report
        .last_eval
        .as_ref()
        .is_some_and(|run| [run.outdated, run.not_run, run.cases.errored] == [0; 3]);
    (!report.outcome_suites.is_empty() && !is_known)
        .then(|| step(on(&report.scope, "eval", &["--dry-run"]), &reason))
}

fn generate(report: &TestReport) -> Option<Step> {
    let folder = report.without_cases.values().next()?;
    Some(step(vec!["generate", folder, "--scaffold"], "starts a suite of prompts, for free"))
}
