//! From evidence to probabilities. A skill fires if the prompt fits the roster and this skill takes
//! it from the others. Each of the two is a logistic model.

use super::evidence::{Evidence, Signal};
use super::index::Profile;
use super::model::Weights;

/// The features of "the prompt is one for a skill", in the order of [`Contest::fits`].
pub const FITS: [&str; 9] = [
    "constant",
    "prompt_weight",
    "prompt_rarity",
    "asks_for_meaning",
    "best_letters",
    "best_wordiness",
    "relevance",
    "ruled_out",
    "declined",
];
/// The features of "this skill takes it", in the order of [`Contest::takes`].
pub const TAKES: [&str; 4] = ["constant", "prompt_weight", "best_wordiness", "margin"];

/// Beyond this weight, a longer prompt is no likelier to be a task for a skill.
const HEAVIEST_PROMPT: f32 = 14.0;
/// Doing without a skill competes like a rival of this relevance.
const NO_SKILL: f64 = 1.0;
/// A skill that shares no word with the prompt is never predicted to fire.
const MOST_WITHOUT_CONTACT: f64 = 0.4;

/// All the skills of a roster, on one prompt.
pub struct Contest<'a> {
    evidence: &'a Evidence,
    profiles: &'a [Profile],
    weights: &'a Weights,
    relevance: Vec<f32>,
    best: Option<usize>,
    /// What the best skill must beat, and what each of the others must.
    bars: [f64; 2],
    prompt_weight: f64,
}

impl<'a> Contest<'a> {
    pub(super) fn new(
        evidence: &'a Evidence,
        profiles: &'a [Profile],
        weights: &'a Weights,
    ) -> Self {
        let factors = weights.relevance.map(|weight| weight as f32);
        let relevance_of =
            |skill| evidence.relevance_signals(skill).iter().zip(factors).map(|(a, b)| a * b).sum();
        let relevance: Vec<f32> = (0..profiles.len()).map(relevance_of).collect();
        let best_but = |but| {
            let skills =
                (0..profiles.len()).filter(|&at| profiles[at].is_candidate && Some(at) != but);
            skills.min_by(|&a, &b| relevance[b].total_cmp(&relevance[a]))
        };
        let best = best_but(None);
        let bar = |rival: Option<usize>| {
            rival.map_or(NO_SKILL, |rival| soft_max(relevance[rival].into(), NO_SKILL))
        };
        let bars = [bar(best_but(best)), bar(best)];
        let prompt_weight = f64::from(evidence.prompt_weight.min(HEAVIEST_PROMPT) + 1.5).ln();
        Self { evidence, profiles, weights, relevance, best, bars, prompt_weight }
    }

    /// The most relevant candidate.
    #[cfg(feature = "internals")]
    pub fn best(&self) -> Option<usize> {
        self.best
    }

    /// The values of [`FITS`].
    pub fn fits(&self, skill: usize) -> [f64; FITS.len()] {
        let evidence = self.evidence;
        let relevance = f64::from(self.relevance[skill].max(0.0));
        [
            1.0,
            self.prompt_weight,
            f64::from(evidence.prompt_weight / evidence.prompt_terms.max(1) as f32),
            f64::from(evidence.asks_for_meaning),
            self.best.map_or(0.0, |best| evidence.get(Signal::Letters, best).into()),
            self.best_wordiness(),
            relevance / (relevance + 4.0),
            evidence.get(Signal::RuledOut, skill).into(),
            evidence.get(Signal::Declined, skill).into(),
        ]
    }

    /// The values of [`TAKES`].
    pub fn takes(&self, skill: usize) -> [f64; TAKES.len()] {
        let bar = self.bars[usize::from(self.best != Some(skill))];
        [1.0, self.prompt_weight, self.best_wordiness(), f64::from(self.relevance[skill]) - bar]
    }

    /// That each skill fires.
    pub(super) fn probabilities(&self) -> Vec<f64> {
        (0..self.profiles.len()).map(|skill| self.probability(skill)).collect()
    }

    fn probability(&self, skill: usize) -> f64 {
        if !self.profiles[skill].is_candidate {
            return 0.0;
        }
        let fits = logistic(&self.fits(skill), &self.weights.fits);
        let both = fits * logistic(&self.takes(skill), &self.weights.takes);
        if self.evidence.contact(skill) > 0.0 { both } else { both.min(MOST_WITHOUT_CONTACT) }
    }

    fn best_wordiness(&self) -> f64 {
        self.best.map_or(0.0, |best| self.profiles[best].wordiness.into())
    }
}

fn logistic<const N: usize>(features: &[f64; N], weights: &[f64; N]) -> f64 {
    let sum: f64 = features.iter().zip(weights).map(|(feature, weight)| feature * weight).sum();
    1.0 / (1.0 + (-sum).exp())
}

/// The greater of the two, with the corner rounded off.
fn soft_max(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}
