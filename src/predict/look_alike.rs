//! Skills that are hard to tell apart.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::explain::strongest_spans;
use super::index::telling;
use super::postings::Posting;
use super::predictor::{Predictor, rounded};
use super::words::{Term, words};
use crate::text::Order;

/// The least similarity that is reported.
const ALIKE: f32 = 0.35;
/// Below this, two descriptions share only such words as "use when".
const RELATED: f32 = 0.03;
/// These limits keep the search and its result linear in the roster, however alike the skills are.
const PAIRS_A_SKILL: usize = 5;
const TERMS_SEARCHED: usize = 24;
const HOLDERS_SEARCHED: usize = 128;
const COMPARED_A_SKILL: usize = 24;
const WORDS_SHOWN: usize = 6;

/// Two skills whose descriptions say much the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LookAlike {
    /// Their names, in the order in which they were found.
    pub skills: [String; 2],
    /// From 0, nothing in common, to 1, the same words.
    pub similarity: f64,
    /// The most distinctive words that both have.
    pub shared_words: Vec<String>,
}

/// Each description's words as a vector of length 1, in the order of their terms.
pub struct Likeness(Vec<Vec<(Term, f32)>>);

impl Likeness {
    fn new(predictor: &Predictor) -> Self {
        let mut vectors = vec![Vec::new(); predictor.roster.skills.len()];
        let index = &predictor.index;
        let skill_of = |posting: &Posting| index.phrases[posting.holder()].skill;
        for (term, phrases) in index.phrase_terms.iter() {
            // Under a root, since in a small roster the very words that two skills share are the
            // least distinct.
            let distinctness = index.distinctness(index.terms.of(term)).sqrt();
            let weight = predictor.model.background.rarity_of(term) * distinctness;
            for uses in phrases.chunk_by(|a, b| skill_of(a) == skill_of(b)) {
                vectors[skill_of(&uses[0])].push((term, weight * (uses.len() as f32).sqrt()));
            }
        }
        for vector in &mut vectors {
            vector.sort_unstable_by_key(|&(term, _)| term);
            let length = vector.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
            vector.iter_mut().for_each(|(_, weight)| *weight /= length);
        }
        Self(vectors)
    }

    /// The terms of both skills, each with its part of their similarity.
    fn shared(&self, a: usize, b: usize) -> impl Iterator<Item = (Term, f32)> {
        let mut others = self.0[b].iter().peekable();
        self.0[a].iter().filter_map(move |&(term, weight)| {
            while others.next_if(|other| other.0 < term).is_some() {}
            others.next_if(|other| other.0 == term).map(|other| (term, weight * other.1))
        })
    }

    /// The `others` that share a telling word with `skill`, most alike first.
    fn ranked(&self, skill: usize, others: impl IntoIterator<Item = usize>) -> Vec<(usize, f32)> {
        let similarity = |other| (other, self.shared(skill, other).map(|(_, part)| part).sum());
        let others = others.into_iter().filter(|&other| other != skill).map(similarity);
        heaviest(others.filter(|&(_, similarity)| similarity >= RELATED).collect(), usize::MAX)
    }
}

impl Predictor<'_> {
    /// The pairs of [`Self::look_alikes`] that hold a tested skill.
    pub(crate) fn look_alikes_of_tested(&self) -> Vec<LookAlike> {
        let is_tested = |id: &String| self.roster.get(id).is_some_and(|skill| skill.tested);
        let mut pairs = self.look_alikes();
        pairs.retain(|pair| pair.skills.iter().any(is_tested));
        pairs
    }

    /// Most alike first. At least one skill of each pair is under test.
    pub(crate) fn look_alikes(&self) -> Vec<LookAlike> {
        let skills = &self.roster.skills;
        self.look_alikes_of((0..skills.len()).filter(|&skill| skills[skill].tested).collect())
    }

    pub(super) fn look_alikes_of(&self, skills: Vec<usize>) -> Vec<LookAlike> {
        let likeness = self.likeness();
        let pairs_of = |skill: usize| {
            let nearest =
                likeness.ranked(skill, self.suspects(skill)).into_iter().take(PAIRS_A_SKILL);
            let alike = nearest.filter(|&(_, similarity)| similarity >= ALIKE);
            alike.map(move |(other, similarity)| ([skill.min(other), skill.max(other)], similarity))
        };
        let mut pairs: Vec<_> = skills.into_par_iter().flat_map_iter(pairs_of).collect();
        pairs.sort_unstable_by_key(|&(pair, _)| pair);
        pairs.dedup_by_key(|&mut (pair, _)| pair);
        let by_first = pairs.par_chunk_by(|a, b| a.0[0] == b.0[0]);
        let mut found: Vec<_> = by_first.flat_map_iter(|pairs| self.describe(pairs)).collect();
        found.order_by(|a, b| b.similarity.total_cmp(&a.similarity));
        found
    }

    /// Up to `count` candidates that share telling words with this skill, most alike first.
    pub(crate) fn nearest_rivals(&self, skill: usize, count: usize) -> Vec<usize> {
        let ranked = self.likeness().ranked(skill, 0..self.roster.skills.len());
        ranked.into_iter().take(count).map(|(rival, _)| rival).collect()
    }

    /// From 0, nothing in common, to 1, the same words.
    pub(crate) fn similarity(&self, a: usize, b: usize) -> f32 {
        self.likeness().shared(a, b).map(|(_, part)| part).sum()
    }

    fn likeness(&self) -> &Likeness {
        self.likeness.get_or_init(|| Likeness::new(self))
    }

    /// The few skills that have most of this one's heaviest words.
    fn suspects(&self, skill: usize) -> impl Iterator<Item = usize> {
        let mut shared = FxHashMap::<usize, f32>::default();
        for (term, weight) in heaviest(self.likeness().0[skill].clone(), TERMS_SEARCHED) {
            let holders = self.index.terms.of(term);
            // Of a very common word's holders, those nearest by name.
            let own = holders.partition_point(|posting| posting.holder() < skill);
            let last_start = holders.len().saturating_sub(HOLDERS_SEARCHED);
            let start = own.saturating_sub(HOLDERS_SEARCHED / 2).min(last_start);
            for posting in holders[start..].iter().take(HOLDERS_SEARCHED) {
                *shared.entry(posting.holder()).or_default() += weight * weight;
            }
        }
        heaviest(shared.into_iter().collect(), COMPARED_A_SKILL).into_iter().map(|(other, _)| other)
    }

    /// `pairs` all have the same first skill, whose spelling of the shared words is used.
    fn describe(&self, pairs: &[([usize; 2], f32)]) -> Vec<LookAlike> {
        let first = pairs[0].0[0];
        let text = self.seen[first].as_deref().unwrap_or_default();
        let words = words(text);
        let spell =
            |term| telling(&words).find(|word| word.term == term).filter(|word| !word.is_dull());
        let describe = |&([a, b], similarity): &([usize; 2], f32)| {
            let shared = self.likeness().shared(a, b);
            let mut found: Vec<_> =
                shared.filter_map(|(term, part)| Some((spell(term)?.span.clone(), part))).collect();
            found.order_by_key(|(span, _)| (span.start, Reverse(span.end)));
            let shared = strongest_spans(found, WORDS_SHOWN).into_iter();
            LookAlike {
                skills: [a, b].map(|skill| self.roster.skills[skill].id.clone()),
                similarity: rounded(similarity.min(1.0).into()),
                shared_words: shared.map(|(span, _)| text[span].to_owned()).collect(),
            }
        };
        pairs.iter().map(describe).collect()
    }
}

/// The `count` heaviest in order. Equals go by their keys, so that the result never varies.
fn heaviest<K: Ord>(mut items: Vec<(K, f32)>, count: usize) -> Vec<(K, f32)> {
    let order = |a: &(K, f32), b: &(K, f32)| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0));
    if items.len() > count {
        items.select_nth_unstable_by(count, order);
        items.truncate(count);
    }
    items.sort_unstable_by(order);
    items
}
