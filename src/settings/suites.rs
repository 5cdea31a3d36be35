//! The `[[suites]]` tables.

use schemars::JsonSchema;
use serde::Deserialize;

/// Says which skill a suite is for and how to read it, where the file does not.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SuiteSettings {
    /// A file, a folder or a glob, relative to this file. The last table that matches a file counts.
    pub path: String,
    /// The skill that its cases are for.
    pub skill: Option<String>,
    /// The key or column that holds the prompt. `input.text` reaches into a map.
    #[serde(alias = "prompt-key")]
    pub prompt_key: Option<String>,
    /// The key or column that says whether the skill should fire, or which skill should.
    #[serde(alias = "label-key")]
    pub label_key: Option<String>,
    /// The label of every case that has none of its own: `trigger` or `no_trigger`.
    pub label: Option<DefaultLabel>,
}

/// `trigger` or `no_trigger`, or `true` or `false`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a label must be \"trigger\" or \"no_trigger\"")]
pub enum DefaultLabel {
    Flag(bool),
    Word(String),
}
