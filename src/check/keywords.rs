//! The words of a description or a prompt that could tell one skill from another.

use std::collections::BTreeMap;

use rust_stemmers::{Algorithm, Stemmer};

use crate::text::{is_unspaced, words};

/// Sorted, for a binary search.
const COMMON: [&str; 29] = [
    "about", "agent", "agents", "also", "asks", "before", "being", "code", "does", "from", "have",
    "help", "helps", "into", "needs", "should", "skill", "skills", "task", "that", "their", "this",
    "tool", "used", "user", "what", "when", "with", "work",
];

/// Whether a rule that looks for English phrases has anything to say about `text`.
pub fn is_mostly_latin(text: &str) -> bool {
    if text.is_ascii() {
        return true;
    }
    let other = text.chars().filter(|c| c.is_alphabetic() && *c > '\u{24f}').count();
    other * 5 < text.chars().filter(|c| c.is_alphabetic()).count()
}

/// The words of `shortest` or more characters, lower-cased, with repeats. In unspaced scripts,
/// every pair of neighbouring characters.
pub fn keywords(text: &str, shortest: usize) -> impl Iterator<Item = String> {
    let words = words(text)
        .filter(move |word| word.chars().count() >= shortest)
        .map(str::to_lowercase)
        .filter(|word| COMMON.binary_search(&word.as_str()).is_err());
    let pairs = text.chars().zip(text.chars().skip(1));
    words.chain(
        pairs.filter(|&(a, b)| is_unspaced(a) && is_unspaced(b)).map(|(a, b)| format!("{a}{b}")),
    )
}

/// Keywords by their stems, so that `invoice` meets `invoices`.
pub struct Stems(BTreeMap<String, String>);

impl Stems {
    pub fn of(text: &str) -> Self {
        // Names of formats and tools are often three letters long, and so are these.
        const SHORT: [&str; 24] = [
            "all", "and", "any", "are", "but", "can", "for", "get", "has", "how", "its", "may",
            "new", "not", "now", "one", "our", "out", "the", "use", "was", "who", "why", "you",
        ];
        let stemmer = Stemmer::create(Algorithm::English);
        let words = keywords(text, 3).filter(|word| !SHORT.contains(&word.as_str()));
        Self(words.map(|word| (stemmer.stem(&word).into_owned(), word)).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words of `text`, as it spells them, that are also here.
    pub fn shared_with(&self, text: &str) -> Vec<String> {
        let shared = Self::of(text).0.into_iter().filter(|(stem, _)| self.0.contains_key(stem));
        shared.map(|(_, word)| word).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inflections_short_names_and_unspaced_scripts_overlap() {
        assert!(COMMON.is_sorted());
        let stems = Stems::of("Reconciles invoices and PDF files. 合并发票");
        assert_eq!(stems.shared_with("the invoice pdf and 发票"), ["invoice", "pdf", "发票"]);
    }
}
