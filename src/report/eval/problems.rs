//! What to act on after an outcome test, for SARIF, GitHub and JUnit.

use super::words;
use crate::eval::report::{CaseOutcome, EvalReport, SkillOutcome, Verdict};
use crate::report::annotation::RuleHelp;
use crate::report::problem::{self, Place, Problem, Source, Weight};
use crate::text::Order;

const HURTS: RuleHelp = RuleHelp {
    id: "eval.hurts",
    summary: "the skill makes the work worse",
    help: "The whole 95% interval of its lift is below zero.",
};
const GATE: RuleHelp = RuleHelp {
    id: "eval.gate",
    summary: "a score or a lift is below its limit",
    help: "The limit comes from `--min-score` or `--min-lift`.",
};
const UNMEASURED: RuleHelp = RuleHelp {
    id: "eval.unmeasured",
    summary: "a case could not be scored",
    help: "A failure of the agent or of the judge counts in no score.",
};
const UNPROVEN: RuleHelp = RuleHelp {
    id: "eval.unproven",
    summary: "the skill was not shown to help",
    help: "The 95% interval of its lift includes zero.",
};
const SUITE: RuleHelp = RuleHelp {
    id: "eval.suite",
    summary: "a case may not test what it seems to",
    help: "`skillcue eval --list` finds these at no cost.",
};

/// Worst first.
pub fn all(report: &EvalReport) -> Vec<Problem<'_>> {
    let warnings = report.warnings.iter().map(|warning| Problem {
        weight: Weight::Warning,
        kind: SUITE,
        ..problem::input(warning)
    });
    let mut all = incomplete(report);
    all.extend(
        report
            .skills
            .iter()
            .filter(|it| it.verdict != Verdict::Error)
            .filter_map(|it| skill(report, it)),
    );
    all.extend(report.results.iter().filter_map(|it| case(report, it)));
    all.extend(warnings.chain(report.skipped.iter().map(problem::trigger::skipped)));
    all.order_by_key(|problem| problem.weight);
    all
}

/// Unreadable files, and an early end.
pub fn incomplete(report: &EvalReport) -> Vec<Problem<'_>> {
    let stop =
        report.stopped.iter().map(|stop| Problem { kind: UNMEASURED, ..problem::stop(stop) });
    report.errors.iter().map(problem::input).chain(stop).collect()
}

pub fn skill<'a>(report: &'a EvalReport, skill: &'a SkillOutcome) -> Option<Problem<'a>> {
    let (weight, kind) = match skill.verdict {
        Verdict::Error => (Weight::Error, UNMEASURED),
        Verdict::Hurts => (Weight::Failure, HURTS),
        _ if skill.has_failed() => (Weight::Failure, GATE),
        _ if skill.verdict == Verdict::Helps || skill.lift.is_none() => return None,
        _ => (Weight::Warning, UNPROVEN),
    };
    let message = format!("{}: {}", words::status(report, skill), words::scores(report, skill));
    let help = match weight {
        Weight::Error => {
            "fix what kept the trials from a score, and run it again; finished trials are reused"
                .into()
        }
        _ if skill.loaded == 0 => {
            "the skill never loaded, so find out why with `skillcue trigger`".into()
        }
        Weight::Failure => {
            "`skillcue show` has what the agent did in each case that fell short".into()
        }
        _ if skill.verdict == Verdict::Inconclusive => words::way_to_narrow(report).into(),
        _ => "add assertions for what only the skill can teach, or remove the skill".to_owned(),
    };
    Some(Problem {
        source: Source::Outcome(&skill.name),
        help: Some(help),
        details: [words::failed_gates(report, skill), words::facts(report, skill)].concat(),
        place: report.results_of(skill).next().and_then(|case| Place::at(&case.file, 1)),
        ..Problem::new(weight, kind, words::subject(skill), message)
    })
}

/// A low score in one case is no failure: only the whole suite has an interval.
pub fn case<'a>(report: &EvalReport, case: &'a CaseOutcome) -> Option<Problem<'a>> {
    let weight = if case.is_unmeasured() { Weight::Error } else { Weight::Warning };
    let subject = format!("{}, case {}", case.skill, words::case(case));
    let help = if case.is_unfinished() {
        "run the command again; finished trials are reused"
    } else if case.arms().any(|arm| arm.runs == 0 && arm.errors > 0) {
        "`skillcue show` has what happened in each trial"
    } else {
        "answer the question in the prompt or in `user_replies`"
    };
    (!case.is_scored()).then(|| Problem {
        source: Source::Skill(&case.skill),
        prompt: Some(&case.prompt),
        help: Some(help.into()),
        place: Place::at(&case.file, case.line),
        ..Problem::new(weight, UNMEASURED, subject, words::mishaps(report, case).join("; "))
    })
}
