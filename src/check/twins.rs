//! Descriptions that are the same, or nearly so, found in time linear in the roster.
//!
//! Two sets of words that mostly agree must share one of the rarest few of each. So only those are
//! indexed, and only skills that meet there are compared.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::text::words;

/// The share of their words, taken together, that two descriptions must both have.
const NEARLY_SAME: f64 = 0.7;
/// How many holders of one word a skill is compared with. Only a crowd of look-alikes has more.
const MAX_HOLDERS: usize = 16;

/// The description that is most like another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twin {
    pub index: usize,
    pub is_identical: bool,
    /// Whether hardly a word sets the two apart.
    pub is_alike_throughout: bool,
}

/// The closest twin of each description, if it has one.
pub fn twins(descriptions: &[&str]) -> Vec<Option<Twin>> {
    let sets: Vec<_> = descriptions.par_iter().map(|text| WordSet::of(text)).collect();
    let mut frequency: FxHashMap<u32, u32> = FxHashMap::default();
    sets.iter()
        .flat_map(|set| &set.words)
        .for_each(|word| *frequency.entry(*word).or_default() += 1);
    let rarest: Vec<_> = sets.par_iter().map(|set| rarest(&set.words, &frequency)).collect();

    let mut holders: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    let mut by_text: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, words) in rarest.iter().enumerate() {
        words.iter().for_each(|word| holders.entry(*word).or_default().push(index));
        by_text.entry(descriptions[index]).or_default().push(index);
    }
    let twin_of = |own: usize| {
        let same = by_text.get(descriptions[own]).filter(|_| !descriptions[own].is_empty())?;
        if let Some(&index) = same.iter().find(|&&other| other != own) {
            return Some(Twin { index, is_identical: true, is_alike_throughout: true });
        }
        let met = rarest[own].iter().filter_map(|word| holders.get(word));
        let mut closest: Option<(f64, usize)> = None;
        for &other in met.flat_map(|all| all.iter().take(MAX_HOLDERS)) {
            let is_closer =
                |share: f64| closest.map_or(share >= NEARLY_SAME, |(best, _)| share > best);
            if other != own && is_closer(sets[own].most_agreement(&sets[other])) {
                let share = sets[own].agreement(&sets[other]);
                closest = if is_closer(share) { Some((share, other)) } else { closest };
            }
        }
        closest.map(|(share, index)| Twin {
            index,
            is_identical: false,
            is_alike_throughout: share >= 0.9,
        })
    };
    (0..descriptions.len()).into_par_iter().map(twin_of).collect()
}

struct WordSet {
    /// Sorted hashes of the distinct words. In unspaced scripts, each character is a word.
    words: Vec<u32>,
    /// Each word flips one bit, so two sketches differ in no more bits than their sets in words.
    sketch: [u64; 4],
}

impl WordSet {
    fn of(text: &str) -> Self {
        let text = text.to_lowercase();
        let mut words: Vec<_> =
            words(&text).map(|word| FxBuildHasher.hash_one(word) as u32).collect();
        words.sort_unstable();
        words.dedup();
        let mut sketch = [0; 4];
        words.iter().for_each(|word| sketch[*word as usize / 64 % 4] ^= 1 << (word % 64));
        Self { words, sketch }
    }

    /// The Jaccard index.
    fn agreement(&self, other: &Self) -> f64 {
        let (mut own, mut their, mut shared) = (0, 0, 0);
        while let (Some(x), Some(y)) = (self.words.get(own), other.words.get(their)) {
            shared += usize::from(x == y);
            own += usize::from(x <= y);
            their += usize::from(y <= x);
        }
        self.share(other, shared)
    }

    /// A bound on [`Self::agreement`] that costs next to nothing.
    fn most_agreement(&self, other: &Self) -> f64 {
        let bits = self.sketch.iter().zip(&other.sketch).map(|(a, b)| (a ^ b).count_ones());
        let unshared = bits.sum::<u32>() as usize;
        self.share(other, (self.words.len() + other.words.len() - unshared) / 2)
    }

    fn share(&self, other: &Self, shared: usize) -> f64 {
        shared as f64 / (self.words.len() + other.words.len() - shared) as f64
    }
}

/// One more word than a twin could lack.
fn rarest(set: &[u32], frequency: &FxHashMap<u32, u32>) -> Vec<u32> {
    let mut words: Vec<_> = set.iter().map(|word| (frequency.get(word), *word)).collect();
    words.sort_unstable();
    let needed = set.len() - (set.len() as f64 * NEARLY_SAME) as usize + 1;
    words.into_iter().take(needed).map(|(_, word)| word).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]
        #[test]
        fn the_index_finds_what_comparing_all_pairs_finds(texts in prop::collection::vec("([a-k] ){1,14}", 2..12)) {
            let texts: Vec<_> = texts.iter().map(String::as_str).collect();
            for (own, twin) in twins(&texts).into_iter().enumerate() {
                let share = |other: usize| WordSet::of(texts[own]).agreement(&WordSet::of(texts[other]));
                let best = (0..texts.len()).filter(|&other| other != own).map(share).fold(0.0, f64::max);
                prop_assert_eq!(twin.map(|twin| share(twin.index)), (best >= NEARLY_SAME).then_some(best));
            }
        }
    }
}
