//! What `skillcue flow` found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::flow::{Exchange, Redirect, Transition};
use crate::text::{InputError, SCHEMA_VERSION};

/// The report of `skillcue flow`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct FlowReport {
    pub schema_version: String,
    /// Always `flow`.
    pub kind: String,
    pub summary: Summary,
    /// In the order of the skills, their files and their cases.
    pub results: Vec<CaseResult>,
    /// One for each skill whose cases ran.
    pub coverage: Vec<SkillCoverage>,
    /// Files and cases that could not be read, and skills that could not be run.
    pub errors: Vec<InputError>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub cases: usize,
    pub passed: usize,
    pub failed: usize,
    /// Cases that were cut short by an interrupt.
    pub errored: usize,
    pub warnings: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum CaseVerdict {
    Pass,
    Fail,
    /// The run was interrupted, so the case says nothing about the skill.
    Error,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    pub name: String,
    pub skill: String,
    pub file: String,
    pub line: usize,
    pub verdict: CaseVerdict,
    /// Every visit in order, as far as the run came.
    pub path: Vec<String>,
    /// Null if the run did not come to its end.
    pub output: Value,
    pub redirected_to: Option<Redirect>,
    pub validation_failures: usize,
    /// Why the case did not pass, one reason a line; null if it did.
    pub message: Option<String>,
    /// What to do next.
    pub help: Option<String>,
    /// The end of the last call's standard error, when the run stopped short.
    pub stderr: Option<String>,
    pub divergence: Option<Divergence>,
    /// The prompt and answer that the failure is about.
    pub exchange: Option<Exchange>,
    pub unanswered: Option<Unanswered>,
    /// Canned answers that were never used, and the skill's own warnings.
    pub warnings: Vec<String>,
}

/// Where the expected and the actual path diverge.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Divergence {
    pub expected_path: Vec<String>,
    /// How many visits the two have in common at their start.
    pub shared: usize,
    /// Whether the actual path was cut short, and did not come to the skill's end.
    pub stopped: bool,
}

/// A step that the case has no answer for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Unanswered {
    pub step: String,
    pub prompt: String,
    pub schema: Value,
    /// A line for the case's `model`, with a placeholder answer made from the schema.
    pub suggestion: String,
}

/// What a skill's cases covered. Only a skill served by `skillcue::flow` can tell what they missed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkillCoverage {
    pub skill: String,
    pub steps: Vec<String>,
    pub transitions: Vec<Transition>,
    pub missed_steps: Option<Vec<String>>,
    pub missed_transitions: Option<Vec<Transition>>,
}

impl FlowReport {
    pub fn new(
        results: Vec<CaseResult>,
        coverage: Vec<SkillCoverage>,
        errors: Vec<InputError>,
    ) -> Self {
        let with = |verdict| results.iter().filter(|result| result.verdict == verdict).count();
        let summary = Summary {
            cases: results.len(),
            passed: with(CaseVerdict::Pass),
            failed: with(CaseVerdict::Fail),
            errored: with(CaseVerdict::Error),
            warnings: results.iter().map(|result| result.warnings.len()).sum(),
        };
        let (schema_version, kind) = (SCHEMA_VERSION.into(), "flow".into());
        Self { schema_version, kind, summary, results, coverage, errors }
    }

    pub fn results_of<'a>(&'a self, skill: &str) -> impl Iterator<Item = &'a CaseResult> {
        self.results.iter().filter(move |result| result.skill == skill)
    }
}

impl Divergence {
    /// The two paths row by row, each numbered from 1, from a little before they part.
    ///
    /// A path that is over where they part says so there. Its later cells are empty.
    pub fn rows<'a>(
        &'a self,
        actual: &'a [String],
    ) -> impl Iterator<Item = (usize, &'a str, &'a str)> {
        const CONTEXT: usize = 10;
        let end = self.expected_path.len().max(actual.len()).min(self.shared + CONTEXT);
        (self.shared.saturating_sub(CONTEXT)..end).map(move |index| {
            let at = |path: &'a [String], stopped: bool| match path.get(index) {
                Some(step) => step.as_str(),
                None if index > self.shared => "",
                None if stopped => "(stopped)",
                None => "(end)",
            };
            (index + 1, at(&self.expected_path, false), at(actual, self.stopped))
        })
    }
}
