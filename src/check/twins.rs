//! Descriptions that are the same, or nearly so, found in time linear in the roster.
//!
//! Two sets of words that mostly agree must share one of the rarest few of each. So only those are
//! indexed, and only skills that meet there are compared.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::keywords::is_unspaced;

/// The share of their words, taken together, that two descriptions must both have.
const NEARLY_SAME: f64 = 0.7;
/// How many holders of one word a skill is compared with. Only a crowd of look-alikes has more.
const MAX_HOLDERS: usize = 16;

/// The description that is most like another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Twin {
    pub index: usize,
    pub is_identical: bool,
}

/// The closest twin of each description, if it has one.
pub fn twins(descriptions: &[&str]) -> Vec<Option<Twin>> {
    let sets: Vec<_> = descriptions.par_iter().map(|text| word_set(text)).collect();
    let mut frequency: FxHashMap<u32, u32> = FxHashMap::default();
    sets.iter().flatten().for_each(|word| *frequency.entry(*word).or_default() += 1);
    let rarest: Vec<_> = sets.par_iter().map(|set| rarest(set, &frequency)).collect();

    let mut holders: FxHashMap<u32, Vec<usize>> = FxHashMap::default();
    let mut by_text: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, words) in rarest.iter().enumerate() {
        words.iter().for_each(|word| holders.entry(*word).or_default().push(index));
        by_text.entry(descriptions[index]).or_default().push(index);
    }
    let twin_of = |own: usize| {
        let same = by_text.get(descriptions[own]).filter(|_| !descriptions[own].is_empty())?;
        if let Some(&index) = same.iter().find(|&&other| other != own) {
            return Some(Twin { index, is_identical: true });
        }
        let met = rarest[own].iter().filter_map(|word| holders.get(word));
        let mut others: Vec<_> =
            met.flat_map(|all| all.iter().take(MAX_HOLDERS)).copied().collect();
        others.sort_unstable();
        others.dedup();
        let scored = others.into_iter().filter(|&other| other != own);
        let scored = scored.map(|other| (agreement(&sets[own], &sets[other]), other));
        let (share, index) = scored.min_by(|a, b| b.0.total_cmp(&a.0))?;
        (share >= NEARLY_SAME).then_some(Twin { index, is_identical: false })
    };
    (0..descriptions.len()).into_par_iter().map(twin_of).collect()
}

/// Sorted hashes of the distinct words. In unspaced scripts, each character is a word.
fn word_set(text: &str) -> Vec<u32> {
    let text = text.to_lowercase();
    let words = text
        .split(|c: char| !c.is_alphanumeric() || is_unspaced(c))
        .filter(|word| !word.is_empty());
    let hashes = words.map(|word| FxBuildHasher.hash_one(word) as u32);
    let mut set: Vec<_> =
        hashes.chain(text.chars().filter(|&c| is_unspaced(c)).map(u32::from)).collect();
    set.sort_unstable();
    set.dedup();
    set
}

/// One more word than a twin could lack.
fn rarest(set: &[u32], frequency: &FxHashMap<u32, u32>) -> Vec<u32> {
    let mut words: Vec<_> = set.iter().map(|word| (frequency.get(word), *word)).collect();
    words.sort_unstable();
    let needed = set.len() - (set.len() as f64 * NEARLY_SAME) as usize + 1;
    words.into_iter().take(needed).map(|(_, word)| word).collect()
}

/// The Jaccard index of two sorted sets.
fn agreement(a: &[u32], b: &[u32]) -> f64 {
    let (mut at_a, mut at_b, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(at_a), b.get(at_b)) {
        shared += usize::from(x == y);
        at_a += usize::from(x <= y);
        at_b += usize::from(y <= x);
    }
    shared as f64 / (a.len() + b.len() - shared) as f64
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
                let is_twin = |other: usize| {
                    other != own && agreement(&word_set(texts[own]), &word_set(texts[other])) >= NEARLY_SAME
                };
                prop_assert_eq!(twin.is_some(), (0..texts.len()).any(is_twin));
                prop_assert!(twin.is_none_or(|twin| is_twin(twin.index)));
            }
        }
    }
}
