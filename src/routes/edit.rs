//! How one key differs from another, keyword by keyword.

use super::score::{Key, Part};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Drop(String),
    /// `removed` has the words that the keyword loses.
    Reword {
        from: String,
        to: String,
        removed: Vec<String>,
    },
    Add(String),
}

/// Whether a word of a keyword is in brackets, so that it adds to the length and never matches.
pub fn is_muted(word: &str) -> bool {
    word.starts_with('(') && word.ends_with(')')
}

/// What becomes of the old keywords, in their order, and then the new ones.
pub fn edits(old: &str, new: &str) -> Vec<Edit> {
    let (mut gone, mut come) = (Key::new(old).parts, Key::new(new).parts);
    gone.retain(|part| take(&mut come, |other| other.written == part.written).is_none());
    let mut edits = Vec::new();
    for Part { written, term, .. } in gone {
        let is_made_from_it = |other: &Part| {
            let is_old = |word: &str| term.pieces.iter().any(|old| **old == *word);
            let mut words = other.term.pieces.iter();
            words.all(|word| is_old(word) || is_old(word.trim_matches(['(', ')'])))
        };
        edits.push(match take(&mut come, is_made_from_it) {
            Some(new) => {
                let lost = term.pieces.iter().filter(|word| !new.term.pieces.contains(word));
                let removed = lost.map(ToString::to_string).collect();
                Edit::Reword { from: written, to: new.written, removed }
            }
            None => Edit::Drop(written),
        });
    }
    edits.extend(come.into_iter().map(|part| Edit::Add(part.written)));
    edits
}

fn take(parts: &mut Vec<Part>, is_wanted: impl Fn(&Part) -> bool) -> Option<Part> {
    parts.iter().position(is_wanted).map(|at| parts.remove(at))
}
