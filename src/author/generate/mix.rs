//! How many cases there are of each type.

use crate::suite::PromptType;

pub const TYPES: [PromptType; 4] =
    [PromptType::Explicit, PromptType::Implicit, PromptType::Contextual, PromptType::Negative];
const SHARES: [usize; 4] = [3, 3, 3, 4];
pub const DEFAULT_COUNT: usize = 13;

/// A count for each of [`TYPES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mix([usize; 4]);

impl Mix {
    pub fn of(total: usize) -> Self {
        Self::in_proportion(SHARES, total)
    }

    /// A number of cases that holds this many positives and negatives.
    pub fn count_for(positives: usize, negatives: usize) -> usize {
        let is_enough = |count: &usize| {
            let found = Self::of(*count).get(PromptType::Negative);
            found >= negatives && count - found >= positives
        };
        let near = (negatives * DEFAULT_COUNT / SHARES[3]).max(positives);
        (near..).find(is_enough).unwrap_or(near)
    }

    /// The same proportions, in no more than `limit` cases.
    pub fn at_most(self, limit: usize) -> Self {
        Self::in_proportion(self.0, limit.min(self.total()))
    }

    /// Each case goes to the type that is furthest behind its share, and a tie to the later type.
    fn in_proportion(shares: [usize; 4], total: usize) -> Self {
        let mut counts = [0; 4];
        for _ in 0..total {
            let need = |at: usize| shares[at] as f64 / (counts[at] as f64 + 0.5);
            let neediest = (0..counts.len()).max_by(|&a, &b| need(a).total_cmp(&need(b)));
            counts[neediest.unwrap_or(0)] += 1;
        }
        Self(counts)
    }

    pub fn total(self) -> usize {
        self.0.iter().sum()
    }

    pub fn get(self, kind: PromptType) -> usize {
        self.0[kind as usize]
    }

    pub fn remove_one(&mut self, kind: PromptType) {
        self.0[kind as usize] = self.get(kind).saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_mix_scales_to_any_count() {
        assert_eq!(TYPES.map(|kind| Mix::of(DEFAULT_COUNT).get(kind)), SHARES);
        assert_eq!(Mix::of(26), Mix([6, 6, 6, 8]));
        assert_eq!(Mix::of(32), Mix([7, 7, 8, 10]));
        assert_eq!(
            [(0, 0), (1, 6), (10, 10), (10, 0)].map(|(p, n)| Mix::count_for(p, n)),
            [0, 19, 32, 15]
        );
        assert_eq!(Mix::of(2), Mix([0, 0, 1, 1]));
        assert!((0..200).all(|count| Mix::of(count).total() == count));
    }

    #[test]
    fn a_batch_asks_only_for_what_is_missing() {
        assert_eq!(Mix([0, 40, 0, 20]).at_most(30), Mix([0, 20, 0, 10]));
        assert_eq!(Mix([1, 0, 2, 0]).at_most(30), Mix([1, 0, 2, 0]));
    }
}
