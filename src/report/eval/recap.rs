//! An outcome test's cases, as `show` and `--failed` keep them.

use super::words;
use crate::eval::report::{CaseOutcome, EvalReport, RunOutcome, SkillOutcome, Verdict};
use crate::recap::{CaseRecap, TrialRecap};
use crate::report::next_steps::step;
use crate::text::{count, shorten};

/// `arguments` are those that chose the cases and shaped the runs.
pub fn recaps(report: &EvalReport, arguments: &[String]) -> Vec<CaseRecap> {
    let words = ["eval"].into_iter().chain(arguments.iter().map(String::as_str));
    let rerun = step(words.chain(["--failed"]).collect(), "").command;
    // A case that the command never finished has not failed, and keeps its last result.
    let finished = report.results.iter().filter(|case| !case.is_unfinished());
    finished.map(|case| recap(report, case, &rerun)).collect()
}

fn recap(report: &EvalReport, case: &CaseOutcome, rerun: &str) -> CaseRecap {
    let names = words::arms(report);
    let trial = |run: &RunOutcome, name: &String| TrialRecap {
        label: Some(
            run.score
                .map_or(name.clone(), |_| format!("{name}, score {}", words::score(run.score))),
        ),
        passed: run.score.map(|_| failures(case, run).next().is_none()),
        error: words::unscored(run),
        trace: run.trace.clone(),
        ..run.recap.clone()
    };
    let arms = || case.arms().zip(&names);
    let mut causes = words::mishaps(report, case);
    causes.extend(
        case.with
            .scored()
            .find(|run| failures(case, run).next().is_some())
            .into_iter()
            .flat_map(|run| failures(case, run)),
    );
    let is_its = |skill: &&SkillOutcome| {
        (&skill.name, &skill.runtime, &skill.model) == (&case.skill, &case.runtime, &case.model)
    };
    let verdict = if case.is_unmeasured() {
        "error"
    } else if case.has_passed() {
        "pass"
    } else {
        "fail"
    };
    CaseRecap {
        command: "eval".into(),
        timestamp: report.timestamp.clone(),
        skill: case.skill.clone(),
        id: case.id.clone(),
        prompt: case.prompt.clone(),
        file: case.file.clone(),
        line: case.line,
        runtime: case.runtime.clone(),
        model: case.model.clone(),
        verdict: verdict.into(),
        passed: case.has_passed(),
        outcome: words::case_scores(report, case),
        conclusion: report.skills.iter().find(is_its).map(|skill| match skill.verdict {
            Verdict::Error => words::result(report, skill),
            _ => format!("{}, over {}", words::result(report, skill), count(skill.cases, "case")),
        }),
        cause: Some(causes.join("\n")).filter(|_| !case.has_passed()),
        rerun: (!case.has_passed()).then(|| rerun.into()),
        trials: arms()
            .flat_map(|(arm, name)| arm.details.iter().map(|run| trial(run, name)))
            .collect(),
        ..CaseRecap::default()
    }
}

/// The assertions that count and that the run did not meet, each with its evidence.
fn failures<'a>(case: &'a CaseOutcome, run: &'a RunOutcome) -> impl Iterator<Item = String> + 'a {
    let failed = case
        .assertions
        .iter()
        .zip(&run.grades)
        .filter(|(it, grade)| it.counts() && !grade.passed());
    failed.map(|(it, grade)| {
        format!("not met: {} ({})", shorten(&it.text, 100), shorten(&grade.evidence, 160))
    })
}
