//! Text as terms.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};

pub struct Word {
    pub term: String,
    pub span: Range<usize>,
}

pub fn words(text: &str) -> Vec<Word> {
    let stemmer = Stemmer::create(Algorithm::English);
    let mut at = 0;
    let mut words = Vec::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        if word.len() > 2 {
            let term = stemmer.stem(&word.to_lowercase()).into_owned();
            words.push(Word { term, span: at..at + word.len() });
        }
        at += piece.len();
    }
    words
}
