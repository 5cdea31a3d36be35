//! Words that would serve a target better: as keywords, and in its description.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::Framework;
use super::board::Board;
use super::report::{Advice, Source};
use super::score::is_cjk;
use super::words::bare_words;

const ADVICE_WORDS: usize = 4;
/// From this weight on, a word is more than a passing mention.
const STRESSED: f64 = 2.0;

pub struct Keyword {
    pub word: String,
    pub rank: f64,
    /// Whether more speaks for it than the one mention that its prompt was derived from.
    pub is_sound: bool,
}

impl Framework<'_> {
    /// The words of a prompt that could bring it to its target, best first.
    ///
    /// A keyword must be one that the target's own file uses more than any other does, so that it
    /// means something beyond the prompts at hand.
    pub(super) fn keywords(&self, board: &Board, at: usize) -> Vec<Keyword> {
        let prompt = &board.prompts[at];
        let Some(expected) = prompt.expect.reach else { return Vec::new() };
        let target = self.catalog.position(expected);
        let mut words: Vec<_> = bare_words(&board.words(at).text).collect();
        words.sort_by_key(|&word| (Reverse(word.len()), word));
        words.dedup();
        let keywords = words.into_iter().filter(|word| is_long_enough(word)).filter_map(|word| {
            let claim = self.vocabulary.claim(target, word);
            (claim.weight > claim.contested).then(|| Keyword {
                word: word.into(),
                rank: claim.weight * claim.rarity,
                is_sound: claim.weight >= STRESSED || prompt.source == Source::Suite,
            })
        });
        let mut keywords: Vec<_> = keywords.collect();
        keywords.sort_by(|a, b| b.rank.total_cmp(&a.rank));
        keywords
    }

    /// The best word of each failing prompt, not tried against any other.
    pub(super) fn untried_keywords(&self, board: &Board, prompts: Range<usize>) -> Vec<String> {
        let failing = prompts.filter(|&at| !board.outcome(at).verdict.passes());
        let own = failing.filter(|&at| board.prompts[at].expect.avoid.is_none());
        let best = own.filter_map(|at| self.keywords(board, at).into_iter().next());
        best.map(|keyword| keyword.word).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether a target's own file stresses a word, as much as any other's does.
    pub(super) fn is_stressed(&self, target: usize, word: &str) -> bool {
        let claim = self.vocabulary.claim(target, word);
        claim.weight >= STRESSED && claim.weight >= claim.contested
    }

    /// For each target with a route whose prompts go elsewhere.
    pub(super) fn advice(&self, board: &Board) -> Vec<Advice> {
        let advice = board.tested_targets().filter_map(|(at, prompts)| {
            let target = &self.catalog.targets[at];
            if target.protected || !self.has_route(target.address) {
                return None;
            }
            let mut takers: BTreeMap<_, usize> = BTreeMap::new();
            let lost = prompts.map(|prompt| board.outcome(prompt)).filter(|o| !o.verdict.passes());
            for taker in lost.filter_map(|outcome| outcome.taken_by?.owner) {
                *takers.entry(taker).or_default() += 1;
            }
            takers.remove(&target.address);
            let (rival, _) = takers.into_iter().max_by_key(|&(_, taken)| taken)?;
            let words = self.vocabulary.apart_from(at, self.catalog.position(rival), ADVICE_WORDS);
            let (skill, rival) = (&target.skill, &self.catalog.at(rival).skill);
            (!words.is_empty()).then(|| Advice {
                skill: skill.name.clone(),
                rival: rival.name.clone(),
                words,
            })
        });
        advice.collect()
    }
}

/// A shorter keyword would match inside many unrelated words.
fn is_long_enough(word: &str) -> bool {
    word.chars().count() >= if word.contains(is_cjk) { 2 } else { 3 }
}
