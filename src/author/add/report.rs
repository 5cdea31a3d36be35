//! What `add` did.

use schemars::JsonSchema;
use serde::Serialize;

use crate::author::generate::Rejected;
use crate::suite::Case;
use crate::text::{SCHEMA_VERSION, show_path};

/// The report of `skillcue add`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AddReport {
    pub schema_version: &'static str,
    /// Always `add`.
    pub kind: &'static str,
    pub skill: String,
    pub added: Vec<AddedCase>,
    /// Duplicates and contradictions.
    pub refused: Vec<Rejected>,
    /// Such as a suite that git ignores.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AddedCase {
    pub id: String,
    /// The suite, and the line in it.
    pub file: String,
    pub line: usize,
    pub prompt: String,
    pub expected_trigger: bool,
    /// The other skill that should fire instead.
    pub route_to: Option<String>,
}

impl AddReport {
    pub(super) fn new(skill: &str) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            kind: "add",
            skill: skill.into(),
            added: Vec::new(),
            refused: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl AddedCase {
    pub(super) fn of(case: &Case) -> Self {
        let Case { id, file, line, prompt, should_trigger, route_to, .. } = case.clone();
        Self {
            id,
            file: show_path(&file),
            line,
            prompt,
            expected_trigger: should_trigger,
            route_to,
        }
    }
}
