//! A flow case. These types also give the case file's JSON Schema, so their comments are for users.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema};
use serde_json::Value;

use crate::flow::Redirect;
use crate::flow::mock::Canned;

/// The JSON Schema of `tests/flows.yaml`.
pub fn schema() -> Schema {
    schemars::schema_for!(CaseFile)
}

/// Cases for `skillcue flow`.
#[derive(Debug, Default, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("title" = "skillcue flow cases"), transform = with_version)]
pub(super) struct CaseFile {
    /// Each case is one run of the skill.
    pub cases: Vec<Case>,
}

fn with_version(schema: &mut Schema) {
    if let Some(properties) = schema.get_mut("properties") {
        properties["version"] =
            serde_json::json!({"description": "The format's version.", "const": 1});
    }
}

#[derive(Debug, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Case {
    /// What the case shows.
    pub name: String,
    #[serde(skip)]
    pub line: usize,
    /// The skill's params, or with `subskill` the sub-skill's.
    pub params: Option<Value>,
    /// The agent to act as, such as claude-code.
    pub host: Option<String>,
    /// Tools that the agent reports.
    #[serde(default)]
    pub tools: Vec<String>,
    /// Whether the agent is a subagent.
    #[serde(default)]
    pub subagent: bool,
    /// Skips the dispatcher, and starts in this sub-skill.
    pub subskill: Option<String>,
    /// The answers, by step.
    #[schemars(with = "Option<BTreeMap<String, Canned>>")]
    pub model: Vec<(String, Canned)>,
    /// What must be true of the run.
    pub expect: Expect,
}

/// What must be true of the run.
#[derive(Debug, Default, PartialEq, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("minProperties" = 1))]
pub(super) struct Expect {
    /// Every visit, in order. A retry is not another visit.
    pub path: Option<Vec<String>>,
    /// The whole final output.
    pub output: Option<Value>,
    /// How many answers are refused.
    pub validation_failures: Option<usize>,
    /// By step, text that one of its prompts holds.
    #[schemars(with = "Option<BTreeMap<String, String>>", transform = allow_lists)]
    pub prompt_contains: Vec<(String, String)>,
    /// Text that the preamble holds, such as the name of the host's tool.
    pub preamble_contains: Option<String>,
    /// The sub-skill or topic that the dispatcher chooses; null for none.
    pub redirected_to: Option<Option<Redirect>>,
    /// The run must fail, with this text in its error.
    pub error_contains: Option<String>,
}

fn allow_lists(schema: &mut Schema) {
    let texts = serde_json::json!({"type": ["string", "array"], "items": {"type": "string"}});
    schema.insert("additionalProperties".into(), texts);
}
