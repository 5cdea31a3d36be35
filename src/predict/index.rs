//! What a model sees of a roster, indexed so that a prompt touches only the skills that it matches.

use rustc_hash::FxHashSet;

use super::clauses::{parts, ruled_out};
use super::glossary::translate;
use super::language::Languages;
use super::model::Background;
use super::postings::{Posting, Postings, Sightings};
use super::words::{Gap, Term, Word, words};
use crate::skill::Roster;

/// How many words count as the opening of a description, where it says what the skill does.
const OPENING_WORDS: usize = 8;

/// Holders are positions in the roster. Only `ruled_out` has what a skill is not for.
pub struct Index {
    /// Of the name and description, valued by BM25's saturating term frequency.
    pub terms: Postings,
    /// The English for their words in other languages, valued in the same way.
    pub translated: Postings,
    pub opening: Postings,
    pub prefixes: Postings,
    pub pairs: Postings,
    pub letters: Postings,
    pub ruled_out: Postings,
    /// Valued by their share of the name, as are `name_letters`.
    pub names: Postings,
    pub name_letters: Postings,
    /// Held by positions in `phrases`.
    pub phrase_terms: Postings,
    pub phrases: Vec<Phrase>,
    pub skills: Vec<Profile>,
    pub candidates: usize,
}

/// A stretch of a description between punctuation marks, such as one quoted trigger.
pub struct Phrase {
    pub skill: usize,
    /// The summed rarity of its words.
    pub weight: f32,
}

#[derive(Clone, Copy, Default)]
pub struct Profile {
    pub is_candidate: bool,
    /// The description's words, without fillers and what it rules out.
    pub length: f32,
    /// That length on a log scale, where 0 is typical.
    pub wordiness: f32,
    pub languages: Languages,
}

impl Index {
    pub fn new(roster: &Roster, seen: &[Option<String>], background: &Background) -> Self {
        let names = roster.skills.iter().map(|skill| skill.name.to_lowercase()).collect();
        let mut builder = Builder::default();
        let profiles = roster.skills.iter().enumerate().map(|(at, skill)| match seen.get(at) {
            Some(Some(text)) => builder.add(at, &skill.name, text, &names, background),
            _ => Profile::default(),
        });
        let skills: Vec<_> = profiles.collect();
        let candidates = skills.iter().filter(|skill| skill.is_candidate).count();
        let shares = |sightings| {
            Postings::from(sightings)
                .into_shares(skills.len(), |holders| distinctness(holders, candidates))
        };
        let frequencies = |sightings| {
            Postings::from(sightings)
                .revalue(|posting| saturated(posting.value, skills[posting.holder()].length))
        };
        Self {
            terms: frequencies(builder.terms),
            translated: frequencies(builder.translated),
            opening: builder.opening.into(),
            prefixes: builder.prefixes.into(),
            pairs: builder.pairs.into(),
            letters: builder.letters.into(),
            ruled_out: builder.ruled_out.into(),
            names: shares(builder.names),
            name_letters: shares(builder.name_letters),
            phrase_terms: builder.phrase_terms.into(),
            phrases: builder.phrases,
            skills,
            candidates,
        }
    }

    /// Whether the skill's name or description has the term, other than to rule it out.
    pub fn has(&self, skill: usize, term: Term) -> bool {
        self.terms.holds(skill, term)
    }

    /// How well a term tells the roster's skills apart: 1 if at most one has it, near 0 if all do.
    pub fn distinctness(&self, holders: &[Posting]) -> f32 {
        distinctness(holders.len(), self.candidates)
    }
}

fn distinctness(holders: usize, candidates: usize) -> f32 {
    // Two imagined rivals keep this above zero in a roster of one.
    let skills = (candidates + 2) as f32;
    (skills / holders.max(1) as f32).ln() / skills.ln()
}

/// BM25's term frequency. The typical length is fixed, so that a skill's rivals do not change it.
fn saturated(count: f32, length: f32) -> f32 {
    const K1: f32 = 1.2;
    const B: f32 = 0.6;
    const TYPICAL_LENGTH: f32 = 60.0;
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length / TYPICAL_LENGTH))
}

/// Each two words that follow one another in a clause, fillers included.
pub fn neighbours(words: &[Word]) -> impl Iterator<Item = &[Word; 2]> {
    words.array_windows().filter(|[_, second]| second.gap < Gap::Clause && !second.is_unspaced())
}

pub fn word_pairs(words: &[Word]) -> impl Iterator<Item = Term> {
    neighbours(words).map(|[first, second]| first.term.then(second.term))
}

/// The distinct runs of letters in these words.
pub fn letter_runs<'a>(words: impl IntoIterator<Item = &'a Word>) -> Vec<Term> {
    let mut runs = Vec::new();
    words.into_iter().for_each(|word| word.push_letter_runs(&mut runs));
    distinct(runs)
}

pub fn distinct(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_unstable();
    terms.dedup();
    terms
}

#[derive(Default)]
struct Builder {
    terms: Sightings,
    translated: Sightings,
    opening: Sightings,
    prefixes: Sightings,
    pairs: Sightings,
    letters: Sightings,
    ruled_out: Sightings,
    names: Sightings,
    name_letters: Sightings,
    phrase_terms: Sightings,
    phrases: Vec<Phrase>,
}

impl Builder {
    fn add(
        &mut self,
        skill: usize,
        name: &str,
        text: &str,
        roster_names: &FxHashSet<String>,
        background: &Background,
    ) -> Profile {
        let (name_words, mut text_words) = (words(name), words(text));
        let languages = Languages::of_description(if text_words.is_empty() {
            &name_words
        } else {
            &text_words
        });
        let mut marks = ruled_out(&text_words, name, roster_names).into_iter();
        let against: Vec<_> = text_words.extract_if(.., |_| marks.next() == Some(true)).collect();
        self.ruled_out.add(skill, telling(&against).map(|word| word.term));

        let all = || telling(&name_words).chain(telling(&text_words));
        self.terms.add(skill, all().map(|word| word.term));
        for words in [&name_words, &text_words] {
            let translations = (0..words.len()).filter_map(|at| translate(&words[at..]));
            self.translated.add(skill, translations.flat_map(|word| word.english).copied());
        }
        self.prefixes.add(skill, all().filter_map(Word::prefix));
        self.letters.add(skill, letter_runs(all()));
        self.names.add(skill, telling(&name_words).map(|word| word.term));
        self.name_letters.add(skill, letter_runs(telling(&name_words)));
        self.opening.add(skill, telling(&text_words).take(OPENING_WORDS).map(|word| word.term));
        self.pairs.add(skill, word_pairs(&text_words));
        self.add_phrases(skill, &text_words, background);

        let length = telling(&text_words).count() as f32;
        Profile { is_candidate: true, length, wordiness: ((length + 5.0) / 55.0).ln(), languages }
    }

    fn add_phrases(&mut self, skill: usize, words: &[Word], background: &Background) {
        let phrases = parts(words, Gap::Phrase)
            .flat_map(|phrase| words[phrase].split(|word| word.text == "or"));
        for phrase in phrases {
            let mut terms: Vec<_> = telling(phrase).collect();
            terms.sort_unstable_by_key(|word| word.term);
            terms.dedup_by_key(|word| word.term);
            let weight = terms.iter().map(|word| background.rarity(word)).sum();
            self.phrase_terms.add(self.phrases.len(), terms.iter().map(|word| word.term));
            self.phrases.push(Phrase { skill, weight });
        }
    }
}

pub fn telling(words: &[Word]) -> impl Iterator<Item = &Word> {
    words.iter().filter(|word| !word.is_filler)
}
