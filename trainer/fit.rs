//! Fitting the weights: first relevance, to put the right skill first, then the probability.

use std::array::from_fn;

use skillcue::internals::training::{Evidence, FITS, Model, Predictor, RELEVANCE, TAKES, Weights};

use crate::background::Counts;
use crate::corpus::{Case, Repository};
use crate::newton::{Slope, dot, minimise};

/// How much a prompt from another repository counts as one that no skill should take. Authors'
/// negatives are nearly all about a skill that is not the best, so they cannot teach "none fits".
const STRANGER_WEIGHT: f64 = 0.3;
/// How much a case counts again with the skill's rivals taken away. Many repositories have one
/// skill, but few of the cases are theirs.
const ALONE_WEIGHT: f64 = 0.3;

const BOTH: usize = FITS.len() + TAKES.len();

struct Example<'a> {
    predictor: &'a Predictor<'a>,
    evidence: Evidence,
    skills: usize,
    /// `None` for a stranger, which is held against the best skill.
    skill: Option<usize>,
    should_fire: bool,
    weight: f64,
}

impl<'a> Example<'a> {
    /// The cases that words decide: those that call no skill, and are for one that is offered.
    fn of_cases(
        repository: &'a Repository,
        predictor: &'a Predictor<'a>,
        cases: &'a [Case],
        weight: f64,
    ) -> impl Iterator<Item = Self> {
        let skills = &repository.roster.skills;
        cases.iter().filter(|case| !skills[case.skill].is_manual_only()).filter_map(move |case| {
            let example = Self::of_stranger(repository, predictor, &case.prompt)?;
            Some(Self { skill: Some(case.skill), should_fire: case.should_fire, weight, ..example })
        })
    }

    fn of_stranger(
        repository: &Repository,
        predictor: &'a Predictor<'a>,
        prompt: &str,
    ) -> Option<Self> {
        Some(Self {
            predictor,
            evidence: predictor.evidence(prompt)?,
            skills: repository.roster.skills.len(),
            skill: None,
            should_fire: false,
            weight: STRANGER_WEIGHT,
        })
    }
}

/// `free` has 0 for each feature that is held at zero.
pub fn weights(repositories: &[&Repository], free: &Weights) -> Weights {
    let counts = Counts::of(repositories);
    let labelled: Vec<_> = repositories.iter().filter(|one| !one.cases.is_empty()).collect();
    // A user's roster is not in the word tables, so no roster is trained with its own words.
    let without_own = |one: &&&Repository| Model {
        background: counts.background(Some(one)),
        weights: Weights::default(),
    };
    let models: Vec<_> = labelled.iter().map(without_own).collect();
    let predictors = labelled.iter().zip(&models);
    let predictors: Vec<_> =
        predictors.map(|(&&one, model)| (one, one.predictor(model), one.alone(model))).collect();

    let mut examples = Vec::new();
    for (repository, predictor, _) in &predictors {
        examples.extend(Example::of_cases(repository, predictor, &repository.cases, 1.0));
    }
    let mut weights = Weights { relevance: relevance(&examples, free), ..Weights::default() };

    for (repository, predictor, alone) in &predictors {
        let strangers = repository.strangers(repositories).into_iter();
        examples
            .extend(strangers.filter_map(|one| Example::of_stranger(repository, predictor, one)));
        for (cases, predictor) in alone {
            examples.extend(Example::of_cases(repository, predictor, cases, ALONE_WEIGHT));
        }
    }
    let both = probability(&examples, &weights, free);
    weights.fits = from_fn(|at| both[at]);
    weights.takes = from_fn(|at| both[FITS.len() + at]);
    weights
}

/// A softmax over the roster, on the prompts that should fire.
fn relevance(examples: &[Example], free: &Weights) -> [f64; RELEVANCE.len()] {
    let positives = examples.iter().filter(|example| example.should_fire);
    let choices = positives.filter_map(|example| {
        let signals = |skill| {
            let signals = example.evidence.relevance_signals(skill);
            from_fn(|at| f64::from(signals[at]) * free.relevance[at])
        };
        Some(((0..example.skills).map(signals).collect::<Vec<_>>(), example.skill?))
    });
    let choices: Vec<_> = choices.collect();
    minimise(|weights, slope| {
        choices.iter().for_each(|(skills, right)| add_choice(slope, weights, skills, *right));
    })
}

fn add_choice<const N: usize>(
    slope: &mut Slope<N>,
    weights: &[f64; N],
    skills: &[[f64; N]],
    right: usize,
) {
    let scores: Vec<_> = skills.iter().map(|signals| dot(signals, weights)).collect();
    let highest = scores.iter().copied().fold(f64::MIN, f64::max);
    let odds: Vec<_> = scores.iter().map(|score| (score - highest).exp()).collect();
    let total: f64 = odds.iter().sum();
    let mut mean = [0.0; N];
    for (signals, odds) in skills.iter().zip(odds) {
        let share = odds / total;
        slope.add(signals, share, share);
        mean = from_fn(|at| mean[at] + share * signals[at]);
    }
    slope.add(&mean, 0.0, -1.0);
    slope.add(&skills[right], -1.0, 0.0);
    slope.loss += highest + total.ln() - scores[right];
}

/// The two logistic models whose product is the probability, fitted together.
fn probability(examples: &[Example], relevance: &Weights, free: &Weights) -> [f64; BOTH] {
    let rows = examples.iter().filter_map(|example| {
        let contest = example.predictor.contest(&example.evidence, relevance);
        let skill = example.skill.or(contest.best())?;
        let (fits, takes) = (contest.fits(), contest.takes(skill));
        Some(Row {
            fits: from_fn(|at| fits[at] * free.fits[at]),
            takes: from_fn(|at| takes[at] * free.takes[at]),
            should_fire: example.should_fire,
            weight: example.weight,
        })
    });
    let rows: Vec<_> = rows.collect();
    minimise(|weights, slope| rows.iter().for_each(|row| row.add_to(slope, weights)))
}

struct Row {
    fits: [f64; FITS.len()],
    takes: [f64; TAKES.len()],
    should_fire: bool,
    weight: f64,
}

impl Row {
    fn add_to(&self, slope: &mut Slope<BOTH>, weights: &[f64; BOTH]) {
        let logistic = |features: &[f64], weights| 1.0 / (1.0 + (-dot(features, weights)).exp());
        let (of_fits, of_takes) = weights.split_at(FITS.len());
        let (fits, takes) = (logistic(&self.fits, of_fits), logistic(&self.takes, of_takes));
        let fires = (fits * takes).clamp(1e-12, 1.0 - 1e-12);
        // The gradient of the probability's logarithm.
        let direction = from_fn(|at: usize| match at.checked_sub(FITS.len()) {
            None => self.fits[at] * (1.0 - fits),
            Some(at) => self.takes[at] * (1.0 - takes),
        });
        let scale = self.weight / (1.0 - fires);
        slope.loss -= self.weight * if self.should_fire { fires } else { 1.0 - fires }.ln();
        slope.add(&direction, scale * (fires - f64::from(self.should_fire)), scale * fires);
    }
}
