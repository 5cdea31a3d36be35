//! What `optimize` found.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::evaluator::Observed;
use super::split::Sides;
use crate::author::WriterUsage;
use crate::stats::Rate;
use crate::suite::Case;
use crate::trigger::{RuntimeInfo, Usage};

/// The report of `skillcue optimize`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OptimizeReport {
    pub schema_version: String,
    /// Always `optimize`.
    pub kind: String,
    pub skill: String,
    /// Its SKILL.md.
    pub file: String,
    /// The description as it was.
    pub description: String,
    pub runtime: RuntimeInfo,
    /// Every figure is a prediction, not a measurement.
    pub predicted: bool,
    pub outcome: SearchEnd,
    /// The outcome in a sentence.
    pub reason: String,
    /// What to do about a search that was stopped.
    pub help: Option<String>,
    /// The limit of `--shorten`, under which a candidate need only be no worse.
    pub shorten: Option<usize>,
    /// Decides which cases are held out.
    pub seed: u64,
    /// The cases that the writer and the choice among candidates saw.
    pub training: Sides,
    /// The cases on which the winner was judged.
    pub held_out: Sides,
    /// The old description on the training cases.
    pub baseline: Option<Figures>,
    pub candidates: Vec<Candidate>,
    /// The best candidate on the held-out cases. These are the figures to quote.
    pub judgement: Option<Judgement>,
    /// The edit, as a unified diff, when a candidate was accepted.
    pub diff: Option<String>,
    /// SKILL.md was changed.
    pub written: bool,
    /// Null for a prediction.
    pub usage: Option<Usage>,
    pub writer: Option<WriterUsage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SearchEnd {
    /// A candidate passed every test.
    Accepted,
    NoBetter,
    /// The description is within `--shorten`'s limit as it is.
    AlreadyShort,
    /// No skill loaded in any trial, whatever the description, so the set-up is in doubt.
    NothingFires,
    /// A cap, an error or an interrupt ended the search.
    CutShort,
}

/// How a description does on some cases.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    pub recall: Option<Rate>,
    pub false_positive_rate: Option<Rate>,
    /// The share of trials that went the expected way, with every case counting alike.
    pub accuracy: f64,
}

impl Figures {
    pub(super) fn of(cases: &[&Case], observed: &[Observed]) -> Self {
        let firing = |should_trigger: bool| {
            let side = cases
                .iter()
                .zip(observed)
                .filter(|(case, _)| case.should_trigger == should_trigger);
            Rate::over_prompts(&side.map(|(_, seen)| seen.firing_rate).collect::<Vec<_>>())
        };
        let right: f64 = observed.iter().map(|seen| seen.score.rate()).sum();
        let accuracy = right / observed.len().max(1) as f64;
        Self { recall: firing(true), false_positive_rate: firing(false), accuracy }
    }
}

/// A description that was considered.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Candidate {
    pub description: String,
    /// The round in which the writer offered it; null for the author's own.
    pub round: Option<usize>,
    pub status: Status,
    pub reason: String,
    /// On the training cases. The winner's look too good, since it was chosen on these cases.
    pub training: Option<Figures>,
    /// The cases that it was refused for: other skills', or under `--shorten` the skill's own.
    pub losses: Vec<Loss>,
    /// For the author's own: each of the skill's cases, before and after.
    #[serde(default)]
    pub cases: Vec<CaseShift>,
}

/// How one case goes with the old description, and with a candidate.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CaseShift {
    pub id: String,
    pub prompt: String,
    pub should_trigger: bool,
    pub before: CaseScore,
    pub after: CaseScore,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseScore {
    /// The trials that went the expected way. A prediction counts as one trial.
    pub right: usize,
    pub trials: usize,
    /// The skill that took the prompt.
    pub winner: Option<String>,
}

impl CaseShift {
    pub(super) fn of(case: &Case, both: [Observed; 2]) -> Self {
        let [before, after] = both.map(|Observed { score, winner, .. }| CaseScore {
            right: score.right,
            trials: score.total(),
            winner,
        });
        let Case { id, prompt, should_trigger, .. } = case.clone();
        Self { id, prompt, should_trigger, before, after }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It breaks a limit or a check, copies a test, or harms another skill.
    Refused,
    /// Others were more promising offline, or the search ended first.
    Unmeasured,
    /// The old description, or another candidate, did at least as well.
    Beaten,
    /// The best on the training cases.
    Winner,
}

/// A case that a candidate makes worse.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Loss {
    pub skill: String,
    pub id: String,
    pub prompt: String,
    /// Its skill should take the prompt. Otherwise it should leave it alone.
    pub should_trigger: bool,
}

impl From<&Case> for Loss {
    fn from(case: &Case) -> Self {
        Self {
            skill: case.skill.clone(),
            id: case.id.clone(),
            prompt: case.prompt.clone(),
            should_trigger: case.should_trigger,
        }
    }
}

/// The winner and the old description, on the held-out cases.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Judgement {
    pub description: String,
    pub before: Figures,
    pub after: Figures,
    /// How many cases got better.
    pub better: usize,
    /// How many cases got worse.
    pub worse: usize,
    /// The chance of so large a gain from a description that is no better.
    pub p_value: f64,
}
