//! Skills that are hard to tell apart.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Predictor;

/// Two skills whose descriptions say much the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LookAlike {
    /// Their names, in the roster's order.
    pub skills: [String; 2],
    /// From 0, nothing in common, to 1, the same words.
    pub similarity: f64,
    /// The most telling words that both have.
    pub shared_words: Vec<String>,
}

impl Predictor<'_> {
    /// Most alike first. At least one skill of each pair is under test.
    pub fn look_alikes(&self) -> Vec<LookAlike> {
        let mut pairs = Vec::new();
        for (a, terms) in self.terms.iter().enumerate() {
            for (b, similarity) in self.index.cover(terms).into_iter().enumerate().skip(a + 1) {
                let skills = [a, b].map(|at| &self.roster.skills[at]);
                if similarity >= 0.6 && skills.iter().any(|skill| skill.tested) {
                    let shared = terms.iter().filter(|term| self.terms[b].contains(term));
                    let shared_words = shared.take(6).cloned().collect();
                    let skills = skills.map(|skill| skill.id.clone());
                    pairs.push(LookAlike { skills, similarity, shared_words });
                }
            }
        }
        pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        pairs
    }

    /// Up to `count` skills that share words with this one, most alike first.
    pub fn nearest_rivals(&self, skill: usize, count: usize) -> Vec<usize> {
        let cover = self.index.cover(&self.terms[skill]);
        let mut rivals: Vec<_> =
            (0..cover.len()).filter(|&rival| rival != skill && cover[rival] > 0.0).collect();
        rivals.sort_by(|&a, &b| cover[b].total_cmp(&cover[a]));
        rivals.truncate(count);
        rivals
    }
}
