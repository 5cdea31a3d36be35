//! From a term to the skills that have it.

use rustc_hash::FxHashMap;

pub struct Index {
    postings: FxHashMap<String, Vec<usize>>,
    skills: usize,
}

impl Index {
    pub fn new(terms: &[Vec<String>]) -> Self {
        let mut postings = FxHashMap::<_, Vec<_>>::default();
        for (skill, terms) in terms.iter().enumerate() {
            for term in terms {
                postings.entry(term.clone()).or_default().push(skill);
            }
        }
        Self { postings, skills: terms.len() }
    }

    /// For each skill, the share of these terms' weight that it has.
    pub fn cover(&self, terms: &[String]) -> Vec<f64> {
        let mut scores = vec![0.0; self.skills];
        let mut total = f64::EPSILON;
        for term in terms {
            let holders = self.postings.get(term).map_or(&[][..], Vec::as_slice);
            let weight = (1.0 + self.skills as f64 / (holders.len() + 1) as f64).ln();
            total += weight;
            holders.iter().for_each(|&skill| scores[skill] += weight);
        }
        scores.iter().map(|score| score / total).collect()
    }
}
