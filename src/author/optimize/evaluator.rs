//! What says how a description does.

use std::collections::HashMap;

use crate::error::Result;
use crate::skill::{Roster, Skill};
use crate::stats::{Pair, Score};
use crate::suite::Case;
use crate::text::sha256_hex;
use crate::trigger::{RuntimeInfo, Usage};

/// Trials that are added to a case when a loss has to be told from noise.
pub const CONFIRMING_TRIALS: usize = 5;

/// A runtime, as the search needs it.
pub trait Evaluator {
    fn runtime(&self) -> RuntimeInfo;

    /// What it has spent. `None` if it only predicts, which is free and has no noise.
    fn usage(&self) -> Option<Usage>;

    /// One observation for each case. It fails if any case could not be measured.
    fn measure(
        &mut self,
        roster: &Roster,
        cases: &[&Case],
        extra_trials: usize,
    ) -> Result<Vec<Observed>>;
}

/// How one case went.
#[derive(Clone, Debug)]
pub struct Observed {
    pub score: Score,
    pub firing_rate: f64,
    /// The skill that took the prompt, if any did.
    pub winner: Option<String>,
}

/// The roster with one wording of the subject's description.
pub struct Variant {
    pub roster: Roster,
    index: usize,
}

impl Variant {
    pub fn new(roster: &Roster, index: usize, skill: Skill) -> Self {
        let mut roster = roster.clone();
        roster.skills[index] = skill;
        Self { roster, index }
    }

    pub fn skill(&self) -> &Skill {
        &self.roster.skills[self.index]
    }
}

/// Asks a judge each question once, whatever the store keeps.
pub struct Bench<'a> {
    judge: &'a mut dyn Evaluator,
    /// By the variant and the extra trials, then by the case's skill and id.
    known: HashMap<(String, usize), HashMap<(String, String), Observed>>,
}

impl<'a> Bench<'a> {
    pub fn new(judge: &'a mut dyn Evaluator) -> Self {
        Self { judge, known: HashMap::new() }
    }

    pub fn predicts(&self) -> bool {
        self.judge.usage().is_none()
    }

    pub fn tokens_spent(&self) -> u64 {
        self.judge.usage().map_or(0, |usage| usage.tokens.total())
    }

    pub fn observe(
        &mut self,
        variant: &Variant,
        cases: &[&Case],
        extra_trials: usize,
    ) -> Result<Vec<Observed>> {
        let known =
            self.known.entry((sha256_hex(&*variant.skill().text), extra_trials)).or_default();
        let key = |case: &&Case| (case.skill.clone(), case.id.clone());
        let new: Vec<_> =
            cases.iter().copied().filter(|case| !known.contains_key(&key(case))).collect();
        if !new.is_empty() {
            let observed = self.judge.measure(&variant.roster, &new, extra_trials)?;
            known.extend(new.iter().map(key).zip(observed));
        }
        Ok(cases.iter().filter_map(|case| known.get(&key(case)).cloned()).collect())
    }

    pub fn compare(
        &mut self,
        [before, after]: [&Variant; 2],
        cases: &[&Case],
        extra_trials: usize,
    ) -> Result<Vec<Pair>> {
        let before = self.observe(before, cases, extra_trials)?;
        let after = self.observe(after, cases, extra_trials)?;
        let pair = |(a, b): (&Observed, &Observed)| Pair { before: a.score, after: b.score };
        Ok(before.iter().zip(&after).map(pair).collect())
    }
}
