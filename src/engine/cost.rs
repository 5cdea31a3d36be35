//! What an attempt should cost before it is made, and what it did cost.

use std::iter::Sum;
use std::ops::Add;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Policy;
use crate::error::{Error, Result};
use crate::provider::Price;
use crate::transcript::Tokens;

/// The size and the price of one attempt.
#[derive(Clone, Debug, Default)]
pub struct Quote {
    model: Option<String>,
    /// From `--price`. It outranks both the table and the cost that an agent reports.
    given: Option<Price>,
    pub least: Tokens,
    pub most: Tokens,
}

/// The least and the most that something should come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    /// The least.
    pub low: f64,
    /// The most.
    pub high: f64,
}

impl Quote {
    pub fn new(model: Option<&str>, policy: &Policy, least: Tokens, most: Tokens) -> Self {
        Self { model: model.map(str::to_owned), given: policy.price, least, most }
    }

    pub fn price(&self) -> Option<Price> {
        self.given.or_else(|| Price::of(self.model.as_deref()?))
    }

    /// In US dollars; `None` for a model with no price.
    pub fn cost(&self) -> Option<Estimate> {
        let price = self.price()?;
        Some(Estimate { low: price.cost(self.least), high: price.cost(self.most) })
    }

    /// The most in US dollars, even behind a gateway that caches nothing.
    pub(super) fn worst_cost(&self) -> Option<f64> {
        let price = self.price()?;
        Some(price.cost(self.most).max(price.cost(self.most.cached(0, 0))))
    }

    /// Input and output together.
    pub fn tokens(&self) -> Estimate {
        Estimate { low: self.least.total() as f64, high: self.most.total() as f64 }
    }

    /// Refuses a cap in dollars that could not be held.
    pub fn require_price(&self, policy: &Policy) -> Result<()> {
        if policy.max_cost.is_none() || self.price().is_some() {
            return Ok(());
        }
        let model = self.model.as_deref().unwrap_or("the model that the agent chooses");
        Err(Error::usage(
            format!("--max-cost cannot be enforced, because skillcue has no price for {model}"),
            "pass --price IN,OUT in dollars for a million tokens, or leave out --max-cost",
        ))
    }

    /// `tokens` with their cost. `is_uncounted` marks an attempt that reached the model, and was
    /// stopped before the agent said what it had used: it counts as the least that was quoted.
    pub(super) fn bill(&self, tokens: Tokens, is_uncounted: bool) -> Tokens {
        let billed = if is_uncounted { self.least } else { tokens };
        let worked_out = self.price().map(|price| price.cost(billed));
        let reported = tokens.cost_usd.filter(|cost| *cost > 0.0 && self.given.is_none());
        Tokens { cost_usd: reported.or(worked_out), ..tokens }
    }
}

impl Estimate {
    /// For at least `fewest` of these, and at most `most`.
    pub fn times(self, fewest: usize, most: usize) -> Self {
        Self { low: self.low * fewest as f64, high: self.high * most as f64 }
    }
}

impl Add for Estimate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { low: self.low + other.low, high: self.high + other.high }
    }
}

impl Sum for Estimate {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

/// The dollars that a command has paid. Its clones count together, and so share one `--max-cost`.
#[derive(Clone, Debug, Default)]
pub struct Purse(Arc<AtomicU64>);

impl Purse {
    const UNITS_IN_A_DOLLAR: f64 = 1e9;

    pub fn paid(&self) -> f64 {
        self.0.load(Ordering::Relaxed) as f64 / Self::UNITS_IN_A_DOLLAR
    }

    pub(super) fn pay(&self, dollars: f64) {
        let total = (self.paid() + dollars) * Self::UNITS_IN_A_DOLLAR;
        self.0.store(total.round() as u64, Ordering::Relaxed);
    }
}
