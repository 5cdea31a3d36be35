//! The cases that guide the search, and those that are kept from it to judge its winner.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::suite::Case;
use crate::text::{Digest, Order, prompt_key};

/// With fewer held-out cases, winning every one of them could still be luck.
pub const FEWEST_HELD_OUT: usize = 5;

pub struct Split {
    pub training: Vec<Case>,
    pub held_out: Vec<Case>,
}

impl Split {
    /// Halves each label. The order of the suite plays no part.
    pub fn of<'a>(cases: impl Iterator<Item = &'a Case>, seed: u64) -> Self {
        // A repeated prompt would leak across the halves.
        let mut seen = HashSet::new();
        let mut cases: Vec<_> =
            cases.filter(|case| seen.insert(prompt_key(&case.prompt))).collect();
        let lot = |case: &Case| Digest::default().add(seed.to_le_bytes()).add(&case.prompt).hex();
        cases.order_by_key(|case| (!case.should_trigger, lot(case)));
        let every_other = |first| cases.iter().copied().skip(first).step_by(2).cloned().collect();
        Self { held_out: every_other(0), training: every_other(1) }
    }

    pub fn all(&self) -> impl Iterator<Item = &Case> {
        self.training.iter().chain(&self.held_out)
    }
}

/// A count of cases by label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sides {
    pub positives: usize,
    pub negatives: usize,
}

impl Sides {
    pub fn of<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Self {
        let (positives, negatives): (Vec<&Case>, Vec<_>) =
            cases.into_iter().partition(|case| case.should_trigger);
        Self { positives: positives.len(), negatives: negatives.len() }
    }

    pub fn total(self) -> usize {
        self.positives + self.negatives
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases() -> Vec<Case> {
        let case =
            |n: usize| Case { prompt: n.to_string(), should_trigger: n < 12, ..Case::default() };
        (0..18).map(case).collect()
    }

    fn held_out<'a>(cases: impl Iterator<Item = &'a Case>, seed: u64) -> Vec<String> {
        Split::of(cases, seed).held_out.into_iter().map(|case| case.prompt).collect()
    }

    #[test]
    fn each_label_is_halved_without_repeats() {
        let mut cases = cases();
        cases.push(Case { prompt: " 3 ".into(), ..cases[3].clone() });
        let split = Split::of(cases.iter(), 0);
        for half in [&split.training, &split.held_out] {
            assert_eq!(Sides::of(half), Sides { positives: 6, negatives: 3 });
        }
        assert_eq!(split.all().map(|case| &case.prompt).collect::<HashSet<_>>().len(), 18);
    }

    #[test]
    fn the_seed_decides_the_halves_and_the_order_does_not() {
        let cases = cases();
        assert_eq!(held_out(cases.iter(), 1), held_out(cases.iter().rev(), 1));
        assert_ne!(held_out(cases.iter(), 1), held_out(cases.iter(), 2));
    }
}
