//! Which of the other skills' cases a candidate is run against.

use std::collections::HashSet;

use super::evaluator::Variant;
use super::screen::Forecast;
use super::split::Split;
use crate::author::Subject;
use crate::predict::Predictor;
use crate::suite::Case;
use crate::text::prompt_key;

pub struct Siblings<'a> {
    /// The cases of the nearest siblings, which every would-be winner is run against.
    pub near: Vec<&'a Case>,
    /// The rest. One is run only when the predictor expects a candidate to lose it.
    far: Vec<&'a Case>,
    held_out: HashSet<String>,
}

impl<'a> Siblings<'a> {
    /// `nearest` counts only the siblings that have cases.
    pub fn of(subject: Subject, cases: Vec<&'a Case>, split: &Split, nearest: usize) -> Self {
        let with_cases: HashSet<_> = cases.iter().map(|case| &case.skill).collect();
        let ranked = subject.rivals(&Predictor::new(subject.roster), subject.roster.skills.len());
        let ranked = ranked.into_iter().map(|skill| &skill.id).filter(|id| with_cases.contains(id));
        let nearest: HashSet<_> = ranked.take(nearest).collect();
        let (near, far) = cases.iter().partition(|case| nearest.contains(&case.skill));
        let held_out = split.held_out.iter().map(|case| prompt_key(&case.prompt)).collect();
        Self { near, far, held_out }
    }

    /// The cases to run a candidate against: during the search, or else in the final judgement.
    ///
    /// Suites share prompts, and one that the subject holds out must not steer the search.
    pub fn at_risk(&self, [before, after]: [&Variant; 2], held_out: bool) -> Vec<&'a Case> {
        let in_part = |case: &&&Case| self.held_out.contains(&prompt_key(&case.prompt)) == held_out;
        let mut cases: Vec<_> = self.near.iter().filter(in_part).copied().collect();
        if !self.far.is_empty() {
            let (before, after) = (Forecast::of(before), Forecast::of(after));
            let is_lost = |case: &&&Case| after.chance(case) < 0.5 && before.chance(case) >= 0.5;
            cases.extend(self.far.iter().filter(in_part).filter(is_lost));
        }
        cases
    }

    /// The near cases that the search may see.
    pub fn open(&self) -> impl Iterator<Item = &'a Case> {
        self.near.iter().copied().filter(|case| !self.held_out.contains(&prompt_key(&case.prompt)))
    }
}
