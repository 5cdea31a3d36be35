//! Finds the prompts that a key matches without reading the others, so that cost follows the
//! number of matches and not prompts times routes.

use rustc_hash::FxHashMap;

use super::score::{Key, Part, Words};
use crate::settings::Scorer;
use crate::text::Order;

pub struct PromptIndex {
    prompts: Vec<Words>,
    by_word: FxHashMap<Box<str>, Vec<usize>>,
    by_trigram: FxHashMap<[u8; 3], Vec<usize>>,
    all: Vec<usize>,
}

impl PromptIndex {
    pub fn new<'a>(prompts: impl IntoIterator<Item = &'a str>) -> Self {
        let prompts: Vec<_> = prompts.into_iter().map(Words::new).collect();
        let (mut by_word, mut by_trigram) = (FxHashMap::default(), FxHashMap::default());
        for (at, prompt) in prompts.iter().enumerate() {
            let post = |list: &mut Vec<usize>| {
                if list.last() != Some(&at) {
                    list.push(at);
                }
            };
            for piece in &prompt.pieces {
                post(by_word.entry(piece.clone()).or_default());
                trigrams(piece).for_each(|trigram| post(by_trigram.entry(trigram).or_default()));
            }
        }
        Self { all: (0..prompts.len()).collect(), prompts, by_word, by_trigram }
    }

    pub fn prompt(&self, at: usize) -> &Words {
        &self.prompts[at]
    }

    /// Each prompt that scores above zero, in order, with its score.
    pub fn scores(&self, key: &Key, scorer: Scorer) -> Vec<(usize, f64)> {
        let candidates = self.candidates(&key.parts).into_iter();
        let scored = candidates.map(|at| (at, key.score(&self.prompts[at], scorer)));
        scored.filter(|&(_, score)| score > 0.0).collect()
    }

    /// The prompts that any of these parts may match, in order.
    pub fn candidates<'a>(&self, parts: impl IntoIterator<Item = &'a Part>) -> Vec<usize> {
        let mut candidates = Vec::new();
        parts.into_iter().for_each(|part| self.add_candidates(part, &mut candidates));
        candidates.order();
        candidates.dedup();
        candidates
    }

    /// Every rule needs one piece as a word or all pieces as substrings, but for the CJK rule,
    /// which needs one piece as a substring.
    fn add_candidates(&self, part: &Part, candidates: &mut Vec<usize>) {
        let pieces = &part.term.pieces;
        candidates.extend(pieces.iter().filter_map(|piece| self.by_word.get(piece)).flatten());
        let together = if part.term.has_cjk { 1 } else { pieces.len() };
        for needed in pieces.chunks(together) {
            let lists = needed
                .iter()
                .flat_map(|piece| trigrams(piece))
                .map(|trigram| self.by_trigram.get(&trigram).map_or(&[][..], Vec::as_slice));
            candidates.extend(lists.min_by_key(|list| list.len()).unwrap_or(&self.all));
        }
    }
}

fn trigrams(piece: &str) -> impl Iterator<Item = [u8; 3]> {
    piece.as_bytes().array_windows().copied()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(400))]
        #[test]
        fn the_index_misses_no_match(
            prompts in vec("(bug|De|ui|ging|버그|를|İ|[-. \u{feff}\u{85}]){0,6}", 1..8),
            key in "(bug|de|UI|ging|버그|를|İ|[-/ ]){0,6}",
        ) {
            let (index, key) = (PromptIndex::new(prompts.iter().map(String::as_str)), Key::new(&key));
            for scorer in [Scorer::Mtest, Scorer::Hook] {
                let all = prompts.iter().map(|prompt| key.score(&Words::new(prompt), scorer));
                let expected: Vec<_> = all.enumerate().filter(|&(_, score)| score > 0.0).collect();
                prop_assert_eq!(index.scores(&key, scorer), expected);
            }
        }
    }
}
