//! A roster, ready to answer prompts.

use std::sync::OnceLock;

use super::call::Callable;
use super::contest::{Chances, Contest};
use super::evidence::Evidence;
use super::explain::Basis;
use super::index::Index;
use super::look_alike::Likeness;
use super::model::{FEW_SKILLS, Model, Weights};
use super::offered::Offered;
use super::query::Query;
use crate::skill::{Roster, Skill};

/// What the predictor expects of one skill on one prompt. It is never a measurement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// That the skill fires, to four places.
    pub probability: f64,
    /// By probability, from 1. Ties take the worse rank.
    pub rank: usize,
    /// The likeliest skill, unless none reaches one half. Of equals, the first in the roster.
    pub winner: Option<usize>,
    /// A skill is sure to fire only if it alone is the winner.
    pub sure: bool,
}

/// Skills are named by their position in the roster.
pub struct Predictor<'a> {
    pub(crate) roster: &'a Roster,
    pub(super) seen: Vec<Option<String>>,
    pub(super) model: &'a Model,
    pub(super) index: Index,
    pub(super) likeness: OnceLock<Likeness>,
    callable: Callable<'a>,
}

impl<'a> Predictor<'a> {
    /// Predicts from the descriptions as their authors meant them.
    pub fn new(roster: &'a Roster) -> Self {
        Self::with_model(roster, roster.skills.iter().map(Self::meant).collect(), Model::shipped())
    }

    /// Predicts from what an agent offers its model. A skill that it drops cannot be called.
    pub(crate) fn of_offered(offered: &'a Offered) -> Self {
        let mut predictor = Self::seeing(&offered.roster, &offered.seen);
        predictor.callable.retain(|skill| !offered.is_dropped[skill]);
        predictor
    }

    /// Predicts from the text that a model sees of each skill. `None` is no candidate.
    pub fn seeing(roster: &'a Roster, seen: &[Option<String>]) -> Self {
        Self::with_model(roster, seen.to_vec(), Model::shipped())
    }

    /// Like [`Self::seeing`], with other numbers than the shipped ones.
    pub fn with_model(roster: &'a Roster, seen: Vec<Option<String>>, model: &'a Model) -> Self {
        let index = Index::new(roster, &seen, &model.background);
        Self {
            roster,
            seen,
            model,
            index,
            likeness: OnceLock::new(),
            callable: Callable::new(roster),
        }
    }

    /// What [`Self::new`] sees of a skill.
    pub fn meant(skill: &Skill) -> Option<String> {
        (!skill.is_manual_only()).then(|| match &skill.when_to_use {
            Some(when) => format!("{}\n\n{when}", skill.description),
            None => skill.description.clone(),
        })
    }

    /// Whether the skill at this position in the roster would fire on `prompt`.
    pub fn predict(&self, prompt: &str, skill: usize) -> Prediction {
        self.forecast(prompt).of(skill)
    }

    /// What the prompt's words say, or `None` if it calls a skill by name.
    #[cfg(feature = "internals")]
    pub fn evidence(&self, prompt: &str) -> Option<Evidence> {
        let query = Query::new(prompt, &self.model.background);
        self.callable.called(prompt).is_empty().then(|| self.gather(&query))
    }

    /// The skills' features on that evidence, given the weights of relevance.
    pub fn contest<'e>(&'e self, evidence: &'e Evidence, weights: &'e Weights) -> Contest<'e> {
        Contest::new(evidence, &self.index, weights)
    }

    fn gather(&self, query: &Query) -> Evidence {
        Evidence::gather(&self.index, query, &self.model.background)
    }

    /// Reads the prompt once, for any number of questions about it.
    pub(crate) fn forecast<'p>(&'p self, prompt: &'p str) -> Forecast<'p> {
        let query = Query::new(prompt, &self.model.background);
        let called = self.callable.called(prompt);
        let chances = if called.is_empty() {
            self.contest(&self.gather(&query), &self.model.weights).chances()
        } else {
            Chances::certain(&called, self.roster.skills.len())
        };
        let winner = called.first().copied().or_else(|| chances.likeliest());
        let winner = winner.filter(|&skill| rounded(chances.of(skill)) >= 0.5);
        Forecast { predictor: self, prompt, query, is_call: !called.is_empty(), chances, winner }
    }
}

/// The predictions for all the skills on one prompt.
pub struct Forecast<'a> {
    pub(super) predictor: &'a Predictor<'a>,
    pub(super) prompt: &'a str,
    pub(super) query: Query,
    pub(super) is_call: bool,
    pub(super) chances: Chances,
    pub(super) winner: Option<usize>,
}

impl Forecast<'_> {
    pub fn of(&self, skill: usize) -> Prediction {
        let (probability, rank) = (rounded(self.chances.of(skill)), self.chances.rank(skill));
        let Weights { sure, sure_among_few, .. } = self.predictor.model.weights;
        let is_among_few = self.predictor.index.candidates <= FEW_SKILLS;
        let to_fire = if is_among_few { sure_among_few } else { sure };
        let sure = match self.basis(skill) {
            Basis::Words => (probability >= to_fire && rank == 1) || 1.0 - probability >= sure,
            Basis::OtherLanguage => false,
            Basis::Call | Basis::NotOffered => true,
        };
        Prediction { probability, rank, winner: self.winner, sure }
    }

    pub fn basis(&self, skill: usize) -> Basis {
        let profile = self.predictor.index.skills[skill];
        if self.is_call {
            Basis::Call
        } else if !profile.is_candidate {
            Basis::NotOffered
        } else if profile.languages.differ(self.query.language) {
            Basis::OtherLanguage
        } else {
            Basis::Words
        }
    }
}

/// Further places would be noise, and would differ with the platform's `exp`.
pub(super) fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}
