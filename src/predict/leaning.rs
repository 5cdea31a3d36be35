//! Whether a prompt is worded like those that skills take, or like those that a model answers by
//! itself: "explain…", "write a Python function…".

use super::index::neighbours;
use super::model::Background;
use super::words::{Term, Word};

/// Stands before a prompt's first word, which makes a pair of its own with it.
pub const START: &str = "^";

/// The leanings of a prompt's words and word pairs.
#[derive(Clone)]
pub struct Leaning {
    /// Each known wording's one or two terms, and how far it leans.
    known: Vec<([Term; 2], f32)>,
    wordings: usize,
}

impl Leaning {
    pub fn new(words: &[Word], background: &Background) -> Self {
        let term = |word: Option<&Word>| word.map_or(Term::of(START), |word| word.term);
        let keyed = wordings(words).map(|wording| match wording {
            Wording::Word(word) => (word.term, [word.term; 2]),
            Wording::Pair(first, second) => {
                (term(first).then(second.term), [term(first), second.term])
            }
        });
        let mut keyed: Vec<_> = keyed.collect();
        keyed.sort_unstable_by_key(|&(key, _)| key);
        keyed.dedup_by_key(|&mut (key, _)| key);
        let known =
            keyed.iter().filter_map(|&(key, terms)| Some((terms, background.leaning(key)?)));
        Self { known: known.collect(), wordings: keyed.len() }
    }

    /// Above 0 towards a skill. Leaves out the wordings that have one of these terms.
    pub fn without(&self, is_left_out: impl Fn(Term) -> bool) -> f32 {
        let kept = self.known.iter().filter(|(terms, _)| !terms.iter().copied().any(&is_left_out));
        kept.map(|(_, leaning)| leaning).sum::<f32>() / ((self.wordings + 1) as f32).sqrt()
    }
}

/// What may have a leaning.
pub enum Wording<'a> {
    Word(&'a Word),
    /// Two words that follow one another in a clause. `None` is [`START`].
    Pair(Option<&'a Word>, &'a Word),
}

pub fn wordings(words: &[Word]) -> impl Iterator<Item = Wording<'_>> {
    let pairs = neighbours(words).map(|[first, second]| Wording::Pair(Some(first), second));
    let opening = words.first().map(|first| Wording::Pair(None, first));
    words.iter().map(Wording::Word).chain(opening).chain(pairs)
}
