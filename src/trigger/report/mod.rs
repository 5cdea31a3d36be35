//! The report of a trigger run. It keeps every field of Skill Lab's, with the same meaning.

mod case;
mod model;
mod rates;
mod remark;

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use case::{CaseResult, Evidence, Guess, Measured, Miss, Predicted, Verdict};
pub use model::ModelTag;
pub use rates::SkillRates;
pub use remark::Remark;

use super::live::UsualPlan;
use super::shard::ShardInfo;
use super::{Comparison, GateResult};
use crate::agent::{Agent, ListingSummary};
use crate::engine::{Stop, Usage};
use crate::predict::LookAlike;
use crate::sandbox::PreflightStatus;
use crate::suite::{PromptType, Skipped};
use crate::text::{InputError, SCHEMA_VERSION, require_version, timestamp};

pub const OFFLINE: &str = "offline";
const KIND: &str = "trigger";

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TriggerReport {
    /// The version of this report's format.
    pub schema_version: String,
    /// Always `trigger`.
    pub kind: String,
    /// Null when several skills were tested.
    pub skill_path: Option<String>,
    /// Null when several skills were tested.
    pub skill_name: Option<String>,
    /// The name of the repository's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// The time of the run, in ISO 8601 and UTC.
    pub timestamp: String,
    /// How long the run took, in milliseconds.
    pub duration_ms: u64,
    /// The runtimes' names, joined by commas.
    pub runtime: String,
    /// Always `local`, as Skill Lab names it.
    pub provider: String,
    /// What ran the cases: one for each runtime and model.
    pub runtimes: Vec<RuntimeInfo>,
    /// The agent from whose listing the predictions were made.
    pub agent: Option<Agent>,
    /// The paths and flags that chose the skills and cases, with which to run them again.
    pub arguments: Vec<String>,
    /// After an offline run, what it would take to measure the cases on the agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_plan: Option<UsualPlan>,
    /// How many `results` there are.
    pub tests_run: usize,
    /// Those with the verdict `pass`.
    pub tests_passed: usize,
    /// Those with the verdict `fail`.
    pub tests_failed: usize,
    /// Those with the verdict `inconclusive`.
    pub tests_inconclusive: usize,
    /// Those with the verdict `error`.
    pub tests_errored: usize,
    /// Whether every case has the verdict `pass`.
    pub overall_pass: bool,
    /// `tests_passed` over `tests_run`.
    pub pass_rate: f64,
    /// The same counts for each type of prompt.
    pub summary_by_type: BTreeMap<PromptType, TypeCounts>,
    /// The trials, tokens and cost of the run.
    pub usage: Usage,
    /// One for each tested skill, runtime and model.
    pub skills: Vec<SkillRates>,
    /// Each gate on each skill; empty if none was set.
    pub gates: Vec<GateResult>,
    /// What changed since `--baseline`; null without it.
    pub baseline: Option<Comparison>,
    /// How often the offline predictor agreed with the measured cases.
    pub predictor_agreement: Option<Agreement>,
    /// Why the run ended before its work did.
    pub stopped: Option<Stop>,
    /// Which part of a run this is, under `--shard`.
    pub shard: Option<ShardInfo>,
    /// How many skills were installed, competing ones included.
    pub roster_size: usize,
    /// Each tested skill's folder.
    pub skill_paths: BTreeMap<String, String>,
    /// The description of each tested skill, and of each other skill that took a prompt.
    pub descriptions: BTreeMap<String, String>,
    /// Pairs of skills that are hard to tell apart, from an offline run.
    pub look_alikes: Vec<LookAlike>,
    /// How the installed skills fit each agent's listing. Offline, only `--agent` asks for one in
    /// JSON.
    pub listings: Vec<ListingSummary>,
    /// The cases that were left out, and why.
    pub skipped: Vec<Skipped>,
    /// Skills and suites that could not be read.
    pub errors: Vec<InputError>,
    /// Problems of the suites, which fail the run only under `--strict`.
    pub warnings: Vec<String>,
    /// One for each case, runtime and model.
    pub results: Vec<CaseResult>,
    /// Whether `--strict` judges it. That is up to each command that reads it, so it is not saved.
    #[serde(skip)]
    pub strict: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RuntimeInfo {
    /// Such as `claude` or `offline`.
    pub name: String,
    /// The agent's version, where it is known.
    pub version: Option<String>,
    /// The model that the runtime reported, else the one that was asked for.
    pub model: Option<String>,
    /// Absent where no agent ran, or under `--no-preflight`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preflight: Option<PreflightStatus>,
    /// What was known before the trials, such as that the agent does not list a tested skill.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TypeCounts {
    /// The sum of the other four.
    pub total: usize,
    /// Cases that went as expected.
    pub passed: usize,
    /// Cases that did not.
    pub failed: usize,
    /// Cases that the evidence does not decide.
    pub inconclusive: usize,
    /// Cases that could not be measured.
    pub errored: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Agreement {
    /// Measured cases that were also predicted.
    pub cases: usize,
    /// Those of `cases` for which the prediction was right.
    pub agreed: usize,
    /// Those of them whose prediction was not inconclusive.
    pub sure: usize,
    /// Those of `sure` for which it was right.
    pub sure_agreed: usize,
}

impl RuntimeInfo {
    pub fn is_offline(&self) -> bool {
        self.name == OFFLINE
    }
}

impl TypeCounts {
    pub fn of<'a>(results: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        let mut counts = Self::default();
        results.into_iter().for_each(|result| counts.add(result.verdict));
        counts
    }

    pub fn add(&mut self, verdict: Verdict) {
        self.total += 1;
        *match verdict {
            Verdict::Pass => &mut self.passed,
            Verdict::Fail => &mut self.failed,
            Verdict::Inconclusive => &mut self.inconclusive,
            Verdict::Error => &mut self.errored,
        } += 1;
    }
}

impl TriggerReport {
    pub(super) fn new() -> Self {
        Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: KIND.into(),
            timestamp: timestamp(),
            provider: "local".into(),
            ..Self::default()
        }
    }

    /// For `--failed` when nothing had failed.
    pub fn of_nothing() -> Self {
        Self { overall_pass: true, ..Self::new() }
    }

    /// Takes a saved `trigger` report, or the one inside a `test` report.
    pub fn from_json(file: &Path, mut saved: serde_json::Value) -> Result<Self, InputError> {
        let help = "give a report that `skillcue trigger --format json` wrote";
        if saved["kind"] == "test" {
            saved = saved[KIND].take();
        }
        if saved["kind"] != KIND || !saved["results"].is_array() {
            return Err(InputError::new(file, "holds no trigger report", help));
        }
        require_version(file, &saved)?;
        serde_json::from_value(saved)
            .map_err(|error| InputError::new(file, format!("is a damaged report: {error}"), help))
    }

    /// Works out every count and rate from `results`.
    pub(super) fn summarise(&mut self) {
        let counts = TypeCounts::of(&self.results);
        (self.tests_run, self.tests_passed, self.tests_failed) =
            (counts.total, counts.passed, counts.failed);
        (self.tests_inconclusive, self.tests_errored) = (counts.inconclusive, counts.errored);
        self.overall_pass =
            counts.passed == counts.total && self.stopped.is_none() && self.errors.is_empty();
        self.pass_rate = counts.passed as f64 / counts.total.max(1) as f64;
        self.summary_by_type.clear();
        for result in &self.results {
            self.summary_by_type.entry(result.trigger_type).or_default().add(result.verdict);
        }
        let mut names: Vec<_> = self.runtimes.iter().map(|runtime| runtime.name.as_str()).collect();
        names.dedup();
        self.runtime = names.join(",");
        let only = self.skill_paths.first_key_value().filter(|_| self.skill_paths.len() == 1);
        (self.skill_name, self.skill_path) =
            only.map(|(name, path)| (name.clone(), path.clone())).unzip();
        self.skills = SkillRates::of_each(&self.results, self.roster_size.saturating_sub(1));
        self.predictor_agreement = agreement(&self.results);
    }

    /// The results that come from trials, whether or not those gave one.
    pub fn measured(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| !result.predicted)
    }

    /// As the results of `runtime` are labelled.
    pub fn label(&self, runtime: &RuntimeInfo) -> String {
        ModelTag::of(runtime, &self.runtimes).label(&runtime.name)
    }

    /// Whether nothing in it was measured.
    pub fn is_prediction(&self) -> bool {
        self.runtimes.iter().all(RuntimeInfo::is_offline)
    }

    pub fn has_bad_input(&self) -> bool {
        !self.errors.is_empty() || self.stopped.as_ref().is_some_and(|stop| stop.refused)
    }

    pub fn is_incomplete(&self) -> bool {
        self.stopped.is_some() || self.tests_errored > 0
    }
}

fn agreement(results: &[CaseResult]) -> Option<Agreement> {
    let mut agreement = Agreement::default();
    for result in
        results.iter().filter(|result| matches!(result.verdict, Verdict::Pass | Verdict::Fail))
    {
        let Some(guess) = result.measured().and_then(|measured| measured.prediction) else {
            continue;
        };
        let agreed = guess.fires == result.skill_triggered;
        agreement.cases += 1;
        agreement.agreed += usize::from(agreed);
        agreement.sure += usize::from(guess.sure);
        agreement.sure_agreed += usize::from(guess.sure && agreed);
    }
    (agreement.cases > 0).then_some(agreement)
}
