//! The result of `eval`.

use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::case::Load;
use crate::engine::{Stop, Usage, WriterUsage};
use crate::recap::TrialRecap;
use crate::sandbox::PreflightStatus;
use crate::stats::{Lift, Looks};
use crate::suite::Skipped;
use crate::text::InputError;
use crate::trigger::ShardInfo;

/// Whether skills make an agent's work better. Scores are from 0 to 1.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct EvalReport {
    /// The version of this report's format.
    pub schema_version: String,
    /// Always `eval`.
    pub kind: String,
    /// The name of the repository's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// Each tested skill's folder.
    #[serde(default)]
    pub skill_paths: BTreeMap<String, String>,
    /// The time of the run, in ISO 8601 and UTC.
    pub timestamp: String,
    /// How long the run took, in milliseconds.
    pub duration_ms: u64,
    /// What ran the cases: one for each runtime and model.
    pub runtimes: Vec<EvalRuntime>,
    /// What `--against` named. With null, the baseline is the same agent without the skill.
    pub against: Option<String>,
    /// How many runs each case was to get with the skill, and again for the baseline.
    pub runs: Looks,
    /// The limits that were asked for.
    pub gates: Gates,
    /// One for each skill, runtime and model.
    pub skills: Vec<SkillOutcome>,
    /// One for each case, runtime and model.
    pub results: Vec<CaseOutcome>,
    /// The cases that were left out, and why.
    pub skipped: Vec<Skipped>,
    /// Skills, suites and input files that could not be read.
    pub errors: Vec<InputError>,
    /// Cases that may not test what they seem to.
    pub warnings: Vec<InputError>,
    /// The agent's runs.
    pub usage: Usage,
    /// Null if no assertion needed one.
    pub judge: Option<WriterUsage>,
    /// Why the run was cut short.
    pub stopped: Option<Stop>,
    /// Set on one part of a run, which has no verdict until `skillcue report` joins the parts.
    pub shard: Option<ShardInfo>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EvalRuntime {
    /// Such as `claude`.
    pub name: String,
    /// The agent's version, where it is known.
    pub version: Option<String>,
    /// The model, where it is known.
    pub model: Option<String>,
    /// Null if it was skipped.
    pub preflight: Option<PreflightStatus>,
    /// False under `--no-sandbox`.
    pub confined: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Gates {
    /// The value of `--min-score`; null without it.
    pub min_score: Option<f64>,
    /// The value of `--min-lift`; null without it.
    pub min_lift: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The whole interval is above zero.
    Helps,
    /// The whole interval is below zero.
    Hurts,
    /// The whole interval is within ten points of zero.
    NoDifference,
    Inconclusive,
    /// Some case has no score with the skill, or none for the baseline, so the figures may not be those of the suite.
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkillOutcome {
    /// The skill's name.
    pub name: String,
    /// The runtime's name, such as `claude`.
    pub runtime: String,
    /// The model, where it is known.
    pub model: Option<String>,
    /// Whether the skill helps, by the interval of its lift.
    pub verdict: Verdict,
    /// The mean over the cases that have a score both with the skill and for any baseline.
    pub with: Option<f64>,
    /// The baseline's mean over the same cases as `with`; null if there is none.
    pub baseline: Option<f64>,
    /// Its interval covers the noise between runs of these cases, and says nothing of other cases.
    pub lift: Option<Lift>,
    /// How many cases the skill has.
    pub cases: usize,
    /// How many of them the figures are made from.
    pub cases_scored: usize,
    /// The runs that each case was given with the skill, and again for the baseline.
    pub runs: usize,
    /// How many trials with the skill were scored.
    pub runs_scored: usize,
    /// In how many of `runs_scored` the skill loaded.
    pub loaded: usize,
    /// The mean of a scored run.
    pub cost_with: Option<Cost>,
    /// As `cost_with`, for the baseline.
    pub cost_baseline: Option<Cost>,
    /// The flags whose limit it falls below: `min-score`, `min-lift`.
    pub failed_gates: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Cost {
    /// Input and output together.
    pub tokens: f64,
    /// How long the agent worked.
    pub seconds: f64,
    /// Replies of the model.
    pub turns: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseOutcome {
    /// The skill's name.
    pub skill: String,
    /// The case's id in its suite.
    pub id: String,
    /// The case's name, if its suite gives one.
    pub name: Option<String>,
    /// The runtime's name, such as `claude`.
    pub runtime: String,
    /// The model, where it is known.
    pub model: Option<String>,
    /// The suite.
    pub file: String,
    /// The line in `file`, from 1.
    pub line: usize,
    /// What the user would type.
    pub prompt: String,
    /// Whether the skill was loaded for the agent, or left for it to choose.
    pub load: Load,
    /// The runs that it was to get with the skill, and again for the baseline.
    pub planned_runs: usize,
    /// What must hold of each trial.
    pub assertions: Vec<AssertionOutcome>,
    /// The trials with the skill, and their score.
    pub with: Arm,
    /// Null under `--against none`.
    pub baseline: Option<Arm>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AssertionOutcome {
    /// What must hold, in words.
    pub text: String,
    /// Whether a model decides it.
    pub judged: bool,
    /// How much it counts in the score, beside the case's other assertions.
    pub weight: f64,
    /// False for a check that the skill loaded, and the like.
    pub scored: bool,
    /// Why some run could not be checked. It is then outside the score of every run of the case.
    pub unchecked: Option<String>,
    /// Null for one that tells the skill from the baseline, or that is outside the score.
    pub weakness: Option<Weakness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Weakness {
    PassesInBoth,
    FailsInBoth,
    /// It passes in some runs and fails in others that were given the same.
    Flips,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Arm {
    /// The mean of the scored runs; null with none.
    pub score: Option<f64>,
    /// How many runs were scored.
    pub runs: usize,
    /// How many could not be run or graded.
    pub errors: usize,
    /// How many stopped to ask a question, and are not scored.
    pub asked: usize,
    /// In how many of the scored runs the skill loaded.
    pub loaded: usize,
    /// The runs that were made. There are fewer than `planned_runs` if the command was stopped.
    pub details: Vec<RunOutcome>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct RunOutcome {
    /// How the trial ended.
    pub status: Status,
    /// Why it has no score.
    pub error: Option<String>,
    /// From 0 to 1; null if it could not be scored.
    pub score: Option<f64>,
    /// Whether the skill loaded.
    pub loaded: bool,
    /// The agent's final answer.
    pub answer: String,
    /// The shell commands that it ran, in order.
    pub commands: Vec<String>,
    /// How many commands are past the limit of that list.
    #[serde(default)]
    pub more_commands: usize,
    /// What the agent created, changed or removed.
    pub files: Vec<MadeFile>,
    /// How many files are past the limit of that list.
    #[serde(default)]
    pub more_files: usize,
    /// One for each of the case's assertions, if it was scored.
    pub grades: Vec<Grade>,
    /// What the trial took.
    pub cost: Cost,
    /// How many tool calls it made.
    pub tool_calls: usize,
    /// The file that holds all that the agent printed.
    pub trace: Option<String>,
    /// For `skillcue show`.
    #[serde(skip)]
    pub recap: TrialRecap,
    /// For `--workspace`.
    #[serde(skip)]
    pub whole: WholeRun,
    /// Its only error is that the command was stopped before the judge came to it.
    #[serde(skip)]
    pub awaits_judge: bool,
}

/// What a report has only the start of.
#[derive(Clone, Debug, Default)]
pub struct WholeRun {
    pub answer: String,
    /// Each file's path, and where its content is among the run's kept bytes.
    pub files: Vec<(String, Range<usize>)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Scored,
    Asked,
    #[default]
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MadeFile {
    /// From the agent's folder.
    pub path: String,
    /// Null for one that was removed, or is a link.
    pub bytes: Option<u64>,
    /// The start of its text.
    pub text: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Grade {
    /// 1 or 0, or the share of an assertion's parts that hold. Null if it could not be checked.
    pub score: Option<f64>,
    /// What was found, the judge's quotation, or why it could not be checked.
    pub evidence: String,
    /// The judge's own words.
    pub reason: Option<String>,
}

impl Grade {
    pub fn of(is_passed: bool, evidence: impl Into<String>) -> Self {
        Self {
            score: Some(f64::from(u8::from(is_passed))),
            evidence: evidence.into(),
            reason: None,
        }
    }

    pub fn unchecked(why: String) -> Self {
        Self { score: None, evidence: why, reason: None }
    }

    pub fn passed(&self) -> bool {
        self.score == Some(1.0)
    }
}

impl AssertionOutcome {
    pub fn counts(&self) -> bool {
        self.scored && self.unchecked.is_none()
    }
}

impl Arm {
    pub fn scored(&self) -> impl Iterator<Item = &RunOutcome> {
        self.details.iter().filter(|run| run.status == Status::Scored)
    }

    /// In how many scored runs the assertion at this position passed.
    pub fn passes(&self, assertion: usize) -> usize {
        self.scored().filter(|run| run.grades.get(assertion).is_some_and(Grade::passed)).count()
    }
}

impl CaseOutcome {
    pub fn arms(&self) -> impl Iterator<Item = &Arm> {
        [&self.with].into_iter().chain(&self.baseline)
    }

    pub fn is_of(&self, skill: &SkillOutcome) -> bool {
        (&self.skill, &self.runtime, &self.model) == (&skill.name, &skill.runtime, &skill.model)
    }
}

impl EvalReport {
    pub fn results_of<'a>(
        &'a self,
        skill: &'a SkillOutcome,
    ) -> impl Iterator<Item = &'a CaseOutcome> {
        self.results.iter().filter(|result| result.is_of(skill))
    }
}
