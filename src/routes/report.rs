//! The result of testing a route table.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finding, Match, RouteVerdict, Row, Scoring};
use crate::text::InputError;

pub const KIND: &str = "routes";

/// The result of `skillcue routes`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub schema_version: String,
    pub kind: String,
    pub mode: Mode,
    pub timestamp: String,
    /// The folder that holds the skills and agents.
    pub root: String,
    /// The route table's file.
    pub table: String,
    /// How many routes it has.
    pub routes: usize,
    #[serde(flatten)]
    pub scoring: Scoring,
    pub summary: Summary,
    /// What is wrong with the table, whatever the prompts.
    pub findings: Vec<Finding>,
    /// The skills and agents that were tested.
    pub skills: Vec<TargetResult>,
    pub results: Vec<PromptResult>,
    /// The words by which routes take prompts that are not theirs, the worst first.
    pub culprits: Vec<Culprit>,
    /// All skills and agents, tested or not.
    pub coverage: Vec<Coverage>,
    /// Changes that, made together, break no prompt. Null where the mode makes none.
    pub proposals: Option<Vec<Proposal>>,
    /// What the proposals were tried on. Absent where the mode makes none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_against: Option<HeldAgainst>,
    /// What a person could do about the misroutes and missing routes that the proposals leave.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remedies: Vec<Remedy>,
    pub advice: Vec<Advice>,
    /// What `--fix` did. Once it is applied, all else but `proposals` is about the new table.
    pub fix: Option<Repair>,
    /// For `routes NAME`, the rows that `--batch` would give.
    pub rows: Vec<Row>,
    /// Files that could not be read. The rest was still tested.
    pub errors: Vec<InputError>,
}

impl Report {
    /// Whether any prompt is MISROUTE, CONFLICT or UNREACHABLE.
    pub fn failed(&self) -> bool {
        self.summary.passed < self.summary.total
    }

    /// Whether there is anything that fails only a strict run.
    pub fn has_warnings(&self) -> bool {
        self.summary.weak > 0 || !self.findings.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Quick,
    Full,
    Single,
    Batch,
}

/// Prompts by verdict.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total: usize,
    /// PASS and WEAK together.
    pub passed: usize,
    pub pass: usize,
    pub weak: usize,
    pub misroute: usize,
    pub conflict: usize,
    pub unreachable: usize,
    /// Those that were derived from a skill's own file, and not taken from a suite.
    pub derived: usize,
    /// Suite cases beyond the mode's number of prompts. They are not part of `total`.
    pub cases_left_out: usize,
}

impl Summary {
    /// Takes back the counting of one prompt.
    pub fn leave_out(&mut self, result: &PromptResult) {
        *match result.verdict {
            RouteVerdict::Pass => &mut self.pass,
            RouteVerdict::Weak => &mut self.weak,
            RouteVerdict::Misroute => &mut self.misroute,
            RouteVerdict::Conflict => &mut self.conflict,
            RouteVerdict::Unreachable => &mut self.unreachable,
        } -= 1;
        self.total -= 1;
        self.derived -= usize::from(result.derived);
        self.passed = self.pass + self.weak;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TargetKind {
    Skill,
    Agent,
}

/// One skill or agent.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TargetResult {
    pub name: String,
    pub kind: TargetKind,
    pub path: String,
    pub category: String,
    /// Whether any route leads to it.
    pub registered: bool,
    /// Whether the `protect` setting keeps proposals from it.
    pub protected: bool,
    /// The worst of its prompts' verdicts. A derived prompt that no route takes counts as WEAK,
    /// unless no route takes any.
    pub verdict: RouteVerdict,
    /// The share of its prompts that pass, to three decimals.
    pub accuracy: f64,
    /// What a proposal would add for it. Where the mode makes no proposals, these are untried.
    pub suggested_keywords: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum PromptKind {
    /// Should reach the skill.
    Normal,
    /// Could go to the skill or to a similar one.
    Boundary,
    /// Should reach a skill that has no route.
    Unregistered,
}

/// Where a prompt comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Suite,
    Example,
    Trigger,
    Description,
    Keyword,
    /// For a skill whose file offers nothing else.
    Name,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PromptResult {
    /// The skill or agent under test.
    pub skill: String,
    pub prompt: String,
    pub kind: PromptKind,
    pub source: Source,
    /// False for a case of a suite.
    pub derived: bool,
    /// Where the prompt was taken from.
    pub file: String,
    pub line: usize,
    /// False for a case that should not fire.
    pub should_trigger: bool,
    /// Where the prompt must go. Null where anything but `skill` will do.
    pub expected: Option<String>,
    /// For a boundary prompt, the similar skill that competes for it.
    pub rival: Option<String>,
    pub verdict: RouteVerdict,
    /// Where it went. Null where no route reached the threshold.
    pub actual: Option<String>,
    /// The route with the highest score, even if that is under the threshold.
    pub best: Option<Match>,
    /// Why it is not PASS.
    pub cause: Option<String>,
}

impl PromptResult {
    pub fn score(&self) -> f64 {
        self.best.as_ref().map_or(0.0, |best| best.score)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Culprit {
    pub word: String,
    pub intent: String,
    pub routed_to: String,
    /// How many prompts it took.
    pub prompts: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub category: String,
    pub registered: usize,
    pub unregistered: usize,
    /// The registered share, from 0 to 100, to one decimal.
    pub percent: f64,
}

/// A new route, or a sharper key for one that exists.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Proposal {
    pub skill: String,
    /// The key as it is, and its line. Both are null for a new route.
    pub old_key: Option<String>,
    pub line: Option<usize>,
    pub key: String,
    /// The keywords that it adds.
    pub added: Vec<String>,
    /// The keywords that it drops whole, and the words that it takes out of others. An empty one
    /// is an empty part.
    pub removed: Vec<String>,
    /// How many failing prompts it makes pass, on top of the changes that were found before it.
    pub mends: usize,
    /// Whether no suite case covers it, so that it was verified only on derived prompts.
    pub derived_only: bool,
}

/// How many texts of each kind every proposal was tried on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct HeldAgainst {
    /// Suite cases and derived prompts, reported or not.
    pub prompts: usize,
    /// The table's own keywords and phrases.
    pub keywords: usize,
    pub everyday_requests: usize,
}

/// A prompt that still fails once the proposals are made, and an edit that would make it pass.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Remedy {
    /// The skill or agent under test.
    pub skill: String,
    pub prompt: String,
    pub verdict: RouteVerdict,
    /// The route that takes it from its target or ties for it. Null where none does.
    pub taken_by: Option<Match>,
    /// To be made together. Empty where no small edit would do.
    pub changes: Vec<KeyChange>,
    /// Why it was not proposed: what else it would move, or the word that is doubtful.
    pub risk: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct KeyChange {
    pub skill: String,
    /// The key once the proposals are made. Null for a new route.
    pub old_key: Option<String>,
    pub key: String,
}

/// Words that would set a description apart. The router reads no description.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Advice {
    pub skill: String,
    /// The one that takes most of its prompts.
    pub rival: String,
    pub words: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Repair {
    /// The change to the table, as a unified diff.
    pub diff: String,
    pub applied: bool,
    pub before: Summary,
    /// The same prompts on the table as it was written. Null unless applied.
    pub after: Option<Summary>,
    /// The prompts whose verdicts changed.
    pub changed: Vec<Changed>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Changed {
    pub skill: String,
    pub prompt: String,
    pub before: RouteVerdict,
    pub after: RouteVerdict,
}
