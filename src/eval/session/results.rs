//! From the graded runs to the report.

use super::contest::Contest;
use super::{EvalOptions, Session};
use crate::eval::Suites;
use crate::eval::case::{Assertion, Case};
use crate::eval::report::{
    Arm, AssertionOutcome, CaseOutcome, EvalReport, EvalRuntime, RunOutcome,
};
use crate::eval::runs::Job;
use crate::sandbox::Launcher;
use crate::text::{SCHEMA_VERSION, show_path, timestamp};

impl Session<'_> {
    /// For each contest, its cases as they stand.
    pub(super) fn results(
        &self,
        contests: &[Contest],
        jobs: &[Job],
        graded: &[Vec<RunOutcome>],
        is_stopped: bool,
    ) -> Vec<Vec<CaseOutcome>> {
        let mut arms =
            jobs.iter().zip(graded).map(|(job, graded)| (job.wanted, arm(job, graded, is_stopped)));
        let mut result = |contest: &Contest, case: &Case| {
            let launcher = &self.launchers[contest.runtime];
            let (planned_runs, with) = arms.next().unwrap_or_default();
            let mut result = CaseOutcome {
                skill: case.skill.clone(),
                id: case.id.clone(),
                name: case.name.clone(),
                runtime: launcher.agent.name().into(),
                model: launcher.options.model.clone(),
                file: show_path(&case.file),
                line: case.line,
                prompt: case.prompt.clone(),
                load: self.load_of(case, contest),
                assertions: case.assertions.iter().map(assertion).collect(),
                baseline: (contest.stages.len() > 1).then(|| arms.next().unwrap_or_default().1),
                planned_runs,
                with,
            };
            result.score();
            result
        };
        let of_contest =
            |it: &Contest| it.cases.iter().map(|&at| result(it, self.cases[at].1)).collect();
        contests.iter().map(of_contest).collect()
    }

    /// Adds what the runs were made on, where they belong among all shards, and the verdicts.
    pub(super) fn finish(&self, contests: &[Contest], mut report: EvalReport) -> EvalReport {
        let runtime = |launcher: &Launcher| EvalRuntime {
            name: launcher.agent.name().into(),
            version: Some(launcher.version.clone()),
            model: launcher.options.model.clone(),
            preflight: launcher.proven().map(|preflight| preflight.status),
            confined: self.options.sandboxing.is_some(),
        };
        report.runtimes = self.launchers.iter().map(runtime).collect();
        if let Some(shard) = &mut report.shard {
            for Contest { runtime, cases, .. } in contests {
                let places = cases.iter().map(|&at| runtime * self.total + self.cases[at].0);
                shard.positions.extend(places);
            }
        }
        report.conclude();
        report
    }
}

fn assertion(assertion: &Assertion) -> AssertionOutcome {
    AssertionOutcome {
        text: assertion.text.clone(),
        judged: assertion.is_judged,
        weight: assertion.weight,
        scored: assertion.is_scored,
        unchecked: assertion.unchecked().map(str::to_owned),
        weakness: None,
    }
}

/// The runs that a job failed to make are its errors. One that was never started is not.
fn arm(job: &Job, graded: &[RunOutcome], is_stopped: bool) -> Arm {
    let missing = job.lacks(job.wanted);
    let failed = if is_stopped { missing.min(job.failures.len()) } else { missing };
    let errors =
        job.failures.iter().rev().cycle().take(failed).map(|(failure, trace)| RunOutcome {
            error: Some(failure.message.clone()),
            trace: trace.exists().then(|| show_path(trace)),
            ..RunOutcome::default()
        });
    Arm { details: graded.iter().cloned().chain(errors).collect(), ..Arm::default() }
}

impl EvalReport {
    /// Before any run.
    pub fn blank(suites: &Suites, options: &EvalOptions) -> Self {
        Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "eval".into(),
            repository: None,
            skill_paths: Default::default(),
            timestamp: timestamp(),
            duration_ms: 0,
            runtimes: Vec::new(),
            against: options.against.name().map(str::to_owned),
            runs: options.looks,
            gates: options.gates,
            skills: Vec::new(),
            results: Vec::new(),
            skipped: suites.all_skipped(),
            errors: suites.errors.clone(),
            warnings: suites.warnings.clone(),
            usage: Default::default(),
            judge: None,
            stopped: None,
            shard: None,
        }
    }
}
