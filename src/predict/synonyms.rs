//! Everyday words that stand for one another, such as "merge" and "combine".

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::{Term, stem};

static SYNONYMS: LazyLock<FxHashMap<Term, Vec<Term>>> = LazyLock::new(|| {
    let mut synonyms = FxHashMap::<_, Vec<_>>::default();
    for line in include_str!("data/synonyms.txt").lines().filter(|line| !line.starts_with('#')) {
        let group: Vec<_> = line.split_whitespace().map(|word| Term::of(&stem(word))).collect();
        for &term in &group {
            synonyms.entry(term).or_default().extend(group.iter().filter(|&&other| other != term));
        }
    }
    synonyms
});

pub fn synonyms(term: Term) -> &'static [Term] {
    SYNONYMS.get(&term).map_or(&[], Vec::as_slice)
}
