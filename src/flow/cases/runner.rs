//! Runs a roster's cases in parallel.

use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use rayon::prelude::*;

use super::case::Case;
use super::judge::{CaseRun, judge};
use super::report::{FlowReport, SkillCoverage};
use super::{find, read};
use crate::error::{Error, Result};
use crate::flow::child::{Child, Opening, Program, Surroundings};
use crate::flow::harness::{Bounds, Stopped, drive};
use crate::flow::{Coverage, mock_model};
use crate::process::interrupt;
use crate::skill::{Roster, Skill};
use crate::text::{InputError, show_path};

#[derive(Clone, Debug)]
pub struct FlowOptions {
    /// The words of a command to run in place of each skill's `scripts/run`.
    pub command: Vec<String>,
    /// Run only the cases whose name holds one of these.
    pub names: Vec<String>,
    /// For one call of a skill.
    pub timeout: Duration,
    pub bounds: Bounds,
    /// How many cases run at once.
    pub jobs: Option<NonZeroUsize>,
    /// The secret variables that the skills are given all the same.
    pub pass_env: Vec<String>,
}

impl Default for FlowOptions {
    fn default() -> Self {
        let (command, names, jobs, pass_env) = Default::default();
        Self {
            command,
            names,
            timeout: Duration::from_secs(10),
            bounds: Bounds::DEFAULT,
            jobs,
            pass_env,
        }
    }
}

/// One skill, ready to run.
struct Suite<'a> {
    skill: &'a str,
    program: Program,
    /// Each with the file that it is in.
    cases: Vec<(String, Case)>,
}

/// Runs the cases of the roster's tested skills. The roster's own errors are the caller's.
pub fn run(roster: &Roster, options: &FlowOptions) -> Result<FlowReport> {
    let mut errors = Vec::new();
    let suites: Vec<_> =
        roster.tested().filter_map(|skill| prepare(skill, options, &mut errors)).collect();
    let surroundings = Surroundings::new(&options.pass_env);
    let _deferral = interrupt::Deferral::begin();
    let outcomes: Vec<Vec<_>> = pool(options, &suites)?.install(|| {
        let play_all = |suite: &Suite| {
            // Cases differ widely in length, so each is a task of its own.
            let cases = suite.cases.par_iter().with_max_len(1);
            cases.map(|(_, case)| play(&suite.program, &surroundings, case, options)).collect()
        };
        suites.par_iter().with_max_len(1).map(play_all).collect()
    });
    let (mut results, mut coverage) = (Vec::new(), Vec::new());
    for (suite, outcomes) in suites.iter().zip(&outcomes) {
        let cases = suite.cases.iter().zip(outcomes);
        results
            .extend(cases.map(|((file, case), case_run)| judge(suite.skill, file, case, case_run)));
        coverage.push(covered(suite.skill, outcomes));
    }
    // Cases are judged on what the skill really said.
    let mut report = FlowReport::new(results, coverage, errors);
    report.redact(&surroundings.secrets);
    Ok(report)
}

fn prepare<'a>(
    skill: &'a Skill,
    options: &FlowOptions,
    errors: &mut Vec<InputError>,
) -> Option<Suite<'a>> {
    let (dir, files) = find::case_files(skill)?;
    let is_wanted = |case: &Case| {
        options.names.is_empty() || options.names.iter().any(|name| case.name.contains(name))
    };
    let mut cases = Vec::new();
    for file in files {
        let wanted = read::read(&file, errors).cases.into_iter().filter(is_wanted);
        cases.extend(wanted.map(|case| (show_path(&file), case)));
    }
    if cases.is_empty() {
        return None;
    }
    let program = find::program(dir, &options.command).map_err(|error| errors.push(error)).ok()?;
    Some(Suite { skill: &skill.id, program, cases })
}

/// Threads of our own, as they mostly wait. A few more than a small machine's cores keep a hanging
/// case from holding up the rest.
fn pool(options: &FlowOptions, suites: &[Suite]) -> Result<rayon::ThreadPool> {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    let cases: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    let threads = options.jobs.map_or(cores.max(4), NonZeroUsize::get).min(cases).max(1);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| {
        Error::usage(format!("cannot start {threads} threads: {error}"), "lower --jobs")
    })
}

fn play(
    program: &Program,
    surroundings: &Surroundings,
    case: &Case,
    options: &FlowOptions,
) -> CaseRun {
    let opening = Opening {
        subskill: case.subskill.as_deref(),
        params: case.params.as_ref(),
        host: case.host.as_deref(),
        tools: &case.tools,
        subagent: case.subagent,
    };
    let mut child = Child::new(program, surroundings, opening, options.timeout);
    let model = (case.model.iter())
        .fold(mock_model(), |model, (step, canned)| model.canned(step, canned.clone()));
    let (run, fault, unanswered) =
        match drive(&mut child, model, options.bounds, case.subskill.is_some()) {
            Ok(run) => (run, None, None),
            Err(error) => {
                let Stopped { fault, run, unanswered } = *error.0;
                (run, Some(fault), unanswered)
            }
        };
    let interrupted = fault.is_some() && interrupt::requested();
    CaseRun { run, fault, unanswered, stderr: child.stderr, graph: child.graph, interrupted }
}

fn covered(skill: &str, outcomes: &[CaseRun]) -> SkillCoverage {
    let graph = outcomes.iter().find_map(|case_run| case_run.graph.clone());
    let known = graph.is_some();
    let runs = outcomes.iter().map(|case_run| &case_run.run);
    let Coverage { steps, transitions, missed_steps, missed_transitions } =
        Coverage::of(graph.unwrap_or_default(), runs);
    SkillCoverage {
        skill: skill.into(),
        steps,
        transitions,
        missed_steps: known.then_some(missed_steps),
        missed_transitions: known.then_some(missed_transitions),
    }
}
