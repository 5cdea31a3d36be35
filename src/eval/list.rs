//! `eval --list`: every case that was found, and all that is wrong with them.

use schemars::JsonSchema;
use serde::Serialize;

use super::Suites;
use super::case::{Assertion, Case, Load};
use crate::suite::Skipped;
use crate::text::{InputError, SCHEMA_VERSION, show_path};

/// The outcome cases that were found.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct OutcomeList {
    pub schema_version: &'static str,
    /// Always `cases`.
    pub kind: &'static str,
    pub cases: Vec<ListedOutcome>,
    /// The suites that were not read.
    pub skipped: Vec<Skipped>,
    /// Unreadable files, missing inputs and bad patterns.
    pub errors: Vec<InputError>,
    pub warnings: Vec<String>,
    /// Those suites and the cases that cannot be run, each with what to do about it.
    #[serde(skip)]
    pub left_out: Vec<Skipped>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedOutcome {
    /// `PLUGIN:*` stands for all the skills of a plugin.
    pub skill: String,
    pub id: String,
    pub file: String,
    pub line: usize,
    pub prompt: String,
    pub load: Load,
    /// Where the input files land in the agent's folder.
    pub inputs: Vec<String>,
    /// With none, the case is judged by its `expected_output`.
    pub assertions: Vec<ListedAssertion>,
    /// Why the case cannot be run.
    pub not_run: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ListedAssertion {
    pub text: String,
    /// Whether the suite leaves it to a model.
    pub judged: bool,
    /// False for what is outside the score, such as a check that the skill loaded.
    pub scored: bool,
    /// Why it cannot be checked.
    pub unchecked: Option<String>,
}

impl OutcomeList {
    pub fn of(suites: &Suites) -> Self {
        let assertion = |assertion: &Assertion| ListedAssertion {
            text: assertion.text.clone(),
            judged: assertion.is_judged,
            scored: assertion.is_scored && assertion.unchecked().is_none(),
            unchecked: assertion.unchecked().map(str::to_owned),
        };
        let listed = |case: &Case| ListedOutcome {
            skill: case.skill.clone(),
            id: case.id.clone(),
            file: show_path(&case.file),
            line: case.line,
            prompt: case.prompt.clone(),
            load: case.load,
            inputs: case.inputs.iter().map(|input| input.to.clone()).collect(),
            assertions: case.listed_assertions().iter().map(assertion).collect(),
            not_run: case.obstacle.as_ref().map(|obstacle| obstacle.reason.clone()),
        };
        Self {
            schema_version: SCHEMA_VERSION,
            kind: "cases",
            cases: suites.cases.iter().map(listed).collect(),
            skipped: suites.skipped.clone(),
            left_out: suites.all_skipped(),
            errors: suites.errors.clone(),
            warnings: suites.warnings.iter().map(InputError::to_string).collect(),
        }
    }
}
