//! What every format says of an outcome test. None of it is escaped yet.

use crate::eval::report::{
    Arm, CaseOutcome, Cost, EvalReport, RunOutcome, SkillOutcome, Status, Verdict, Weakness,
};
use crate::report::{figures, money};
use crate::text::{count, shorten};

pub const WEAKNESSES: [(Weakness, &str); 3] = [
    (Weakness::PassesInBoth, "Pass in both arms, so they show nothing of the skill"),
    (Weakness::FailsInBoth, "Fail in both arms"),
    (Weakness::Flips, "Flip between runs"),
];

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Helps => "helps",
        Verdict::Hurts => "hurts",
        Verdict::NoDifference => "no difference",
        Verdict::Inconclusive => "inconclusive",
        Verdict::Error => "error",
    }
}

/// The two arms' names.
pub fn arms(report: &EvalReport) -> [String; 2] {
    match &report.against {
        Some(name) if name != "none" => {
            ["this version".into(), format!("at {}", shorten(name, 30))]
        }
        _ => ["with the skill", "without it"].map(String::from),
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

/// Out of 100.
pub fn score(score: Option<f64>) -> String {
    score.map_or("none".into(), |score| format!("{:.0}", score * 100.0))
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

pub fn scores(report: &EvalReport, skill: &SkillOutcome) -> String {
    let [with, baseline] = arms(report);
    match (skill.with, skill.lift) {
        (None, _) => "no case has a score in every arm".into(),
        (_, None) => {
            format!("scores {} of 100; there is no baseline, and so no lift", score(skill.with))
        }
        (_, Some(lift)) => format!(
            "{} points, 95% interval {} to {}: scores {} {with}, {} {baseline}",
            points(lift.value),
            points(lift.low),
            points(lift.high),
            score(skill.with),
            score(skill.baseline),
        ),
    }
}

/// What the figures rest on, what they cost, and what a reader must know before trusting them.
pub fn facts(report: &EvalReport, skill: &SkillOutcome) -> Vec<String> {
    let SkillOutcome { cases, cases_scored, runs, runs_scored, loaded, .. } = *skill;
    let share = if cases_scored < cases { format!("{cases_scored} of ") } else { String::new() };
    let mut facts = vec![format!(
        "{share}{}, {} of each in each arm",
        count(cases, "case"),
        count(runs, "run")
    )];
    if skill.lift.is_some() {
        facts[0] += "; the interval covers run-to-run noise on these cases, and no other cases";
    }
    if runs_scored > 0 {
        let meaning = match loaded {
            0 => {
                ", so this says nothing of what it does once loaded; try `--load force`, or `skillcue trigger`"
            }
            _ if loaded < runs_scored => "; the others count, as they would for its users",
            _ => "",
        };
        facts.push(format!(
            "the skill loaded in {loaded} of {}{meaning}",
            count(runs_scored, "run")
        ));
    }
    let [with, baseline] = arms(report);
    facts.extend(skill.cost_with.map(|own| match skill.cost_baseline {
        Some(other) => format!("a run takes {} {with}; {} {baseline}", cost(own), cost(other)),
        None => format!("a run takes {}", cost(own)),
    }));
    if let Some(shard) = &report.shard {
        facts.push(format!(
            "this is shard {} of {}; `skillcue report` joins them and gives the verdict",
            shard.index, shard.count
        ));
    } else if skill.verdict == Verdict::Inconclusive && skill.lift.is_some() {
        facts.push("the interval allows both no lift and one of over ten points; more cases narrow it, as does a higher --max-trials".into());
    }
    facts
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
            "its {what}, {:.3}, is below --{flag} {}",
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
            lines.extend(
                why.map(|why| format!("{} {name} not scored: {why}", count(number, "run"))),
            );
        }
    }
    lines
}

/// Each assertion of a skill that has this weakness, with the ids of the cases where it does.
pub fn weak(report: &EvalReport, skill: &SkillOutcome, weakness: Weakness) -> Vec<String> {
    by_text(report, skill, &|case, at| {
        (case.assertions[at].weakness == Some(weakness)).then(String::new)
    })
}

/// Likewise for those that count in no score, each with the reason.
pub fn outside_score(report: &EvalReport, skill: &SkillOutcome) -> Vec<String> {
    by_text(report, skill, &|case, at| match &case.assertions[at] {
        assertion if assertion.counts() => None,
        assertion => Some(match &assertion.unchecked {
            Some(why) => format!("; unchecked: {}", shorten(why, 160)),
            None => format!("; held in {} runs {}", passes(&case.with, at), arms(report)[0]),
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

/// Each list of assertions that deserves a look, under its title.
pub fn assertion_lists(
    report: &EvalReport,
    skill: &SkillOutcome,
) -> Vec<(&'static str, Vec<String>)> {
    let weak =
        WEAKNESSES.into_iter().map(|(weakness, title)| (title, weak(report, skill, weakness)));
    let lists = weak.chain([("Outside the score", outside_score(report, skill))]);
    lists.filter(|(_, lines)| !lines.is_empty()).collect()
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
            "judge {}: {}, {} reused from the store{spent}",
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
    format!("scores {}", scores.collect::<Vec<_>>().join(", "))
}
