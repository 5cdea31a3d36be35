//! Rates with 95% intervals.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::function::beta::checked_beta_reg;

const TAIL: f64 = 0.025;

/// An estimate from 0 to 1, and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rate {
    /// The estimate.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Rate {
    /// Clopper and Pearson's interval for `hits` of `total` independent samples, in fractions too.
    pub(crate) fn of(hits: f64, total: f64) -> Option<Self> {
        (total > 0.0).then(|| {
            let hits = hits.clamp(0.0, total);
            Self {
                value: hits / total,
                low: lower_end(hits, total),
                high: 1.0 - lower_end(total - hits, total),
            }
        })
    }

    /// One prompt's rate: the interval of its plain counts, around an estimate that may differ.
    pub(crate) fn of_prompt(estimate: f64, fired: usize, trials: usize) -> Option<Self> {
        let plain = Self::of(fired as f64, trials as f64)?;
        Some(Self { value: estimate, low: plain.low.min(estimate), high: plain.high.max(estimate) })
    }

    /// The mean of several prompts' rates.
    ///
    /// Each prompt counts as one sample however often it ran. Most prompts fire always or never,
    /// and ten of them cannot show that the next would not, so no smaller variance is safe.
    pub(crate) fn over_prompts(rates: &[f64]) -> Option<Self> {
        Self::of(rates.iter().sum(), rates.len() as f64)
    }
}

/// The `TAIL` quantile of Beta(hits, total - hits + 1), rounded down to four places.
fn lower_end(hits: f64, total: f64) -> f64 {
    let (mut low, mut high) = (0_u32, 10_000);
    while high - low > 1 && hits > 0.0 {
        let middle = low.midpoint(high);
        let below =
            checked_beta_reg(hits, total - hits + 1.0, f64::from(middle) / 1e4).unwrap_or(1.0);
        if below < TAIL { low = middle } else { high = middle }
    }
    f64::from(low) / 1e4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_counts_match_the_published_tables() {
        for (hits, low, high) in
            [(0.0, 0.0, 0.3085), (5.0, 0.1871, 0.8129), (9.0, 0.5550, 0.9975), (10.0, 0.6915, 1.0)]
        {
            let rate = Rate::of(hits, 10.0).unwrap();
            assert!((rate.low - low).abs() < 2e-4 && (rate.high - high).abs() < 2e-4, "{rate:?}");
        }
        assert_eq!(Rate::of(0.0, 0.0), None);
    }
}
