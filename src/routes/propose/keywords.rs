//! Words that would serve a target better: as keywords, and in its description.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::routes::Framework;
use crate::routes::board::Board;
use crate::routes::report::{Advice, Source};
use crate::routes::score::is_cjk;
use crate::routes::words::bare_words;

/// How many of a prompt's words are tried, however long it is.
const MOST_KEYWORDS: usize = 16;
/// A word of this weight is in the name, listed on its own, or used three times.
const STRESSED: f64 = 3.0;
/// A word of this weight is in the target's file, or in two of its suite cases.
const MENTIONED: f64 = 1.0;

pub struct Keyword {
    /// One word, or two with a `-`.
    pub word: String,
    /// Whether more speaks for it than the prompt that it comes from.
    pub is_sound: bool,
    pub in_name: bool,
    rank: f64,
}

impl Keyword {
    /// The better one first.
    pub fn order(&self, other: &Self) -> Ordering {
        let by_rank = other.is_sound.cmp(&self.is_sound).then(other.rank.total_cmp(&self.rank));
        by_rank.then(self.word.len().cmp(&other.word.len())).then(self.word.cmp(&other.word))
    }
}

impl Framework<'_> {
    /// The words of a prompt that could bring it to its target, best first.
    pub(super) fn keywords(&self, board: &Board, at: usize) -> Vec<Keyword> {
        let prompt = &board.prompts[at];
        let Some(expected) = prompt.expect.reach else { return Vec::new() };
        let target = self.catalog.position(expected);
        let words = bare_words(&board.words(at).text);
        let words: Vec<_> = words.map(|word| self.keyword(target, word, prompt.source)).collect();
        // A pair is longer, so it can outscore a rival where neither word does alone.
        let pairs = words.windows(2).filter_map(|pair| match pair {
            [Some(a), Some(b)] if a.is_sound && b.is_sound && a.word != b.word => {
                let word = format!("{}-{}", a.word, b.word);
                Some(Keyword {
                    word,
                    is_sound: true,
                    in_name: a.in_name && b.in_name,
                    rank: a.rank.min(b.rank) / 2.0,
                })
            }
            _ => None,
        });
        let mut keywords: Vec<_> = pairs.collect();
        keywords.extend(words.into_iter().flatten());
        keywords.sort_by(Keyword::order);
        keywords.dedup_by(|a, b| a.word == b.word);
        keywords.truncate(MOST_KEYWORDS);
        keywords
    }

    /// A keyword must be more the target's than any other's, to mean something beyond one prompt.
    fn keyword(&self, target: usize, word: &str, source: Source) -> Option<Keyword> {
        let claim = self.vocabulary.claim(target, word);
        let is_sound = if source == Source::Suite {
            claim.weight >= MENTIONED
        } else {
            claim.in_name || claim.weight >= STRESSED.max(2.0 * claim.contested)
        };
        // Where the name says what the target does, no passing word should stand in for it.
        let is_wanted =
            is_sound || source == Source::Suite || !self.vocabulary.has_telling_name(target);
        (claim.weight > claim.contested && is_wanted && is_long_enough(word)).then(|| Keyword {
            word: word.into(),
            is_sound,
            in_name: claim.in_name,
            rank: claim.weight * claim.rarity,
        })
    }

    /// The best word of each failing prompt, not tried against any other.
    pub(in crate::routes) fn untried_keywords(
        &self,
        board: &Board,
        prompts: Range<usize>,
    ) -> Vec<String> {
        let failing = prompts.filter(|&at| board.needs_mending(at));
        let own = failing.filter(|&at| board.prompts[at].expect.avoid.is_none());
        let best = own.filter_map(|at| self.keywords(board, at).into_iter().next());
        best.map(|keyword| keyword.word).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether a word must stay in a target's key, though it draws a prompt from `source`.
    /// A phrase stays if any of its words must.
    pub(super) fn belongs_to(&self, target: usize, words: &str, source: Source) -> bool {
        words.split(' ').map(|word| self.vocabulary.claim(target, word)).any(|claim| {
            let yields = source == Source::Suite && claim.contested > claim.weight;
            claim.in_name || (claim.weight >= MENTIONED && !yields)
        })
    }

    /// For each target with a route whose prompts go elsewhere.
    pub(in crate::routes) fn advice(&self, board: &Board) -> Vec<Advice> {
        let advice = board.tested_targets().filter_map(|(at, prompts)| {
            let target = &self.catalog.targets[at];
            if target.protected || !self.has_route(target.address) {
                return None;
            }
            let mut takers: BTreeMap<_, usize> = BTreeMap::new();
            let lost = prompts.filter(|&prompt| board.needs_mending(prompt));
            for taker in lost.filter_map(|prompt| board.outcome(prompt).taken_by?.owner) {
                *takers.entry(taker).or_default() += 1;
            }
            takers.remove(&target.address);
            let (rival, _) = takers.into_iter().max_by_key(|&(_, taken)| taken)?;
            let phrases = target.phrases.iter().map(|phrase| phrase.text.as_str());
            let cases = self.cases.of(target).iter().filter(|case| case.should_trigger);
            let texts: Vec<_> = phrases.chain(cases.map(|case| case.prompt.as_str())).collect();
            let words = self.vocabulary.apart_from(at, self.catalog.position(rival), &texts);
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
