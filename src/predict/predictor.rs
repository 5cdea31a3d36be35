//! A roster, indexed to answer prompts.

use super::call::Callable;
use super::index::Index;
use super::words::words;
use crate::skill::{Roster, Skill};

/// What the predictor expects of one skill on one prompt. It is never a measurement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// That the skill fires.
    pub probability: f64,
    /// In the roster, from 1. Ties take the worse rank.
    pub rank: usize,
    /// The skill that would take the prompt, if any fits.
    pub winner: Option<usize>,
    pub sure: bool,
}

/// Skills are named by their position in the roster.
pub struct Predictor<'a> {
    pub(super) roster: &'a Roster,
    pub(super) terms: Vec<Vec<String>>,
    pub(super) index: Index,
    pub(super) callable: Callable<'a>,
}

impl<'a> Predictor<'a> {
    /// Predicts from the descriptions as their authors meant them.
    pub fn new(roster: &'a Roster) -> Self {
        Self::seeing(roster, &roster.skills.iter().map(Self::meant).collect::<Vec<_>>())
    }

    /// What [`Predictor::new`] sees of a skill.
    pub fn meant(skill: &Skill) -> Option<String> {
        (!skill.is_manual_only()).then(|| match &skill.when_to_use {
            Some(when) => format!("{}\n{when}", skill.description),
            None => skill.description.clone(),
        })
    }

    /// Predicts from the text that a model sees of each skill; `None` is no candidate.
    pub fn seeing(roster: &'a Roster, seen: &[Option<String>]) -> Self {
        let terms = roster.skills.iter().zip(seen).map(|(skill, seen)| match seen {
            Some(seen) => terms(&format!("{} {seen}", skill.name)),
            None => Vec::new(),
        });
        let terms: Vec<_> = terms.collect();
        Self { roster, index: Index::new(&terms), terms, callable: Callable::new(roster) }
    }

    pub fn predict(&self, prompt: &str, skill: usize) -> Prediction {
        let mut cover = self.index.cover(&terms(prompt));
        let called = self.callable.called(prompt);
        if !called.is_empty() {
            cover.fill(0.0);
            called.into_iter().for_each(|skill| cover[skill] = 1.0);
        }
        let best = (0..cover.len()).max_by(|&a, &b| cover[a].total_cmp(&cover[b])).unwrap_or(0);
        let chance =
            |skill: usize| 1.0 / (1.0 + (1.5 + 6.0 * cover[best] - 14.0 * cover[skill]).exp());
        let probability = chance(skill);
        Prediction {
            probability,
            rank: cover.iter().filter(|&&other| other >= cover[skill]).count(),
            winner: (chance(best) >= 0.5).then_some(best),
            sure: !(0.1..=0.9).contains(&probability),
        }
    }
}

fn terms(text: &str) -> Vec<String> {
    let mut terms: Vec<_> = words(text).into_iter().map(|word| word.term).collect();
    terms.sort();
    terms.dedup();
    terms
}
