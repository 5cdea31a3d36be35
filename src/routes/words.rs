//! English words that say nothing about which skill a prompt is for.

use std::borrow::Cow;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

/// Words that hold a sentence together.
const GRAMMAR: &str = "a about above across after again against all also am an and any are as at \
    be because been before being between both but by can could did do does doing down during each \
    either every for from had has have he her here him his how i if in into is it its just like me \
    might more most must my no nor not now of off on once only onto or other our out over own per \
    please same she should so some such than that the their them then there these they this those \
    through to too under until up upon us very via vs was we were what when where whether which \
    while who why will with within without would yes you your";

/// Words that turn up in requests of every kind.
const GENERIC: &str = "add ask build change check create edit file files find first get give go \
    good help keep know last let list look make need new next old one open put quickly run say see \
    set show start take tell thing think time today try turn two update use using want way work \
    working write";

pub fn is_grammar(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| GRAMMAR.split(' ').collect());
    WORDS.contains(word)
}

pub fn is_common(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| common().collect());
    WORDS.contains(word)
}

pub fn common() -> impl Iterator<Item = &'static str> {
    GRAMMAR.split(' ').chain(GENERIC.split(' '))
}

/// The words of a file in `data`.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}

/// What all forms of an English word in lower case have in common.
pub fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::create(Algorithm::English).stem(word)
}

/// The words of a text, without the punctuation around them. Unlike `text::words`, it keeps
/// `c++` and `node.js` whole, as the router matches them.
pub fn bare_words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| match c {
        '.' | '+' | '#' | '_' | '\'' | '’' => false,
        '\u{a0}'..='\u{bf}' | '\u{2000}'..='\u{2bff}' | '\u{3000}'..='\u{303f}' => true,
        '\u{feff}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}' => true,
        _ => c.is_control() || (c.is_ascii() && !c.is_ascii_alphanumeric()),
    };
    text.split(is_gap)
        .map(|word| word.trim_matches(['.', '\'', '’']))
        .filter(|word| !word.is_empty())
}
