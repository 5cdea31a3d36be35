//! What every format says of an outcome test. None of it is escaped yet.

use crate::eval::Load;
use crate::eval::report::{
    Arm, CaseOutcome, Cost, EvalReport, RunOutcome, SkillOutcome, Status, Verdict, Weakness,
};
use crate::report::{figures, money};
use crate::stats::Lift;
use crate::text::{count, shorten};
use crate::trigger::ShardInfo;

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Helps => "helps",
        Verdict::Hurts => "hurts",
        Verdict::NoDifference => "no difference",
        Verdict::Inconclusive => "inconclusive",
        Verdict::Error => "error",
    }
}

/// The verdict, or why there could be none.
pub fn status(report: &EvalReport, skill: &SkillOutcome) -> &'static str {
    match skill.verdict {
        Verdict::Inconclusive if report.shard.is_some() => "no verdict yet",
        Verdict::Inconclusive if skill.lift.is_none() => "no baseline",
        other => verdict(other),
    }
}

fn old_version(report: &EvalReport) -> Option<&str> {
    report.against.as_deref().filter(|name| *name != "none")
}

/// The two arms' names.
pub fn arms(report: &EvalReport) -> [String; 2] {
    match old_version(report) {
        Some(_) => ["with this version", "with the baseline"].map(String::from),
        None => ["with the skill", "without it"].map(String::from),
    }
}

/// Such as `ledger on claude (sonnet)`.
pub fn subject(skill: &SkillOutcome) -> String {
    let model = skill.model.as_ref().map(|model| format!(" ({model})")).unwrap_or_default();
    format!("{} on {}{model}", skill.name, skill.runtime)
}

pub fn case(case: &CaseOutcome) -> String {
    let name =
        case.name.as_ref().map(|name| format!(" ({})", shorten(name, 40))).unwrap_or_default();
    format!("{}{name}", shorten(&case.id, 40))
}

pub fn score(score: Option<f64>) -> String {
    score.map_or("none".into(), |score| format!("{:.0}%", score * 100.0))
}

pub fn points(difference: f64) -> String {
    match (difference * 100.0).round() {
        0.0 => "0".into(),
        points => format!("{points:+}"),
    }
}

pub fn case_lift(case: &CaseOutcome) -> String {
    let scores = case.with.score.zip(case.baseline.as_ref().and_then(|arm| arm.score));
    scores.map(|(with, baseline)| points(with - baseline)).unwrap_or_default()
}

/// Such as `+25 points (95% interval +10 to +40)`.
fn lift(Lift { value, low, high }: Lift) -> String {
    format!("{} points (95% interval {} to {})", points(value), points(low), points(high))
}

pub fn scores(report: &EvalReport, skill: &SkillOutcome) -> String {
    let [with, baseline] = arms(report);
    match (skill.with, skill.lift) {
        (None, _) => "no case could be scored".into(),
        (_, None) => format!("scores {} {with}", score(skill.with)),
        (_, Some(it)) => format!(
            "{}: scores {} {with}, and {} {baseline}",
            lift(it),
            score(skill.with),
            score(skill.baseline),
        ),
    }
}

/// One skill's result in a sentence.
pub fn conclusion(report: &EvalReport, skill: &SkillOutcome) -> String {
    let opening = if skill.has_failed() { "Failed: " } else { "" };
    format!("{opening}{}", result(report, skill))
}

/// [`conclusion`], whatever the gates make of it.
pub fn result(report: &EvalReport, skill: &SkillOutcome) -> String {
    let SkillOutcome { cases, cases_scored, .. } = *skill;
    let result = match (skill.verdict, skill.lift) {
        (Verdict::Error, _) => {
            format!(
                "has no verdict: {} of {} could not be scored",
                cases - cases_scored,
                count(cases, "case")
            )
        }
        (_, None) => format!("scores {}", score(skill.with)),
        (_, Some(it)) if report.shard.is_some() => {
            format!("has a lift of {} in this shard", lift(it))
        }
        (verdict, Some(it)) => format!("{}: {}", effect(report, verdict), lift(it)),
    };
    format!("{} {result}", subject(skill))
}

/// An older version is named, or "makes no difference" would be read as "does not help".
fn effect(report: &EvalReport, found: Verdict) -> String {
    match (old_version(report).map(|name| shorten(name, 60)), found) {
        (Some(old), Verdict::Helps) => format!("is better than in {old}"),
        (Some(old), Verdict::Hurts) => format!("is worse than in {old}"),
        (Some(old), Verdict::NoDifference) => format!("is no different than in {old}"),
        (Some(old), _) => format!("is inconclusive against {old}"),
        (None, Verdict::NoDifference) => "makes no difference".into(),
        (None, Verdict::Inconclusive) => "is inconclusive".into(),
        (None, other) => verdict(other).into(),
    }
}

/// The whole report in a line.
pub fn summary(report: &EvalReport) -> String {
    let skills = match &report.skills[..] {
        [] => return "No case was run".into(),
        [only] => return conclusion(report, only),
        skills => skills,
    };
    let mut counts: Vec<(&str, usize)> = Vec::new();
    for status in skills.iter().map(|skill| status(report, skill)) {
        match counts.iter_mut().find(|(known, _)| *known == status) {
            Some((_, number)) => *number += 1,
            None => counts.push((status, 1)),
        }
    }
    let counts: Vec<_> =
        counts.iter().map(|(status, number)| format!("{number} {status}")).collect();
    let opening = if skills.iter().any(SkillOutcome::has_failed) { "Failed: " } else { "" };
    format!("{opening}{}: {}", count(skills.len(), "result"), counts.join(", "))
}

/// What the figures rest on, what they cost, and what a reader must know before trusting them.
pub fn facts(report: &EvalReport, skill: &SkillOutcome) -> Vec<String> {
    let SkillOutcome { cases, cases_scored, runs, runs_scored, loaded, .. } = *skill;
    if runs_scored == 0 {
        return Vec::new();
    }
    let [with, baseline] = arms(report);
    let mut facts = Vec::from_iter(
        old_version(report)
            .map(|name| format!("The baseline is the skill as it is in {}.", shorten(name, 60))),
    );
    let share = if cases_scored < cases { format!("{cases_scored} of ") } else { String::new() };
    let others =
        if skill.lift.is_some() { format!(" and {runs} {baseline}") } else { String::new() };
    facts.push(format!(
        "{share}{} scored, each given {} {with}{others}.",
        count(cases, "case"),
        count(runs, "trial")
    ));
    if skill.lift.is_some() {
        facts.push(
            "The interval covers trial-to-trial noise on these cases, and says nothing of other tasks."
                .into(),
        );
    }
    let is_forced = report.results_of(skill).all(|case| case.load == Load::Force);
    let meaning = match loaded {
        0 if is_forced => {
            ", although the prompt called it, so this says nothing of what it does once loaded"
        }
        0 => {
            ", so this says nothing of what it does once loaded; try `--load force`, or `skillcue trigger`"
        }
        _ if loaded < runs_scored => "; the other trials count too, as they would for its users",
        _ => "",
    };
    facts
        .push(format!("The skill loaded in {loaded} of {}{meaning}.", count(runs_scored, "trial")));
    facts.extend(skill.cost_with.map(|own| match skill.cost_baseline {
        Some(other) => format!("A trial takes {} {with}; {} {baseline}.", cost(own), cost(other)),
        None => format!("A trial takes {}.", cost(own)),
    }));
    if let Some(ShardInfo { index, count, .. }) = &report.shard {
        facts.push(format!(
            "This is shard {index} of {count}; `skillcue report` joins them and gives the verdict."
        ));
    } else if skill.verdict == Verdict::Inconclusive && skill.lift.is_some() {
        facts.push(format!(
            "These trials cannot tell a real difference from noise; {}.",
            way_to_narrow(report)
        ));
    }
    facts
}

pub fn way_to_narrow(report: &EvalReport) -> &'static str {
    match report.stopped {
        Some(_) => "let the command run to its end",
        None if report.runs.first == report.runs.last => "add cases, or raise --trials",
        None => "add cases, or raise --max-trials",
    }
}

pub fn cost(Cost { tokens, seconds, turns }: Cost) -> String {
    let turns = format!("{turns:.1}").replace(".0", "");
    format!(
        "{tokens:.0} tokens, {seconds:.1} s and {turns} turn{}",
        if turns == "1" { "" } else { "s" }
    )
}

pub fn failed_gates(report: &EvalReport, skill: &SkillOutcome) -> Vec<String> {
    let sentence = |flag: &String| {
        let (what, value, limit) = match flag.as_str() {
            "min-score" => ("score", skill.with, report.gates.min_score),
            _ => ("lift", skill.lift.map(|lift| lift.value), report.gates.min_lift),
        };
        format!(
            "its {what} of {:.3} is below --{flag} {}",
            value.unwrap_or_default(),
            limit.unwrap_or_default()
        )
    };
    skill.failed_gates.iter().map(sentence).collect()
}

/// Such as `2 of 3`: the runs in which the assertion at this position passed.
pub fn passes(arm: &Arm, assertion: usize) -> String {
    format!("{} of {}", arm.passes(assertion), arm.runs)
}

/// Why a run has no score.
pub fn unscored(run: &RunOutcome) -> Option<String> {
    match run.status {
        Status::Scored => None,
        Status::Asked => Some(format!("the agent stopped to ask: {}", shorten(&run.answer, 160))),
        Status::Error => Some(run.error.clone().unwrap_or_default()),
    }
}

/// The runs of a case that have no score, a line for each arm and kind.
pub fn mishaps(report: &EvalReport, case: &CaseOutcome) -> Vec<String> {
    let mut lines = Vec::new();
    for (arm, name) in case.arms().zip(arms(report)) {
        for (status, number) in [(Status::Error, arm.errors), (Status::Asked, arm.asked)] {
            let why = arm.details.iter().find(|run| run.status == status).and_then(unscored);
            let line = |why| format!("no score for {} {name}: {why}", count(number, "trial"));
            lines.extend(why.map(line));
        }
        let unmade = case.planned_runs.saturating_sub(arm.details.len());
        if unmade > 0 {
            lines.push(format!("the command was stopped before {} {name}", count(unmade, "trial")));
        }
    }
    lines
}

/// Each assertion that never passed with the skill and has this weakness, or none, with the ids of
/// the cases where that is so and what was found.
fn failing(report: &EvalReport, skill: &SkillOutcome, weakness: Option<Weakness>) -> Vec<String> {
    by_text(report, skill, &|case, at| {
        let (assertion, grade) = (&case.assertions[at], case.with.scored().next()?.grades.get(at)?);
        let why = shorten(grade.reason.as_ref().unwrap_or(&grade.evidence), 120);
        (assertion.counts() && assertion.weakness == weakness && !grade.passed())
            .then(|| format!(": {why}"))
    })
}

fn weak(report: &EvalReport, skill: &SkillOutcome, weakness: Weakness) -> Vec<String> {
    by_text(report, skill, &|case, at| {
        (case.assertions[at].weakness == Some(weakness)).then(String::new)
    })
}

/// Those that count in no score, each with the reason.
fn outside_score(report: &EvalReport, skill: &SkillOutcome) -> Vec<String> {
    by_text(report, skill, &|case, at| match &case.assertions[at] {
        assertion if assertion.counts() => None,
        assertion => Some(match &assertion.unchecked {
            Some(why) => format!("; unchecked: {}", shorten(why, 160)),
            None => format!("; it passed in {} trials {}", passes(&case.with, at), arms(report)[0]),
        }),
    })
}

fn by_text(
    report: &EvalReport,
    skill: &SkillOutcome,
    remark: &dyn Fn(&CaseOutcome, usize) -> Option<String>,
) -> Vec<String> {
    let mut groups: Vec<(&str, String, Vec<&str>)> = Vec::new();
    for case in report.results_of(skill) {
        for (at, assertion) in case.assertions.iter().enumerate() {
            let Some(remark) = remark(case, at) else { continue };
            match groups
                .iter_mut()
                .find(|group| (group.0, &group.1) == (assertion.text.as_str(), &remark))
            {
                Some(group) => group.2.push(&case.id),
                None => groups.push((&assertion.text, remark, vec![&case.id])),
            }
        }
    }
    let line = |(text, remark, ids): &(&str, String, Vec<&str>)| {
        let cases = if ids.len() == 1 { "case" } else { "cases" };
        format!("{} ({cases} {}{remark})", shorten(text, 100), shorten(&ids.join(", "), 60))
    };
    groups.iter().map(line).collect()
}

/// Each list of assertions that deserves a look, under its title. Failures come first.
pub fn assertion_lists(
    report: &EvalReport,
    skill: &SkillOutcome,
) -> Vec<(&'static str, Vec<String>)> {
    let [fail, fail_in_both, pass_in_both] = match old_version(report) {
        Some(_) => [
            "Assertions that fail with this version",
            "Assertions that fail with both versions",
            "Assertions that pass with both versions",
        ],
        None => [
            "Assertions that fail with the skill",
            "Assertions that fail with the skill and without it",
            "Assertions that pass without the skill too, and so do not test it",
        ],
    };
    let lists = [
        (fail, failing(report, skill, None)),
        (fail_in_both, failing(report, skill, Some(Weakness::FailsInBoth))),
        (
            "Assertions that pass in some trials and fail in others",
            weak(report, skill, Weakness::Flips),
        ),
        (pass_in_both, weak(report, skill, Weakness::PassesInBoth)),
        ("Assertions that are not scored", outside_score(report, skill)),
    ];
    lists.into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
}

/// What was run and paid for.
pub fn footer(report: &EvalReport) -> Vec<String> {
    let runtimes = report.runtimes.iter().filter(|runtime| !runtime.confined);
    let mut lines: Vec<_> = runtimes
        .map(|runtime| {
            format!(
                "{} ran with no sandbox, so it could have read the suite or the skill",
                runtime.name
            )
        })
        .collect();
    lines.dedup();
    lines.push(figures::usage(&report.usage));
    lines.extend(report.judge.iter().map(|judge| {
        let spent = if judge.requests > 0 {
            format!("; {}", money::spent(judge.tokens, false))
        } else {
            String::new()
        };
        format!(
            "the judge, {}: {}, {} reused from the store{spent}",
            judge.model,
            count(judge.requests, "request"),
            judge.reused
        )
    }));
    lines.push(figures::took(report.duration_ms));
    lines
}

pub fn case_scores(report: &EvalReport, case: &CaseOutcome) -> String {
    let scores =
        case.arms().zip(arms(report)).map(|(arm, name)| format!("{} {name}", score(arm.score)));
    format!("scores {}", scores.collect::<Vec<_>>().join(", and "))
}
