//! The numbers that the trainer fits. They are compiled in as the tables that it writes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::contest::{FITS, TAKES};
use super::evidence::RELEVANCE;
use super::words::{Term, Word};

const WEIGHTS: &str = include_str!("data/weights.tsv");
const RARITY: &str = include_str!("data/rarity.tsv");

/// Everything that the predictor has learned.
pub struct Model {
    /// How rare words are at large.
    pub background: Background,
    /// How much each feature counts.
    pub weights: Weights,
}

impl Model {
    pub(super) fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Model> = LazyLock::new(|| Model {
            background: Background::new(rows(RARITY)),
            weights: Weights::from_rows(&rows(WEIGHTS).collect::<Vec<_>>()),
        });
        &SHIPPED
    }
}

/// The names and numbers of a table. Its comments have no tab.
fn rows(table: &str) -> impl Iterator<Item = (&str, f64)> {
    table.lines().filter_map(|line| {
        let (name, number) = line.split_once('\t')?;
        Some((name, number.parse().ok()?))
    })
}

/// How rare words are in descriptions and prompts at large, from near 0 to 1 for an unknown word.
pub struct Background(FxHashMap<Term, f32>);

impl Background {
    /// Takes stems and their rarity.
    pub fn new<'a>(rarities: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        Self(rarities.into_iter().map(|(stem, rarity)| (Term::of(stem), rarity as f32)).collect())
    }

    pub(super) fn rarity(&self, word: &Word) -> f32 {
        // Pairs of characters overlap and often straddle two words, so each says less than a word.
        self.rarity_of(word.term) * if word.is_unspaced() { 0.7 } else { 1.0 }
    }

    pub(super) fn rarity_of(&self, term: Term) -> f32 {
        self.0.get(&term).copied().unwrap_or(1.0)
    }
}

/// The coefficients of the three models.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Weights {
    /// Of a skill's relevance to a prompt.
    pub relevance: [f64; RELEVANCE.len()],
    /// Of "the prompt is one for a skill".
    pub fits: [f64; FITS.len()],
    /// Of "this skill takes it".
    pub takes: [f64; TAKES.len()],
    /// A verdict is sure when its probability is at least this.
    pub sure: f64,
}

impl Weights {
    /// Each number, with its name in the table.
    pub fn named(&mut self) -> Vec<(String, &mut f64)> {
        let models = [
            ("relevance", &RELEVANCE[..], &mut self.relevance[..]),
            ("fits", &FITS, &mut self.fits),
            ("takes", &TAKES, &mut self.takes),
        ];
        let named = models.into_iter().flat_map(|(model, features, weights)| {
            features.iter().map(move |feature| format!("{model}.{feature}")).zip(weights)
        });
        named.chain([("sure".into(), &mut self.sure)]).collect()
    }

    /// A feature that is newer than the table counts for nothing, so the trainer can still be built.
    fn from_rows(rows: &[(&str, f64)]) -> Self {
        let mut weights = Self::default();
        for (name, weight) in weights.named() {
            *weight = rows.iter().find(|row| row.0 == name).map_or(0.0, |row| row.1);
        }
        weights
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_table_was_fitted_to_these_features() {
        let features: Vec<_> = Weights::default().named().into_iter().map(|row| row.0).collect();
        assert_eq!(rows(WEIGHTS).map(|row| row.0).collect::<Vec<_>>(), features);
    }

    #[test]
    fn every_row_of_the_word_table_is_read() {
        let listed = RARITY.lines().filter(|line| !line.starts_with('#')).count();
        assert!(listed > 1000);
        assert_eq!(Model::shipped().background.0.len(), listed);
    }
}
