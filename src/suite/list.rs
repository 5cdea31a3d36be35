//! `trigger --list`: every case that was found, and all that was left out.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Case, PassedOver, PromptType, Skipped, Suites};
use crate::skill::Roster;
use crate::text::{InputError, SCHEMA_VERSION, show_path};

/// The cases that a run would have.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CaseList {
    pub schema_version: &'static str,
    /// Always `cases`.
    pub kind: &'static str,
    pub cases: Vec<ListedCase>,
    pub skipped: Vec<Skipped>,
    /// Files among the suites that were taken for saved results, templates or examples.
    pub passed_over: Vec<PassedOver>,
    /// Skills and suites that could not be read.
    pub errors: Vec<InputError>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedCase {
    pub skill: String,
    pub id: String,
    /// The suite, and the line in it.
    pub file: String,
    pub line: usize,
    pub prompt: String,
    pub expected_trigger: bool,
}

impl CaseList {
    /// Of the cases of these `types`, or of all when there are none.
    pub fn of(roster: &Roster, suites: &Suites, types: &[PromptType]) -> Self {
        let listed = |case: &Case| ListedCase {
            skill: case.skill.clone(),
            id: case.id.clone(),
            file: show_path(&case.file),
            line: case.line,
            prompt: case.prompt.clone(),
            expected_trigger: case.should_trigger,
        };
        Self {
            schema_version: SCHEMA_VERSION,
            kind: "cases",
            cases: suites.of_types(types).map(listed).collect(),
            skipped: suites.skipped.clone(),
            passed_over: suites.passed_over.clone(),
            errors: roster.errors.iter().chain(&suites.errors).cloned().collect(),
            warnings: suites.notices.clone(),
        }
    }
}
