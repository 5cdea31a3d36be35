//! The table of how rare each word is in descriptions and prompts at large.

use std::collections::{BTreeMap, BTreeSet};

use skillcue::internals::training::{Background, stems};

use crate::corpus::Repository;
use crate::leaning::Tally;

/// A word of only one repository says nothing about the others, and stays out of the tables.
pub const FEWEST_REPOSITORIES: usize = 2;
/// The part of a word's rarity that comes from descriptions. The rest comes from prompts.
const DESCRIPTIONS_PART: f64 = 0.35;

/// Some texts of one repository, and how many have each stem. Both are scaled down for a large
/// repository, so that its subject does not pass for common speech.
pub struct Sample {
    texts: f64,
    having: BTreeMap<String, f64>,
}

impl Sample {
    pub fn of_descriptions(texts: impl Iterator<Item = String>) -> Self {
        Self::new(&texts.collect(), 40.0)
    }

    pub fn of_prompts(texts: impl Iterator<Item = String>) -> Self {
        Self::new(&texts.collect(), 150.0)
    }

    fn new(texts: &BTreeSet<String>, most: f64) -> Self {
        let each = (most / texts.len() as f64).min(1.0);
        let mut having = BTreeMap::new();
        for stem in texts.iter().flat_map(|text| stems(text)) {
            *having.entry(stem).or_default() += each;
        }
        Self { texts: each * texts.len() as f64, having }
    }
}

/// Samples of one kind, added up.
#[derive(Default)]
struct Pool<'a> {
    texts: f64,
    /// For each stem, the texts and the repositories that have it.
    having: BTreeMap<&'a str, (f64, usize)>,
}

impl<'a> Pool<'a> {
    fn add(&mut self, sample: &'a Sample) {
        self.texts += sample.texts;
        for (stem, texts) in &sample.having {
            let sum = self.having.entry(stem).or_default();
            *sum = (sum.0 + texts, sum.1 + 1);
        }
    }

    /// Inverse document frequency, scaled so that an unknown word has 1.
    fn rarity(&self, stem: &str, without: Option<&Sample>) -> f64 {
        let own = without.and_then(|sample| sample.having.get(stem));
        let (texts, repositories) = self.having.get(stem).copied().unwrap_or_default();
        if repositories - usize::from(own.is_some()) < FEWEST_REPOSITORIES {
            return 1.0;
        }
        let all = self.texts - without.map_or(0.0, |sample| sample.texts) + 2.0;
        (all / (texts - own.unwrap_or(&0.0) + 1.0)).ln() / all.ln()
    }
}

/// All that is counted of some repositories' words.
pub struct Counts<'a> {
    descriptions: Pool<'a>,
    prompts: Pool<'a>,
    pub votes: Tally<'a>,
}

impl<'a> Counts<'a> {
    pub fn of(repositories: &[&'a Repository]) -> Self {
        let votes = Tally::of(repositories.iter().map(|repository| &repository.votes));
        let mut counts = Self { descriptions: Pool::default(), prompts: Pool::default(), votes };
        for repository in repositories {
            counts.descriptions.add(&repository.descriptions);
            counts.prompts.add(&repository.prompts);
        }
        counts
    }

    /// Each known stem's rarity, as it would be without one of the counted repositories.
    pub fn rarities(&self, without: Option<&Repository>) -> BTreeMap<&'a str, f64> {
        let pools = [&self.descriptions, &self.prompts];
        let known = pools.into_iter().flat_map(|pool| &pool.having);
        let known = known.filter(|(_, sum)| sum.1 >= FEWEST_REPOSITORIES);
        let rarity = |stem| {
            let described = self.descriptions.rarity(stem, without.map(|one| &one.descriptions));
            let asked = self.prompts.rarity(stem, without.map(|one| &one.prompts));
            DESCRIPTIONS_PART * described + (1.0 - DESCRIPTIONS_PART) * asked
        };
        known.map(|(&stem, _)| (stem, rarity(stem))).collect()
    }

    pub fn background(&self, without: Option<&Repository>) -> Background {
        Background::new(self.rarities(without), self.votes.leanings(without.map(|one| &one.votes)))
    }
}
