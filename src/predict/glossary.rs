//! English for the everyday words of a few other languages. Many authors describe a skill in one
//! language and prompt in another, and English is where the two meet.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::{Gap, Term, Word, words};

/// A word of an unspaced script is read as up to this many overlapping pairs.
const MOST_PAIRS: usize = 8;

static ENGLISH: LazyLock<FxHashMap<Term, Vec<Term>>> = LazyLock::new(|| {
    let mut glossary = FxHashMap::<_, Vec<_>>::default();
    for (english, foreign) in entries() {
        let english: Vec<_> = words(english).iter().map(|word| word.term).collect();
        for key in foreign.split_whitespace().filter_map(|word| keys(&words(word)).last()) {
            glossary.entry(key).or_default().extend(&english);
        }
    }
    glossary
});

fn entries() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("data/glossary.txt").lines().filter_map(|line| line.split_once(':'))
}

/// A word that the glossary has.
#[derive(Clone, Copy)]
pub struct Translation {
    pub english: &'static [Term],
    /// Where the word ends in its text, which may be past its first pair.
    pub end: usize,
}

/// Of the longest known word that `words` start with.
pub fn translate(words: &[Word]) -> Option<Translation> {
    // Text in Latin letters never loads the glossary.
    words.first().filter(|word| word.text.starts_with(|c| c >= '\u{0400}'))?;
    let known = keys(words).zip(words).filter_map(|(key, last)| {
        Some(Translation { english: ENGLISH.get(&key)?, end: last.span.end })
    });
    known.last()
}

/// The term of the first word, then of that with each further pair of the same run.
fn keys(words: &[Word]) -> impl Iterator<Item = Term> {
    let continues = |word: &&Word| word.gap == Gap::Joined && word.is_unspaced();
    let run = words.first().into_iter().chain(words.iter().skip(1).take_while(continues));
    run.take(MOST_PAIRS).scan(None, |key: &mut Option<Term>, word| {
        *key = Some(key.map_or(word.term, |key| key.then(word.term)));
        *key
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_is_found_whole() {
        for (english, foreign) in entries() {
            for word in foreign.split_whitespace() {
                let found = translate(&words(word)).expect(word);
                assert!(found.english.contains(&words(english)[0].term), "{word}");
                assert_eq!(found.end, word.len(), "{word}");
            }
        }
    }

    #[test]
    fn the_longest_word_wins() {
        let english = |text| translate(&words(text)).map(|found| found.english[0]);
        assert_eq!(english("数据库很慢"), Some(words("database")[0].term));
        assert_eq!(english("数据很多"), Some(words("data")[0].term));
        assert_eq!(english("很多数据"), None);
    }
}
