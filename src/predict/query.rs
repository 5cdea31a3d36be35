//! A prompt, read once for all the skills.

use rustc_hash::FxHashMap;

use super::clauses::{asks_for_meaning, declined};
use super::index::{distinct, letter_runs, telling, word_pairs};
use super::language::Languages;
use super::model::Background;
use super::synonyms::synonyms;
use super::words::{Term, Word, words};

/// Of a longer prompt only this many words are read from each end. The request is there, and what
/// was pasted between would match every skill a little.
const WORDS_FROM_EACH_END: usize = 100;

pub struct Query {
    pub words: Vec<Word>,
    /// Each term once, in the order of the prompt, without fillers.
    pub terms: Vec<QueryTerm>,
    pub pairs: Vec<Term>,
    pub letters: Vec<Term>,
    pub language: Languages,
    pub asks_for_meaning: bool,
}

pub struct QueryTerm {
    pub term: Term,
    pub prefix: Option<Term>,
    /// Those that neither the prompt nor an earlier term has.
    pub synonyms: Vec<Term>,
    pub rarity: f32,
    /// 1 for the first term and falling, as a request tends to start with its point.
    pub earliness: f32,
    /// The prompt has it only where it says what is not wanted.
    pub is_declined: bool,
}

impl Query {
    pub fn new(prompt: &str, background: &Background) -> Self {
        let mut words = words(prompt);
        if words.len() > 2 * WORDS_FROM_EACH_END {
            words.drain(WORDS_FROM_EACH_END..words.len() - WORDS_FROM_EACH_END);
        }
        Self {
            terms: terms(&words, background),
            pairs: distinct(word_pairs(&words).collect()),
            letters: letter_runs(telling(&words)),
            language: Languages::of_prompt(&words),
            asks_for_meaning: asks_for_meaning(&words),
            words,
        }
    }
}

fn terms(words: &[Word], background: &Background) -> Vec<QueryTerm> {
    let mut terms: Vec<QueryTerm> = Vec::with_capacity(words.len());
    let mut places = FxHashMap::default();
    for (word, is_declined) in words.iter().zip(declined(words)).filter(|(word, _)| !word.is_filler)
    {
        let at = *places.entry(word.term).or_insert(terms.len());
        match terms.get_mut(at) {
            Some(earlier) => earlier.is_declined &= is_declined,
            None => terms.push(QueryTerm {
                term: word.term,
                prefix: word.prefix(),
                synonyms: Vec::new(),
                rarity: background.rarity(word),
                earliness: 4.0 / (4 + at) as f32,
                is_declined,
            }),
        }
    }
    for (at, term) in terms.iter_mut().enumerate() {
        let unclaimed = |&other: &Term| places.insert(other, at).is_none();
        term.synonyms = synonyms(term.term).iter().copied().filter(unclaimed).collect();
    }
    terms
}
