//! The result of one case on one runtime.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ModelTag, Remark};
use crate::predict::Explanation;
use crate::recap::TrialRecap;
use crate::stats::{Rate, Score};
use crate::suite::{Case, PromptType};
use crate::text::show_path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Fail,
    /// The trials disagree, or offline the words do not decide.
    Inconclusive,
    /// No trial could be measured.
    Error,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Inconclusive => "inconclusive",
            Self::Error => "error",
        }
    }
}

impl From<Option<bool>> for Verdict {
    fn from(passes: Option<bool>) -> Self {
        passes.map_or(Self::Inconclusive, |passes| if passes { Self::Pass } else { Self::Fail })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Miss {
    /// The agent did not offer the skill to its model.
    NotListed,
    /// The skill was chosen, and did not load.
    LoadFailed,
    /// Another skill, a command or a built-in took the prompt.
    Rival,
    /// The agent asked the user a question.
    Asked,
    /// It answered by itself, with no tool.
    Answered,
    /// It set to work with its tools, and without the skill.
    Worked,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    /// The case's id in its suite.
    pub test_id: String,
    /// The case's name, or else its id.
    pub test_name: String,
    /// The skill's name.
    pub skill: String,
    /// What the user would type.
    pub prompt: String,
    /// The type of its prompt.
    pub trigger_type: PromptType,
    /// The runtime's name, such as `claude`.
    pub runtime: String,
    #[serde(flatten)]
    pub model: ModelTag,
    /// True if words were compared offline, and nothing was measured.
    pub predicted: bool,
    /// Whether it went as expected. `error` means that there is no result.
    pub verdict: Verdict,
    /// True for the verdict `pass` only.
    pub passed: bool,
    /// Whether the skill should fire.
    pub expected_trigger: bool,
    /// Whether the skill fired in most measured trials, or is predicted to.
    pub skill_triggered: bool,
    /// The skill that took the prompt.
    pub winner: Option<String>,
    /// Present, and true, if that is one of the agent's own skills.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub winner_is_builtin: bool,
    /// The other skill that should have fired instead.
    pub route_to: Option<String>,
    /// The result, in words.
    pub message: String,
    /// `report/` adds these to `message`, which until then holds only an error's own words.
    #[serde(skip)]
    pub remarks: Vec<Remark>,
    /// Of the trial at `trace_path`.
    pub events_count: usize,
    /// A trial that shows the verdict.
    pub trace_path: Option<String>,
    /// The command that prints its transcript.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub show: Option<String>,
    /// A new run's trials, until they are kept for that command.
    #[serde(skip)]
    pub recaps: Vec<TrialRecap>,
    /// Of the trial at `trace_path`; 0 where skillcue stopped the agent.
    pub exit_code: Option<i32>,
    /// The suite, and the line in it.
    pub file: String,
    /// The line in `file`, from 1.
    pub line: usize,
    /// For a miss: why the model did not see the skill's whole description.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing_note: Option<String>,
    /// Why a skill that should have fired did not, in most trials. Only for a measured `fail`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub miss: Option<Miss>,
    /// For a miss: a file that the prompt mentions, that the agent looked for, and that no fixture has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing_file: Option<String>,
    /// The agent gave its model the names of skills and no descriptions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub names_only: bool,
    /// It is a case for `eval`, and only whether the skill fires was tested.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub assertions_unchecked: bool,
    #[serde(flatten)]
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Evidence {
    Measured(Measured),
    Predicted(Predicted),
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Measured {
    /// The trials that were measured.
    pub trials: usize,
    /// The measured trials in which the skill fired.
    pub fired: usize,
    /// Attempts that could not be measured. They count in no rate.
    pub errors: usize,
    /// The measured trials that went the expected way.
    pub trials_passed: usize,
    /// The measured trials that came from the store.
    pub trials_cached: usize,
    /// How often this prompt fires the skill, corrected for stopping early.
    pub rate: Option<Rate>,
    /// The skills that the trial at `trace_path` loaded, in order.
    pub loaded: Vec<String>,
    /// That trial's tool calls, in order. After 20, a last entry says how many more there were.
    pub steps: Vec<String>,
    /// What the offline predictor expected.
    pub prediction: Option<Guess>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Guess {
    /// Whether the words point to the skill.
    pub fires: bool,
    /// False if they were inconclusive.
    pub sure: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Predicted {
    /// That the skill fires.
    pub probability: f64,
    /// Among the installed skills, from 1. Ties take the worse rank.
    pub rank: usize,
    /// The case has `fired_when` or run checks, which only a live run can judge.
    #[serde(default)]
    pub needs_live_run: bool,
    /// The words that decided it. Not every case has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Box<Explanation>>,
}

impl Measured {
    pub fn score(&self) -> Score {
        Score { right: self.trials_passed, wrong: self.trials.saturating_sub(self.trials_passed) }
    }
}

impl CaseResult {
    /// A result that says nothing yet of firing, winners and traces.
    pub(in crate::trigger) fn new(
        case: &Case,
        runtime: &str,
        verdict: Verdict,
        evidence: Evidence,
    ) -> Self {
        Self {
            test_id: case.id.clone(),
            test_name: case.name.clone(),
            skill: case.skill.clone(),
            prompt: case.prompt.clone(),
            trigger_type: case.prompt_type,
            runtime: runtime.into(),
            model: ModelTag::default(),
            predicted: matches!(evidence, Evidence::Predicted(_)),
            verdict,
            passed: verdict == Verdict::Pass,
            expected_trigger: case.should_trigger,
            skill_triggered: false,
            winner: None,
            route_to: case.route_to.clone(),
            message: String::new(),
            remarks: Vec::new(),
            events_count: 0,
            trace_path: None,
            show: None,
            recaps: Vec::new(),
            exit_code: None,
            file: show_path(&case.file),
            line: case.line,
            listing_note: None,
            miss: None,
            names_only: false,
            missing_file: None,
            winner_is_builtin: false,
            assertions_unchecked: case.is_outcome_test,
            evidence,
        }
    }

    /// Its runtime, with the model where several are compared.
    pub fn label(&self) -> String {
        self.model.label(&self.runtime)
    }

    pub fn measured(&self) -> Option<&Measured> {
        match &self.evidence {
            Evidence::Measured(measured) => Some(measured),
            Evidence::Predicted(_) => None,
        }
    }

    pub fn prediction(&self) -> Option<&Predicted> {
        match &self.evidence {
            Evidence::Predicted(predicted) => Some(predicted),
            Evidence::Measured(_) => None,
        }
    }

    pub fn explanation(&self) -> Option<&Explanation> {
        self.prediction()?.explanation.as_deref()
    }

    /// How often the skill fires on this prompt: 0 or 1 for a prediction, `None` for an error.
    pub fn firing_rate(&self) -> Option<f64> {
        self.measured()
            .map_or(Some(self.skill_triggered.into()), |measured| Some(measured.rate?.value))
    }

    /// The skill that took the prompt, unless that is the one under test.
    pub fn rival(&self) -> Option<&str> {
        self.winner.as_deref().filter(|winner| *winner != self.skill)
    }
}
