//! The report of `show`, and what a trigger run leaves for it.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Report, advice, console, figures};
use crate::recap::{CaseName, CaseRecap};
use crate::text::SCHEMA_VERSION;
use crate::trigger::{Miss, TriggerReport};

/// The report of `skillcue show`.
#[derive(Serialize, JsonSchema)]
pub struct ShowReport {
    schema_version: &'static str,
    /// Always `show`.
    kind: &'static str,
    /// The case that was asked for, once for each runtime and model; or else the failures.
    pub cases: Vec<CaseRecap>,
    /// For a list of failures: how many results are known, and the words that lead to them.
    #[serde(skip)]
    pub listed_from: Option<(usize, Vec<String>)>,
}

impl ShowReport {
    pub fn of_case(cases: Vec<CaseRecap>) -> Self {
        Self { schema_version: SCHEMA_VERSION, kind: "show", cases, listed_from: None }
    }

    pub fn of_failures(mut cases: Vec<CaseRecap>, with_passes: bool, way: Vec<String>) -> Self {
        let listed_from = Some((cases.len(), way));
        cases.retain(|case| with_passes || !case.passed);
        Self { listed_from, ..Self::of_case(cases) }
    }
}

impl Report for ShowReport {
    fn console(&self, verbose: bool) -> String {
        console::show::render(self, verbose)
    }

    fn summary(&self) -> String {
        console::show::summary(self)
    }
}

/// The command that shows a case. `way` are the words that lead it to the state folder.
pub fn command(case: CaseName, way: &[String]) -> String {
    let name = case.full();
    let words = ["show", &name].into_iter().chain(way.iter().map(String::as_str));
    super::next_steps::step(words.collect(), "").command
}

/// Takes the trials out of a new run's measured results, and gives each result its `show` command.
/// `flags` are those that shaped the trials.
pub fn recap_trigger(
    report: &mut TriggerReport,
    way: &[String],
    flags: &[String],
) -> Vec<CaseRecap> {
    let rerun = rerun(report, &[flags, way].concat());
    let measured = report.results.iter_mut().filter(|result| !result.predicted);
    let recaps = measured.map(|result| {
        let recap = CaseRecap {
            command: "trigger".into(),
            timestamp: report.timestamp.clone(),
            skill: result.skill.clone(),
            id: result.test_id.clone(),
            prompt: result.prompt.clone(),
            file: result.file.clone(),
            line: result.line,
            runtime: result.runtime.clone(),
            model: result.model.name.clone(),
            verdict: result.verdict.name().into(),
            passed: result.passed,
            outcome: figures::outcome(result),
            cause: result.miss.map(|miss| cause(miss).into()),
            help: advice::for_failure(result),
            rerun: (!result.passed).then(|| rerun.clone()),
            trials: std::mem::take(&mut result.recaps),
            ..CaseRecap::default()
        };
        result.show = result.trace_path.is_some().then(|| command(recap.name(), way));
        recap
    });
    recaps.collect()
}

/// With the flags that chose the skills and the runtime.
fn rerun(report: &TriggerReport, flags: &[String]) -> String {
    let mut words = vec!["trigger"];
    words.extend(report.arguments.iter().chain(flags).map(String::as_str));
    words.extend(["--runtime", &report.runtime].iter().filter(|_| report.runtime != "claude"));
    words.push("--failed");
    super::next_steps::step(words, "").command
}

fn cause(miss: Miss) -> &'static str {
    match miss {
        Miss::NotListed => "the agent did not offer the skill to its model",
        Miss::LoadFailed => "the skill was chosen, and did not load",
        Miss::Rival => "another skill took the prompt",
        Miss::Asked => "the agent asked the user a question",
        Miss::Answered => "the model answered by itself, with no tool",
        Miss::Worked => "the model did the work without the skill",
    }
}
