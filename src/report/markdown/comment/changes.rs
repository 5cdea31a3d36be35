//! `--format changes`: only what differs from the baseline, and what keeps the run from passing.

use std::collections::HashSet;

use super::tables::{self, MAX_ROWS, rows};
use super::{MAX_FAILURES, MAX_NOTES, MAX_OPEN, Section, fit, folded, item, message, name, text};
use crate::eval::EvalReport;
use crate::eval::report::CaseOutcome;
use crate::project::{FailureKind, Part, TestReport};
use crate::report::eval::{problems, words};
use crate::report::problem::{self, Problem, Weight, kinds};
use crate::report::{Parts, figures};
use crate::text::{Order, count};
use crate::trigger::{Direction, NewCase, OFFLINE, TriggerReport};

/// The changes of `test` and of two runs of `eval`, which get half each, must fit into one comment.
const MAX_BYTES: usize = 30_000;

/// Empty if there is nothing to tell. Without a baseline, every problem is new.
pub fn changes(parts: &Parts) -> String {
    let findings = parts.check.and_then(|report| report.baseline.as_ref());
    let cases = parts.trigger.and_then(|report| report.baseline.as_ref());
    let mut sections = by_weight(&new_problems(parts));
    sections.extend(cases.map(|cases| tables::changes(cases, cases.cases.len() <= MAX_OPEN)));
    let fixed = findings.into_iter().flat_map(|findings| &findings.fixed_findings);
    let fixed: Vec<_> = fixed
        .filter_map(|finding| Some(Problem { help: None, ..problem::check::finding(finding)? }))
        .collect();
    sections.push(list("Fixed findings", &fixed));
    sections.extend(parts.test.map(fixed_routes_and_flows));
    if sections.iter().all(|section| section.total == 0) {
        return String::new();
    }
    let head = head(parts);
    let body = fit(&sections, MAX_BYTES.saturating_sub(head.len()));
    head + &body
}

fn fixed_routes_and_flows(report: &TestReport) -> Section {
    let items = report.fixed.iter().map(|(kind, skill, own)| {
        let own = text(own);
        let what = match kind {
            FailureKind::FailedPrompt => format!("the prompt “{own}” is now routed as expected"),
            FailureKind::WeakPrompt => format!("the route of the prompt “{own}” is no longer weak"),
            FailureKind::Table if own.is_empty() => "a problem of the route table is gone".into(),
            FailureKind::Table => format!("a problem of the route “{own}” is gone"),
            FailureKind::FlowCase => format!("the flow case “{own}” now passes"),
        };
        format!("- **{}**: {what}\n", name(skill))
    });
    let (items, total) = (items.take(MAX_FAILURES).collect(), report.fixed.iter().count());
    folded("Fixed routes and flows", total <= MAX_OPEN, "", items, total)
}

fn new_problems<'a>(parts: &Parts<'a>) -> Vec<Problem<'a>> {
    let compares_findings = parts.check.is_some_and(|report| report.baseline.is_some());
    let new_cases = parts.trigger.and_then(new_cases);
    // A baseline has already set aside the old problems of every other kind.
    let is_new = |problem: &Problem| {
        let is_among = |kinds: &[&str]| kinds.contains(&problem.kind.id);
        if is_among(&[kinds::FAILED.id, kinds::INCONCLUSIVE.id, kinds::OUTMATCHED.id]) {
            new_cases.as_ref().is_none_or(|subjects| subjects.contains(&problem.subject))
        } else if is_among(&[kinds::UNSEEN.id, kinds::SUITE_WARNING.id, kinds::FLOW_WARNING.id]) {
            !compares_findings && new_cases.is_none()
        } else {
            true
        }
    };
    let mut problems = problem::worst_first(parts);
    problems.retain(is_new);
    for problem in &mut problems {
        // The table of changed cases has a regression's details. A transcript stays on the runner.
        let is_change = [kinds::REGRESSION.id, kinds::OFFLINE_CHANGE.id].contains(&problem.kind.id);
        problem.details.retain(|line| !is_change && !line.starts_with("transcript: "));
    }
    problems
}

/// The subjects of the problems of cases that the baseline lacks. `None` without a baseline.
fn new_cases(report: &TriggerReport) -> Option<HashSet<String>> {
    let new: HashSet<_> = report.baseline.as_ref()?.new_cases.iter().collect();
    let results = report.results.iter().filter(|result| new.contains(&NewCase::of(result)));
    Some(results.filter_map(problem::trigger::case).map(|problem| problem.subject).collect())
}

/// The counts, and what a reader must know to judge the changed cases.
fn head(parts: &Parts) -> String {
    let (mut since, mut counts, mut notes) = (None, Vec::new(), Vec::new());
    if let Some(findings) = parts.check.and_then(|report| report.baseline.as_ref()) {
        since = Some(&findings.source);
        counts.extend([(findings.new, "new finding"), (findings.fixed, "fixed finding")]);
        notes.extend((findings.old > 0).then(|| {
            format!("the baseline already has {}, not shown here", count(findings.old, "finding"))
        }));
    }
    if let Some(report) = parts.test {
        counts.push((report.fixed.count(Part::Routes), "fixed route problem"));
        counts.push((report.fixed.count(Part::Flow), "fixed flow case"));
    }
    if let Some(cases) = parts.trigger.and_then(|report| report.baseline.as_ref()) {
        since = Some(&cases.file);
        counts.push((cases.cases.len(), "changed case"));
        let slight = cases.skills.iter().filter(|it| it.direction == Direction::WithinNoise);
        let slight: Vec<_> = slight.map(|change| change.skill.as_str()).collect();
        notes.extend((!slight.is_empty()).then(|| {
            format!(
                "the changed cases of these skills prove nothing either way: {}",
                slight.join(", ")
            )
        }));
        if cases.new_cases.iter().any(|case| case.runtime != OFFLINE) {
            notes
                .push("a new case is no regression, so only a gate can fail the run for it".into());
        }
        notes.extend(cases.differences.iter().cloned().chain(figures::unprotected(cases)));
    }
    let counts = counts.into_iter().filter(|(number, _)| *number > 0);
    let counts: Vec<_> = counts.map(|(number, noun)| count(number, noun)).collect();
    let mut head = match since {
        Some(since) if !counts.is_empty() => {
            format!("**Since {}: {}.**\n\n", name(since), counts.join(", "))
        }
        _ => String::new(),
    };
    head.extend(notes.iter().take(MAX_NOTES).map(|note| format!("- {}\n", message(note))));
    head
}

/// Notes are left out, as they ask for no action.
fn by_weight(problems: &[Problem]) -> Vec<Section> {
    let lists = problems.chunk_by(|a, b| a.weight == b.weight).filter_map(|alike| {
        let title = match alike[0].weight {
            Weight::Error => "Errors",
            Weight::Failure => "Failures",
            Weight::Predicted => "Prompts whose words fit another skill better",
            Weight::Warning => "Warnings",
            Weight::Note => return None,
        };
        Some(list(title, alike))
    });
    lists.collect()
}

fn list(title: &str, problems: &[Problem]) -> Section {
    let with_rule = |problem: &Problem| {
        format!("{} ({})\n", item(problem).trim_end(), message(&format!("`{}`", problem.kind.id)))
    };
    let items = problems.iter().take(MAX_FAILURES).map(with_rule).collect();
    folded(title, problems.len() <= MAX_OPEN, "", items, problems.len())
}

/// An outcome test is always a comparison: each skill's verdict, and the cases whose scores differ.
pub fn outcome_changes(report: &EvalReport) -> String {
    let verdicts = report.skills.iter().map(|skill| {
        let verdict = format!("**{}**", words::status(report, skill));
        [name(&words::subject(skill)), verdict, text(&words::scores(report, skill))]
    });
    let header = ["Skill", "Verdict", "Lift"];
    let mut sections = vec![rows("Does it help?", true, header, verdicts, MAX_ROWS)];
    let mut grave = problems::all(report);
    grave.retain(|problem| problem.weight <= Weight::Failure);
    sections.extend(by_weight(&grave));

    let lift = |case: &CaseOutcome| Some(case.with.score? - case.baseline.as_ref()?.score?);
    let mut changed: Vec<_> =
        report.results.iter().filter_map(|case| Some((lift(case)?, case))).collect();
    // Scores are shown in whole points.
    changed.retain(|(lift, _)| lift.abs() >= 0.005);
    changed.order_by(|a, b| a.0.total_cmp(&b.0));
    let cells = changed.iter().map(|(_, case)| {
        [
            name(&format!("{} {} on {}", case.skill, words::case(case), case.runtime)),
            text(&words::case_scores(report, case)),
            words::case_lift(case),
            text(&case.prompt),
        ]
    });
    let (header, open) = (["Case", "Scores", "Lift", "Prompt"], changed.len() <= MAX_OPEN);
    sections.push(rows("Outcome cases whose scores differ", open, header, cells, MAX_ROWS));
    fit(&sections, MAX_BYTES / 2)
}
