//! What `generate` did.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::author::WriterUsage;
use crate::suite::PromptType;
use crate::text::SCHEMA_VERSION;

/// What was written for one skill.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GenerateReport {
    pub schema_version: String,
    /// Always `generate`.
    pub kind: String,
    pub skill: String,
    /// The skill's folder, for the command to run next.
    #[serde(skip)]
    pub skill_dir: String,
    /// The suite. It was written unless `cases` is empty.
    pub file: String,
    /// The cases were added to a suite that was there.
    pub appended: bool,
    /// The skill's suites in other files. They are unchanged, and still run.
    pub other_suites: Vec<String>,
    pub cases: Vec<NewCase>,
    /// The model's prompts that were not kept.
    pub rejected: Vec<Rejected>,
    /// How many fewer cases were written than were asked for.
    pub missing: usize,
    /// Why the model could not be asked for the missing ones, if that is the reason.
    pub error: Option<String>,
    /// Null if the skill now has enough prompts of both kinds for a run with a gate.
    #[serde(default)]
    pub gate_needs: Option<GateNeeds>,
    /// Null for a scaffold.
    pub writer: Option<WriterUsage>,
}

/// What the guard on a gated run asks for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct GateNeeds {
    /// How many prompts that should fire are needed, and how many that should not.
    pub min_prompts: usize,
    /// The `--count` that writes so many at once.
    pub count: usize,
    /// The `--count` that makes up the rest, with `--append`.
    pub count_to_append: usize,
}

/// The report of `skillcue generate`: that of its one skill, or of each of several.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Generated {
    One(Box<GenerateReport>),
    Several {
        schema_version: &'static str,
        /// Always `generate`.
        kind: &'static str,
        skills: Vec<GenerateReport>,
        /// The sum over all skills; null for a scaffold.
        writer: Option<WriterUsage>,
    },
}

impl Generated {
    pub fn several(skills: Vec<GenerateReport>, writer: Option<WriterUsage>) -> Self {
        Self::Several { schema_version: SCHEMA_VERSION, kind: "generate", skills, writer }
    }
}

impl GenerateReport {
    pub(super) fn new(skill: &str, skill_dir: String, file: String) -> Self {
        Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "generate".into(),
            skill: skill.into(),
            skill_dir,
            file,
            appended: false,
            other_suites: Vec::new(),
            cases: Vec::new(),
            rejected: Vec::new(),
            missing: 0,
            error: None,
            gate_needs: None,
            writer: None,
        }
    }
}

/// A case that was added to the suite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct NewCase {
    pub id: String,
    #[serde(rename = "type")]
    pub prompt_type: PromptType,
    pub prompt: String,
    /// The other skill that should fire instead.
    pub route_to: Option<String>,
    /// The only runtime that it runs on: an explicit case is spelled for one agent.
    #[serde(default)]
    pub runtime: Option<String>,
}

impl NewCase {
    /// Its id comes last, once it is known which cases stay.
    pub(super) fn new(prompt_type: PromptType, prompt: impl Into<String>) -> Self {
        Self {
            id: String::new(),
            prompt_type,
            prompt: prompt.into(),
            route_to: None,
            runtime: None,
        }
    }
}

/// A prompt that would have made a poor test.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Rejected {
    pub prompt: String,
    pub reason: String,
}
