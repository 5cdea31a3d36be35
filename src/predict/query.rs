//! A prompt, read once for all the skills.

use rustc_hash::FxHashMap;

use super::clauses::{asks_for_meaning, declined, parts};
use super::glossary::{Translation, translate};
use super::index::{Index, distinct, letter_runs, telling, word_pairs};
use super::language::Languages;
use super::leaning::Leaning;
use super::model::Background;
use super::postings::Postings;
use super::synonyms::synonyms;
use super::words::{Gap, Term, Word, words};

/// Of a longer prompt only this many words are read from each end. The request is there, and what
/// was pasted between would match every skill a little.
const WORDS_FROM_EACH_END: usize = 100;
/// How many words count as the start of the last clause.
const CLOSING_WORDS: usize = 7;

pub struct Query {
    pub words: Vec<Word>,
    /// Each term once, in the order of the prompt, without fillers.
    pub terms: Vec<QueryTerm>,
    pub pairs: Vec<Term>,
    pub letters: Vec<Term>,
    pub language: Languages,
    pub leaning: Leaning,
    pub asks_for_meaning: bool,
}

pub struct QueryTerm {
    pub term: Term,
    pub prefix: Option<Term>,
    /// Those that neither the prompt nor an earlier term has.
    pub synonyms: Vec<Term>,
    /// Of the word that starts with it, unless the prompt has said that in English too.
    pub translation: Option<Translation>,
    pub rarity: f32,
    /// 1 for the first term and falling, as a request tends to start with its point.
    pub earliness: f32,
    /// The prompt has it only where it says what is not wanted.
    pub is_declined: bool,
    /// It starts the last clause, where a prompt that sets the scene makes its request.
    pub is_closing: bool,
}

impl QueryTerm {
    /// Where else than under its own term the index may have this word: each list of postings,
    /// with the English term that it is kept under.
    pub fn translations<'a>(&self, index: &'a Index) -> impl Iterator<Item = (&'a Postings, Term)> {
        let english = self.translation.map_or(&[][..], |word| word.english);
        let both =
            english.iter().flat_map(|&term| [(&index.terms, term), (&index.translated, term)]);
        both.chain([(&index.translated, self.term)])
    }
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
            leaning: Leaning::new(&words, background),
            asks_for_meaning: asks_for_meaning(&words),
            words,
        }
    }
}

fn terms(words: &[Word], background: &Background) -> Vec<QueryTerm> {
    let mut terms: Vec<QueryTerm> = Vec::with_capacity(words.len());
    let mut places = FxHashMap::default();
    for (position, (word, is_declined)) in words.iter().zip(declined(words)).enumerate() {
        if word.is_filler {
            continue;
        }
        let at = *places.entry(word.term).or_insert(terms.len());
        match terms.get_mut(at) {
            Some(earlier) => earlier.is_declined &= is_declined,
            None => terms.push(QueryTerm {
                term: word.term,
                prefix: word.prefix(),
                synonyms: Vec::new(),
                translation: translate(&words[position..]),
                rarity: background.rarity(word),
                earliness: 4.0 / (4 + at) as f32,
                is_declined,
                is_closing: false,
            }),
        }
    }
    let last_clause = parts(words, Gap::Clause).last().unwrap_or_default();
    for word in telling(&words[last_clause]).take(CLOSING_WORDS) {
        terms[places[&word.term]].is_closing = true;
    }
    for (at, term) in terms.iter_mut().enumerate() {
        term.translation.take_if(|word| places.insert(word.english[0], at).is_some());
        let unclaimed = |&other: &Term| places.insert(other, at).is_none();
        term.synonyms = synonyms(term.term).iter().copied().filter(unclaimed).collect();
    }
    terms
}
