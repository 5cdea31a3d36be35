//! Short fixed phrases that change what the words around them mean.

use super::words::{Gap, Term, Word, words};

pub struct Cues(Vec<Vec<Term>>);

impl Cues {
    /// `phrases` are separated by commas.
    pub fn new(phrases: &str) -> Self {
        let terms = |phrase| words(phrase).iter().map(|word| word.term).collect();
        Self(phrases.split(',').map(terms).collect())
    }

    /// The length of the cue that `words` start with.
    pub fn starting(&self, words: &[Word]) -> Option<usize> {
        let starts = |cue: &&Vec<Term>| {
            words.get(..cue.len()).is_some_and(|words| {
                words.iter().map(|word| &word.term).eq(cue.iter())
                    && words.iter().skip(1).all(|word| word.gap < Gap::Phrase)
            })
        };
        self.0.iter().find(starts).map(Vec::len)
    }

    pub fn within(&self, words: &[Word]) -> bool {
        (0..words.len()).any(|at| self.starting(&words[at..]).is_some())
    }
}
