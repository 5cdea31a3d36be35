//! What a command has spent across all its experiments, and why it may spend no more.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Policy, Purse};
use crate::text::dollars;
use crate::transcript::Tokens;

#[derive(Debug, Default)]
pub struct Spend {
    pub usage: Usage,
    /// Once this is set, no further attempt starts.
    pub stopped: Option<Stop>,
    pub purse: Purse,
    /// It was `--max-cost` that stopped it.
    pub is_out_of_money: bool,
}

impl Spend {
    /// Only the first reason is kept.
    pub fn stop(&mut self, stop: Stop) {
        self.stopped.get_or_insert(stop);
    }

    pub(super) fn add(&mut self, tokens: Tokens, is_whole: bool) {
        self.usage.tokens += tokens;
        self.usage.lower_bound |= !is_whole;
        self.purse.pay(tokens.cost_usd.unwrap_or(0.0));
    }

    /// Whether `more` dollars stay within the cap.
    pub(super) fn can_afford(&self, more: f64, policy: &Policy) -> bool {
        // Sums of cents differ in their last digits.
        policy.max_cost.is_none_or(|cap| self.purse.paid() + more <= cap + 1e-9)
    }

    /// What to say once more has been paid than the cap allows.
    pub(super) fn overshoot(&self, policy: &Policy) -> Option<String> {
        let cap = policy.max_cost.filter(|_| !self.can_afford(0.0, policy))?;
        let paid = dollars(self.purse.paid());
        Some(format!(
            "{paid} is spent, which is over --max-cost {cap}: a trial cost more than its estimate"
        ))
    }

    /// Stops because the next attempt, at up to `next` dollars, does not fit.
    pub(super) fn stop_at_cost(&mut self, next: f64, policy: &Policy) {
        let [paid, next] = [self.purse.paid(), next].map(dollars);
        let cap = policy.max_cost.unwrap_or_default();
        let message =
            format!("stopped at --max-cost {cap}: {paid} is spent, and the next could cost {next}");
        let help =
            if self.purse.paid() > 0.0 { policy.way_to_resume() } else { "raise --max-cost" };
        self.is_out_of_money |= self.stopped.is_none();
        self.stop(Stop::new(message, help));
    }

    /// Counts an attempt that is about to start. Returns false if the run has stopped or a cap is
    /// reached.
    pub(super) fn start_attempt(&mut self, policy: &Policy) -> bool {
        if let Some(cap) = policy.max_runs.filter(|&cap| self.usage.trials_run >= cap) {
            self.stop(Stop::new(format!("stopped at --max-runs {cap}"), policy.way_to_resume()));
        }
        if let Some(cap) = policy.max_tokens.filter(|&cap| self.usage.tokens.total() >= cap) {
            self.stop(Stop::new(format!("stopped at --max-tokens {cap}"), policy.way_to_resume()));
        }
        let may_start = self.stopped.is_none();
        self.usage.trials_run += usize::from(may_start);
        may_start
    }
}

/// What this run paid for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    /// Trials started, retries included.
    pub trials_run: usize,
    /// Trials that were taken from the store.
    pub trials_cached: usize,
    #[serde(flatten)]
    pub tokens: Tokens,
    /// Some trials were cut short, so the true tokens and cost are higher.
    pub lower_bound: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Stop {
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// True if skillcue refused to run, and false if something failed.
    pub refused: bool,
}

impl Stop {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), refused: false }
    }
}
