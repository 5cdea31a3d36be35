//! `which --runtime`: one prompt on a real agent, with nothing expected of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::live::{Observer, UsualPlan};
use super::{RunResult, RuntimeInfo, Stop, TriggerOptions, TriggerReport, Usage, run};
use crate::error::Result;
use crate::predict::Which;
use crate::recap::TrialRecap;
use crate::skill::Roster;
use crate::suite::{Case, Suites};

/// The report of `skillcue which`.
#[derive(Serialize, JsonSchema)]
pub struct WhichReport {
    #[serde(flatten)]
    pub prediction: Which,
    /// What really happened, on each runtime and model of `--runtime`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub measured: Vec<Asked>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Why the trials ended before all had run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stop>,
    /// The paths and flags that chose the skills.
    #[serde(skip)]
    pub arguments: Vec<String>,
    /// What it would take to ask the agent.
    #[serde(skip)]
    pub live_plan: UsualPlan,
}

#[derive(Serialize, JsonSchema)]
pub struct Asked {
    pub runtime: RuntimeInfo,
    /// The skill that loaded first in the most trials; null if more loaded none.
    pub winner: Option<String>,
    /// In how many trials each skill loaded.
    pub loads: BTreeMap<String, usize>,
    /// Those that were measured, or else the last one that could not be.
    pub trials: Vec<TrialRecap>,
    /// Why no trial could be measured.
    pub error: Option<String>,
}

/// Runs each trial to its end. That decides any case, so whatever is later expected of the prompt,
/// `trigger` can reuse it.
pub fn ask(
    roster: &Roster,
    prompt: &str,
    mut options: TriggerOptions,
    observer: &dyn Observer,
) -> Result<RunResult> {
    options.live.fired = Some(Arc::new(|trace| !trace.skills_loaded().is_empty()));
    // Any skill can carry the case. One with a namesake would have that left out of the roster.
    let carrier = roster.skills.iter().min_by_key(|skill| skill.id != skill.name);
    let case = Case {
        id: "prompt".into(),
        skill: carrier.map(|skill| skill.id.clone()).unwrap_or_default(),
        prompt: prompt.into(),
        file: "the command line".into(),
        line: 1,
        ..Case::default()
    };
    run(roster, &Suites { cases: vec![case], ..Suites::default() }, &options, observer)
}

impl WhichReport {
    pub fn new(prediction: Which, roster: &Roster, arguments: Vec<String>) -> Self {
        let case = Case { prompt: prediction.prompt.clone(), ..Case::default() };
        let live_plan = UsualPlan::of(prediction.agent, roster, &[&case]);
        Self { prediction, measured: Vec::new(), usage: None, stopped: None, arguments, live_plan }
    }

    /// Takes in what [`ask`] measured.
    pub fn add(&mut self, report: TriggerReport) {
        for (runtime, result) in report.runtimes.into_iter().zip(report.results) {
            let is_measured = result.measured().is_some_and(|measured| measured.trials > 0);
            let mut trials = result.recaps;
            trials.iter_mut().for_each(|trial| trial.passed = None);
            let mut loads = BTreeMap::new();
            for skill in trials.iter().filter(|_| is_measured).flat_map(TrialRecap::loads) {
                *loads.entry(skill.to_owned()).or_default() += 1;
            }
            let error = (!is_measured).then_some(result.message);
            self.measured.push(Asked { runtime, winner: result.winner, loads, trials, error });
        }
        (self.usage, self.stopped) = (Some(report.usage), report.stopped);
    }

    pub fn is_incomplete(&self) -> bool {
        self.stopped.is_some() || self.measured.iter().any(|asked| asked.error.is_some())
    }
}
