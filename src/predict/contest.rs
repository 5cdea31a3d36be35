//! From evidence to probabilities. A skill fires if the prompt fits the roster and this skill takes
//! it from the others. Each of the two is a logistic model.

use super::evidence::{Evidence, Signal};
use super::index::Index;
use super::model::Weights;

/// The features of "the prompt is one for a skill", in the order of [`Contest::fits`].
pub const FITS: [&str; 10] = [
    "constant",
    "prompt_weight",
    "prompt_rarity",
    "asks_for_meaning",
    "unknown_words",
    "leaning",
    "best_letters",
    "best_translations",
    "best_declined",
    "best_ruled_out",
];
/// The features of "this skill takes it", in the order of [`Contest::takes`].
pub const TAKES: [&str; 7] = [
    "constant",
    "prompt_weight",
    "prompt_length",
    "leaning",
    "best_wordiness",
    "margin",
    "ruled_out",
];

/// Beyond these, a longer prompt is no likelier to be a task for a skill.
const HEAVIEST_PROMPT: f32 = 14.0;
const LONGEST_PROMPT: usize = 30;
/// Doing without a skill competes like a rival of this relevance.
const NO_SKILL: f64 = 1.0;
/// Log-odds of about 40%, so that a skill that shares no word is never predicted to fire.
const MOST_WITHOUT_CONTACT: f64 = -0.4;

/// All the skills of a roster, on one prompt.
pub struct Contest<'a> {
    evidence: &'a Evidence,
    index: &'a Index,
    weights: &'a Weights,
    relevance: Vec<f32>,
    best: Option<usize>,
    /// What the best skill must beat, and what each of the others must.
    bars: [f64; 2],
    prompt_weight: f64,
    prompt_length: f64,
    leaning: f64,
    best_wordiness: f64,
}

impl<'a> Contest<'a> {
    pub(super) fn new(evidence: &'a Evidence, index: &'a Index, weights: &'a Weights) -> Self {
        let relevance = evidence.relevance(&weights.relevance);
        let [best, second] = best_two(&relevance, index);
        let bar = |rival: Option<usize>| {
            rival.map_or(NO_SKILL, |rival| soft_max(relevance[rival].into(), NO_SKILL))
        };
        let prompt = &evidence.prompt;
        // "Weather" marks a prompt as one for no skill, but not where a skill is about the weather.
        let leaning = prompt.leaning.without(|term| best.is_some_and(|at| index.has(at, term)));
        Self {
            bars: [bar(second), bar(best)],
            prompt_weight: f64::from(prompt.weight.min(HEAVIEST_PROMPT) + 1.5).ln(),
            prompt_length: (prompt.terms.min(LONGEST_PROMPT) as f64).ln_1p(),
            leaning: leaning.into(),
            best_wordiness: best.map_or(0.0, |best| index.skills[best].wordiness.into()),
            evidence,
            index,
            weights,
            relevance,
            best,
        }
    }

    /// The most relevant candidate.
    #[cfg(feature = "internals")]
    pub fn best(&self) -> Option<usize> {
        self.best
    }

    /// The values of [`FITS`].
    pub fn fits(&self) -> [f64; FITS.len()] {
        let prompt = &self.evidence.prompt;
        let best = |signal| self.best.map_or(0.0, |best| self.evidence.get(signal, best).into());
        [
            1.0,
            self.prompt_weight,
            f64::from(prompt.weight / prompt.terms.max(1) as f32),
            f64::from(prompt.asks_for_meaning),
            f64::from(prompt.unknown),
            self.leaning,
            best(Signal::Letters),
            best(Signal::Translations),
            best(Signal::Declined),
            best(Signal::RuledOut),
        ]
    }

    /// The values of [`TAKES`].
    pub fn takes(&self, skill: usize) -> [f64; TAKES.len()] {
        let bar = self.bars[usize::from(self.best != Some(skill))];
        [
            1.0,
            self.prompt_weight,
            self.prompt_length,
            self.leaning,
            self.best_wordiness,
            f64::from(self.relevance[skill]) - bar,
            self.evidence.get(Signal::RuledOut, skill).into(),
        ]
    }

    pub(super) fn chances(&self) -> Chances {
        let score = |skill: usize| {
            let score = dot(&self.takes(skill), &self.weights.takes);
            if !self.index.skills[skill].is_candidate {
                f64::NEG_INFINITY
            } else if self.evidence.contact(skill) > 0.0 {
                score
            } else {
                score.min(MOST_WITHOUT_CONTACT)
            }
        };
        Chances {
            fits: logistic(dot(&self.fits(), &self.weights.fits)),
            scores: (0..self.relevance.len()).map(score).collect(),
        }
    }
}

/// How likely each skill is to fire. The scores order the skills, so only a probability that is
/// asked for is worked out.
pub struct Chances {
    fits: f64,
    /// The log-odds that each skill takes the prompt.
    scores: Vec<f64>,
}

impl Chances {
    /// These skills fire, and no others.
    pub fn certain(called: &[usize], skills: usize) -> Self {
        let mut scores = vec![f64::NEG_INFINITY; skills];
        called.iter().for_each(|&skill| scores[skill] = f64::INFINITY);
        Self { fits: 1.0, scores }
    }

    pub fn of(&self, skill: usize) -> f64 {
        self.fits * logistic(self.scores[skill])
    }

    /// From 1. Ties take the worse rank.
    pub fn rank(&self, skill: usize) -> usize {
        self.scores.iter().filter(|&&other| other >= self.scores[skill]).count()
    }

    /// Of equals, the first in the roster.
    pub fn likeliest(&self) -> Option<usize> {
        (0..self.scores.len()).reduce(|a, b| if self.scores[b] > self.scores[a] { b } else { a })
    }

    pub fn sort_likeliest_first(&self, skills: &mut [usize]) {
        skills.sort_unstable_by(|&a, &b| self.scores[b].total_cmp(&self.scores[a]).then(a.cmp(&b)));
    }
}

/// The two most relevant candidates. Of equals, the first in the roster.
fn best_two(relevance: &[f32], index: &Index) -> [Option<usize>; 2] {
    let mut best = [(None, f32::NEG_INFINITY); 2];
    for (skill, &relevance) in relevance.iter().enumerate() {
        if relevance > best[1].1 && index.skills[skill].is_candidate {
            best[1] = (Some(skill), relevance);
            if relevance > best[0].1 {
                best.swap(0, 1);
            }
        }
    }
    best.map(|(skill, _)| skill)
}

fn dot<const N: usize>(features: &[f64; N], weights: &[f64; N]) -> f64 {
    features.iter().zip(weights).map(|(feature, weight)| feature * weight).sum()
}

fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The greater of the two, with the corner rounded off.
fn soft_max(a: f64, b: f64) -> f64 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}
