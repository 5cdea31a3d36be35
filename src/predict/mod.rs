//! The offline predictor: which skill would take a prompt, from names and descriptions alone.
//!
//! `words`, `clauses` and `language` read text, with `synonyms` and `glossary` as its
//! dictionaries. `index` holds a roster and `query` a prompt.
//! `evidence` matches the two, and `contest` turns that into probabilities with the numbers in
//! `model`, which the trainer fits.

mod call;
mod clauses;
mod contest;
mod cues;
mod evidence;
mod explain;
mod glossary;
mod index;
mod language;
mod leaning;
mod look_alike;
mod model;
mod offered;
mod postings;
mod predictor;
mod query;
mod synonyms;
mod which;
mod words;

#[cfg(test)]
mod tests;

pub use explain::{Basis, Explanation};
pub use look_alike::LookAlike;
pub use offered::Offered;
pub use predictor::{Forecast, Predictor};
pub use which::{Candidate, Which, WhichOptions};

/// What the trainer needs, so that it fits the very features that are shipped.
#[cfg(feature = "internals")]
pub mod training {
    use std::collections::BTreeSet;

    pub use super::contest::{Contest, FITS, TAKES};
    pub use super::evidence::{Evidence, RELEVANCE};
    use super::leaning::{self, START, Wording};
    pub use super::model::{Background, FEW_SKILLS, Model, Weights};
    pub use super::predictor::{Prediction, Predictor};
    use super::words::{Word, words};

    /// The distinct stems of a text's words, as the table of rarities spells them.
    pub fn stems(text: &str) -> BTreeSet<String> {
        words(text).iter().filter(|word| !word.is_filler).map(spell).collect()
    }

    /// A prompt's distinct words and word pairs, as the table of leanings spells them.
    pub fn wordings(prompt: &str) -> BTreeSet<String> {
        let spell_wording = |wording| match wording {
            Wording::Word(word) => spell(word),
            Wording::Pair(first, second) => {
                format!("{} {}", first.map_or(START.into(), spell), spell(second))
            }
        };
        leaning::wordings(&words(prompt)).map(spell_wording).collect()
    }

    fn spell(word: &Word) -> String {
        if word.is_filler { word.text.clone() } else { super::words::stem(&word.text).into() }
    }
}
