//! The offline predictor: which skill would take a prompt, from names and descriptions alone.
//!
//! `words`, `clauses` and `language` read text. `index` holds a roster and `query` a prompt.
//! `evidence` matches the two, and `contest` turns that into probabilities with the numbers in
//! `model`, which the trainer fits.

mod call;
mod clauses;
mod contest;
mod cues;
mod evidence;
mod explain;
mod index;
mod language;
mod look_alike;
mod model;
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
pub use predictor::{Prediction, Predictor};
pub use which::{Candidate, Which, WhichOptions};

/// What the trainer needs, so that it fits the very features that are shipped.
#[cfg(feature = "internals")]
pub mod training {
    pub use super::contest::{Contest, FITS, TAKES};
    pub use super::evidence::{Evidence, RELEVANCE};
    pub use super::model::{Background, Model, Weights};
    pub use super::predictor::{Prediction, Predictor};

    /// The distinct stems of a text's words, as the background table spells them.
    pub fn stems(text: &str) -> std::collections::BTreeSet<String> {
        let words = super::words::words(text).into_iter().filter(|word| !word.is_filler);
        words.map(|word| super::words::stem(&word.text).into_owned()).collect()
    }
}
