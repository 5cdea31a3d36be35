//! An inverted index in one allocation.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::words::Term;

/// A skill, or a phrase, that has a term.
#[derive(Clone, Copy, Debug)]
pub struct Posting {
    holder: u32,
    /// How often it has the term, until [`Postings::revalue`] makes it something else.
    pub value: f32,
}

impl Posting {
    pub fn holder(self) -> usize {
        self.holder as usize
    }
}

/// Terms and their holders, in the order found.
#[derive(Default)]
pub struct Sightings(Vec<(Term, u32)>);

impl Sightings {
    pub fn add(&mut self, holder: usize, terms: impl IntoIterator<Item = Term>) {
        // The limits on a roster keep holders far below this.
        let holder = u32::try_from(holder).unwrap_or(u32::MAX);
        self.0.extend(terms.into_iter().map(|term| (term, holder)));
    }
}

pub struct Postings {
    ranges: FxHashMap<Term, Range<usize>>,
    postings: Vec<Posting>,
}

impl From<Sightings> for Postings {
    fn from(Sightings(mut sightings): Sightings) -> Self {
        sightings.sort_unstable();
        let mut ranges = FxHashMap::default();
        let mut postings = Vec::new();
        for of_term in sightings.chunk_by(|a, b| a.0 == b.0) {
            let start = postings.len();
            let holders = of_term.chunk_by(|a, b| a == b);
            postings.extend(
                holders.map(|same| Posting { holder: same[0].1, value: same.len() as f32 }),
            );
            ranges.insert(of_term[0].0, start..postings.len());
        }
        Self { ranges, postings }
    }
}

impl Postings {
    /// In the order of the holders.
    pub fn of(&self, term: Term) -> &[Posting] {
        self.ranges.get(&term).map_or(&[], |range| &self.postings[range.clone()])
    }

    pub fn holds(&self, holder: usize, term: Term) -> bool {
        self.of(term).binary_search_by_key(&holder, |posting| posting.holder()).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Term, &[Posting])> {
        self.ranges.iter().map(|(&term, range)| (term, &self.postings[range.clone()]))
    }

    #[must_use]
    pub fn revalue(mut self, value: impl Fn(Posting) -> f32) -> Self {
        self.postings.iter_mut().for_each(|posting| posting.value = value(*posting));
        self
    }

    /// Makes each value the term's share of its holder, where `weight` weighs a term by the number
    /// of its holders.
    #[must_use]
    pub fn into_shares(mut self, holders: usize, weight: impl Fn(usize) -> f32) -> Self {
        for range in self.ranges.values() {
            let weight = weight(range.len());
            self.postings[range.clone()].iter_mut().for_each(|posting| posting.value = weight);
        }
        let mut totals = vec![0.0; holders];
        self.postings.iter().for_each(|posting| totals[posting.holder()] += posting.value);
        self.revalue(|posting| posting.value / totals[posting.holder()])
    }
}
