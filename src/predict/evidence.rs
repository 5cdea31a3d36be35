//! The ways in which a prompt matches each skill of a roster.

use super::index::{Index, Profile};
use super::leaning::Leaning;
use super::model::Background;
use super::postings::Posting;
use super::query::{Query, QueryTerm};

/// A number that is measured for every skill. All are 0 for a skill that shares no word.
#[derive(Clone, Copy)]
pub enum Signal {
    /// BM25, with a word weighed by its rarity at large and its distinctness in the roster.
    Words,
    /// The share of the prompt's rare words that is covered, counting early words more.
    EarlyWords,
    /// The shared words that open the description.
    OpeningWords,
    /// The shared words that start the prompt's last clause.
    ClosingWords,
    /// The best match with one phrase of the description.
    Phrase,
    WordPairs,
    /// Words that match only in their first four letters.
    Prefixes,
    Synonyms,
    /// Words that match through the glossary.
    Translations,
    /// The share of the prompt's runs of letters that is covered.
    Letters,
    /// The share of the name's runs of letters that the prompt has.
    NameLetters,
    /// The share of the name that the prompt has synonyms for.
    NameSynonyms,
    /// The prompt's first word, often its verb, is in the name.
    NameFirst,
    /// A long description matches more by chance.
    Wordiness,
    /// The share of the prompt, counted as for `EarlyWords`, that the description has only where
    /// it says what the skill is not for.
    RuledOut,
    /// Shared words that the prompt has only where it says what is not wanted.
    Declined,
}

/// The names of the first signals, which add up to a skill's relevance.
pub const RELEVANCE: [&str; Signal::RuledOut as usize] = [
    "words",
    "early_words",
    "opening_words",
    "closing_words",
    "phrase",
    "word_pairs",
    "prefixes",
    "synonyms",
    "translations",
    "letters",
    "name_letters",
    "name_synonyms",
    "name_first",
    "wordiness",
];
const SIGNALS: usize = Signal::Declined as usize + 1;

/// Every signal of every skill, for one prompt.
pub struct Evidence {
    /// One signal after another, as most passes touch one signal of many skills.
    values: Vec<f32>,
    skills: usize,
    pub(super) prompt: PromptTraits,
}

/// What is measured of the prompt as a whole.
pub struct PromptTraits {
    /// The summed rarity of its terms.
    pub weight: f32,
    pub terms: usize,
    /// The share of its weight that is in words that no skill has.
    pub unknown: f32,
    pub leaning: Leaning,
    pub asks_for_meaning: bool,
}

impl PromptTraits {
    fn new(index: &Index, query: &Query) -> Self {
        let weight = query.terms.iter().map(|term| term.rarity).sum();
        let unknown = query.terms.iter().filter(|term| index.terms.of(term.term).is_empty());
        Self {
            weight,
            terms: query.terms.len(),
            unknown: unknown.map(|term| term.rarity).sum::<f32>() / (weight + 0.3),
            leaning: query.leaning.clone(),
            asks_for_meaning: query.asks_for_meaning,
        }
    }
}

impl Evidence {
    pub(super) fn gather(index: &Index, query: &Query, background: &Background) -> Self {
        let skills = index.skills.len();
        let mut evidence = Self {
            values: vec![0.0; skills * SIGNALS],
            skills,
            prompt: PromptTraits::new(index, query),
        };
        evidence.add_terms(index, query, background);
        evidence.add_phrases(index, query);
        evidence.add_fragments(index, query);
        evidence.settle(&index.skills);
        evidence
    }

    /// The signals that add up to this skill's relevance.
    #[cfg(feature = "internals")]
    pub fn relevance_signals(&self, skill: usize) -> [f32; RELEVANCE.len()] {
        std::array::from_fn(|signal| self.values[signal * self.skills + skill])
    }

    /// Of each skill.
    pub(super) fn relevance(&self, weights: &[f64; RELEVANCE.len()]) -> Vec<f32> {
        let mut relevance = vec![0.0; self.skills];
        for (column, &weight) in self.values.chunks(self.skills.max(1)).zip(weights) {
            relevance.iter_mut().zip(column).for_each(|(sum, value)| *sum += weight as f32 * value);
        }
        relevance
    }

    pub(super) fn get(&self, signal: Signal, skill: usize) -> f32 {
        self.values[signal as usize * self.skills + skill]
    }

    /// Above 0 if the skill shares a word with the prompt, or nearly does.
    pub(super) fn contact(&self, skill: usize) -> f32 {
        self.get(Signal::Words, skill)
            + self.get(Signal::Prefixes, skill)
            + self.get(Signal::Synonyms, skill)
            + self.get(Signal::Translations, skill)
    }

    fn column(&mut self, signal: Signal) -> &mut [f32] {
        &mut self.values[signal as usize * self.skills..][..self.skills]
    }

    fn add(&mut self, signal: Signal, postings: &[Posting], amount: impl Fn(Posting) -> f32) {
        let column = self.column(signal);
        postings.iter().for_each(|&posting| column[posting.holder()] += amount(posting));
    }

    fn add_terms(&mut self, index: &Index, query: &Query, background: &Background) {
        let early = |term: &QueryTerm| term.rarity * term.earliness;
        let all_early = query.terms.iter().map(early).sum::<f32>() + 0.3;
        let mut matched = Matched { last: vec![0; self.skills], term: 0 };
        for term in &query.terms {
            let holders = index.terms.of(term.term);
            let weight = term.rarity * index.distinctness(holders);
            let share = early(term) / all_early;
            self.add(Signal::Words, holders, |posting| weight * posting.value);
            self.add(Signal::EarlyWords, holders, |posting| share * posting.value);
            self.add(Signal::OpeningWords, index.opening.of(term.term), |_| weight);
            if term.is_closing {
                self.add(Signal::ClosingWords, holders, |posting| weight * posting.value);
            }
            matched.next_term(holders);
            if term.is_declined {
                self.add(Signal::Declined, holders, |_| weight);
            } else {
                let ruled_out = index.ruled_out.of(term.term);
                self.add(Signal::RuledOut, ruled_out, |at| matched.unless(at, share));
            }
            if let Some(prefix) = term.prefix {
                let near = index.prefixes.of(prefix);
                self.add(Signal::Prefixes, near, |at| matched.unless(at, weight));
            }
            self.add_other_words(index, term, background, &mut matched);
        }
        if let Some(first) = query.terms.first() {
            let named = index.names.of(first.term);
            let distinctness = index.distinctness(named);
            self.add(Signal::NameFirst, named, |_| distinctness);
        }
    }

    /// Translations and synonyms of one term.
    fn add_other_words(
        &mut self,
        index: &Index,
        term: &QueryTerm,
        background: &Background,
        matched: &mut Matched,
    ) {
        let weight = |other, holders| background.rarity_of(other) * index.distinctness(holders);
        for (postings, english) in term.translations(index) {
            let holders = postings.of(english);
            if !holders.is_empty() {
                let weight = weight(english, holders);
                self.add(Signal::Translations, holders, |at| matched.unless(at, weight * at.value));
                matched.add(holders);
            }
        }
        for &synonym in &term.synonyms {
            let holders = index.terms.of(synonym);
            if !holders.is_empty() {
                let weight = term.earliness * weight(synonym, holders);
                self.add(Signal::Synonyms, holders, |at| matched.unless(at, weight));
                self.add(Signal::NameSynonyms, index.names.of(synonym), |posting| posting.value);
                matched.add(holders);
            }
        }
    }

    fn add_phrases(&mut self, index: &Index, query: &Query) {
        let mut shared = vec![0.0; index.phrases.len()];
        let best = self.column(Signal::Phrase);
        for term in &query.terms {
            for posting in index.phrase_terms.of(term.term) {
                let (shared, phrase) =
                    (&mut shared[posting.holder()], &index.phrases[posting.holder()]);
                *shared += term.rarity;
                // How much is shared, times the share of the phrase that this is.
                best[phrase.skill] =
                    best[phrase.skill].max(*shared * *shared / (phrase.weight + 0.3));
            }
        }
    }

    fn add_fragments(&mut self, index: &Index, query: &Query) {
        for &pair in &query.pairs {
            let holders = index.pairs.of(pair);
            let distinctness = index.distinctness(holders);
            self.add(Signal::WordPairs, holders, |_| distinctness);
        }
        let share = 1.0 / (query.letters.len() + 2) as f32;
        for &run in &query.letters {
            self.add(Signal::Letters, index.letters.of(run), |_| share);
            self.add(Signal::NameLetters, index.name_letters.of(run), |posting| posting.value);
        }
    }

    /// Drops chance fragments of skills that share no word, and flattens the sums that need it.
    fn settle(&mut self, profiles: &[Profile]) {
        let contact: Vec<_> = (0..self.skills).map(|skill| self.contact(skill)).collect();
        for signal in [Signal::Letters, Signal::NameLetters, Signal::WordPairs] {
            for (value, &contact) in self.column(signal).iter_mut().zip(&contact) {
                *value = if contact > 0.0 { *value } else { 0.0 };
            }
        }
        let wordiness = self.column(Signal::Wordiness).iter_mut().zip(profiles);
        for ((value, profile), contact) in wordiness.zip(contact) {
            *value = profile.wordiness * contact / (contact + 0.3);
        }
        for signal in [Signal::Phrase, Signal::Declined] {
            self.column(signal).iter_mut().for_each(|value| *value = value.sqrt());
        }
    }
}

/// The skills that have matched the current term of the prompt, which counts in one way only.
struct Matched {
    /// For each skill, the number of the last term that it matched.
    last: Vec<u32>,
    term: u32,
}

impl Matched {
    fn next_term(&mut self, holders: &[Posting]) {
        self.term += 1;
        self.add(holders);
    }

    fn add(&mut self, holders: &[Posting]) {
        holders.iter().for_each(|posting| self.last[posting.holder()] = self.term);
    }

    /// Nothing for a skill that has matched already.
    fn unless(&self, posting: Posting, amount: f32) -> f32 {
        if self.last[posting.holder()] == self.term { 0.0 } else { amount }
    }
}
