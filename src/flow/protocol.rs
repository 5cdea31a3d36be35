//! The `start`/`advance` protocol: what a skill says, in process and as JSON.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::error::Fault;
use super::store::Record;

/// Set for a child by `skillcue flow`. A skill served by this crate then adds its [`Graph`] to its
/// first reply, where an agent would have no use for it. Other skills ignore it.
pub const HARNESS_VARIABLE: &str = "SKILLCUE_FLOW";

/// A skill as the harness sees it, in this process or in another.
pub(super) trait Machine {
    fn start(&mut self) -> Result<Turn, Fault>;

    /// Submits an answer to the step that was last asked.
    fn advance(&mut self, step: &str, answer: &Value) -> Result<Acceptance, Fault>;
}

/// What a skill makes of an answer.
pub(super) enum Acceptance {
    Accepted(Box<Record>, Box<Turn>),
    Invalid(String),
}

/// How a skill goes on after its start or an accepted answer.
pub(super) struct Turn {
    /// The steps without a prompt that it passed on the way.
    pub passed: Vec<Record>,
    pub warnings: Vec<String>,
    pub stop: Stop,
}

pub(super) enum Stop {
    Ask(Question),
    Done { output: Value, topic: Option<String> },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Question {
    pub step: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preamble: Option<String>,
    pub prompt: String,
    #[serde(default)]
    pub schema: Option<Arc<Value>>,
}

/// The one line of JSON that a call prints.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reply {
    #[serde(flatten)]
    pub body: Body,
    /// Kept as JSON, so that it returns in `--history` just as it came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub completed: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto_advanced: Option<Vec<Value>>,
    /// This and the graph are our additions, named so that no other skill's fields pass for them.
    #[serde(default, rename = "skillcueWarnings", skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, rename = "skillcueGraph", skip_serializing_if = "Option::is_none")]
    pub graph: Option<Graph>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(super) enum Body {
    Prompt(Question),
    Done {
        #[serde(default)]
        done: bool,
        #[serde(default)]
        final_output: Value,
    },
    Error {
        #[serde(default)]
        error: String,
        #[serde(default)]
        step: String,
        message: String,
        #[serde(default)]
        retry: bool,
    },
    /// skill-kit lets a redirect through only when its target does not exist.
    Redirect {
        #[serde(default)]
        redirect: String,
    },
}

impl From<Body> for Reply {
    fn from(body: Body) -> Self {
        Self { body, completed: None, auto_advanced: None, warnings: Vec::new(), graph: None }
    }
}

/// Every step of a skill, and every transition that it declares.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Graph {
    pub steps: Vec<String>,
    pub transitions: Vec<Transition>,
}

/// A move from a step to what follows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Transition {
    /// A step.
    pub from: String,
    /// A step, `topic:NAME` or `(end)`.
    pub to: String,
}

impl Transition {
    pub(super) const END: &str = "(end)";

    pub(super) fn new(from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { from: from.into(), to: to.into() }
    }
}

impl std::fmt::Display for Transition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} → {}", self.from, self.to)
    }
}

/// A step's name as a run shows it: `doctor/diagnose` inside the sub-skill `doctor`.
pub(super) fn qualified(subskill: Option<&str>, step: &str) -> String {
    subskill.map_or_else(|| step.to_owned(), |subskill| format!("{subskill}/{step}"))
}

/// The sub-skill that a [`qualified`] name lies in.
pub(super) fn subskill_of(step: &str) -> Option<&str> {
    step.split_once('/').map(|(subskill, _)| subskill)
}
