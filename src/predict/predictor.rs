//! A roster, ready to answer prompts.

use std::sync::OnceLock;

use super::call::Callable;
use super::contest::Contest;
use super::evidence::Evidence;
use super::explain::Basis;
use super::index::Index;
use super::look_alike::Likeness;
use super::model::{Model, Weights};
use super::query::Query;
use crate::agent::{Listing, State};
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
    pub(super) roster: &'a Roster,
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

    /// Predicts from what an agent lists of this roster. A skill that it drops cannot be called.
    pub(crate) fn of_listing(roster: &'a Roster, listing: &Listing) -> Self {
        let mut predictor = Self::seeing(roster, &listing.seen());
        predictor.callable.retain(|skill| listing.skills[skill].state != State::Dropped);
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
    pub fn evidence(&self, prompt: &str) -> Option<Evidence> {
        let query = Query::new(prompt, &self.model.background);
        self.callable.called(prompt).is_empty().then(|| self.gather(&query))
    }

    /// The skills' features on that evidence, given the weights of relevance.
    pub fn contest<'e>(&'e self, evidence: &'e Evidence, weights: &'e Weights) -> Contest<'e> {
        Contest::new(evidence, &self.index.skills, weights)
    }

    fn gather(&self, query: &Query) -> Evidence {
        Evidence::gather(&self.index, query, &self.model.background)
    }

    pub(super) fn forecast(&self, prompt: &str) -> Forecast<'_> {
        let query = Query::new(prompt, &self.model.background);
        let called = self.callable.called(prompt);
        let probabilities = if called.is_empty() {
            self.contest(&self.gather(&query), &self.model.weights).probabilities()
        } else {
            (0..self.roster.skills.len()).map(|skill| called.contains(&skill).into()).collect()
        };
        let likeliest = || {
            (0..probabilities.len())
                .min_by(|&a, &b| f64::total_cmp(&probabilities[b], &probabilities[a]))
        };
        let winner = called.first().copied().or_else(likeliest);
        let winner = winner.filter(|&skill| rounded(probabilities[skill]) >= 0.5);
        Forecast { predictor: self, query, is_call: !called.is_empty(), probabilities, winner }
    }
}

/// The predictions for all the skills on one prompt.
pub(super) struct Forecast<'a> {
    pub predictor: &'a Predictor<'a>,
    pub query: Query,
    pub is_call: bool,
    pub probabilities: Vec<f64>,
    pub winner: Option<usize>,
}

impl Forecast<'_> {
    pub fn of(&self, skill: usize) -> Prediction {
        let exact = self.probabilities[skill];
        let rank = self.probabilities.iter().filter(|&&other| other >= exact).count();
        let probability = rounded(exact);
        let bar = self.predictor.model.weights.sure;
        let sure = match self.basis(skill) {
            Basis::Words => (probability >= bar && rank == 1) || 1.0 - probability >= bar,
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
