//! The numbers that the trainer fits. They are compiled in as the tables that it writes.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::contest::{FITS, TAKES};
use super::evidence::RELEVANCE;
use super::words::{Term, Word};

const WEIGHTS: &str = include_str!("data/weights.tsv");
const RARITY: &str = include_str!("data/rarity.tsv");
const LEANING: &str = include_str!("data/leaning.tsv");

/// Among this many skills or fewer, a near miss has no rival to go to, and looks like a hit.
pub const FEW_SKILLS: usize = 3;

/// Everything that the predictor has learned.
pub struct Model {
    /// What is known of words at large.
    pub background: Background,
    /// How much each feature counts.
    pub weights: Weights,
}

impl Model {
    pub(super) fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Model> = LazyLock::new(|| Model {
            background: Background::new(rows(RARITY), rows(LEANING)),
            weights: Weights::from_rows(&rows(WEIGHTS)),
        });
        &SHIPPED
    }
}

/// The names and numbers of a table. Its comments have no tab. Every run parses the tables, and a
/// list's length lets the maps be allocated once.
fn rows(table: &str) -> Vec<(&str, f64)> {
    let rows = table.lines().filter_map(|line| {
        let tab = line.bytes().position(|byte| byte == b'\t')?;
        Some((&line[..tab], line[tab + 1..].parse().ok()?))
    });
    rows.collect()
}

/// What is known of words from descriptions and prompts at large.
pub struct Background {
    /// From near 0 to 1, which is also that of an unknown word.
    rarities: FxHashMap<Term, f32>,
    /// Log-odds, above 0 for a wording that is commoner in prompts that should fire a skill.
    leanings: FxHashMap<Term, f32>,
}

impl Background {
    /// Takes the rows of the two tables. A row is of a stem, or of two with a space between.
    pub fn new<'a>(
        rarities: impl IntoIterator<Item = (&'a str, f64)>,
        leanings: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Self {
        let keyed = |(stems, value): (&str, f64)| match stems.split_once(' ') {
            Some((first, second)) => (Term::of(first).then(Term::of(second)), value as f32),
            None => (Term::of(stems), value as f32),
        };
        Self {
            rarities: rarities.into_iter().map(keyed).collect(),
            leanings: leanings.into_iter().map(keyed).collect(),
        }
    }

    pub(super) fn leaning(&self, term: Term) -> Option<f32> {
        self.leanings.get(&term).copied()
    }

    pub(super) fn rarity(&self, word: &Word) -> f32 {
        // Pairs of characters overlap and often straddle two words, so each says less than a word.
        self.rarity_of(word.term) * if word.is_unspaced() { 0.7 } else { 1.0 }
    }

    pub(super) fn rarity_of(&self, term: Term) -> f32 {
        self.rarities.get(&term).copied().unwrap_or(1.0)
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
    /// The higher bar for being sure that one of [`FEW_SKILLS`] fires.
    pub sure_among_few: f64,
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
        let bars = [("sure", &mut self.sure), ("sure_among_few", &mut self.sure_among_few)];
        named.chain(bars.map(|(name, bar)| (name.into(), bar))).collect()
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
        assert_eq!(rows(WEIGHTS).iter().map(|row| row.0).collect::<Vec<_>>(), features);
    }

    #[test]
    fn every_row_of_the_word_tables_is_read() {
        let Background { rarities, leanings } = &Model::shipped().background;
        for (table, read) in [(RARITY, rarities), (LEANING, leanings)] {
            let listed = table.lines().filter(|line| !line.starts_with('#')).count();
            assert!(listed > 1000);
            assert_eq!(read.len(), listed);
        }
    }
}
