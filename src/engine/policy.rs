//! How fast, how persistently and how far an experiment is run.

use std::time::Duration;

use crate::provider::{FailureKind, Price};

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub concurrency: usize,
    /// A pause after each attempt, before another takes its place.
    pub spacing: Duration,
    pub retries: Retries,
    /// Whether stored records are reused. If not, the new ones take their place in later runs.
    pub reuse: bool,
    /// The most attempts to start, retries included.
    pub max_runs: Option<usize>,
    /// No attempt starts once this many tokens are spent.
    pub max_tokens: Option<u64>,
    /// No attempt starts that could, with those that are running, take the dollars above this.
    pub max_cost: Option<f64>,
    /// Takes the place of the model's list price.
    pub price: Option<Price>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            concurrency: 4,
            spacing: Duration::ZERO,
            retries: Retries::for_trials(2),
            reuse: true,
            max_runs: None,
            max_tokens: None,
            max_cost: None,
            price: None,
        }
    }
}

impl Policy {
    /// For `model`, which is one of the `models` that a command pays for. Where some of those have
    /// no list price, the given price is theirs alone.
    pub fn for_model(self, model: Option<&str>, models: &[Option<&str>]) -> Self {
        let is_listed = |model: &Option<&str>| model.and_then(Price::of).is_some();
        let is_for_another = is_listed(&model) && !models.iter().all(is_listed);
        Self { price: self.price.filter(|_| !is_for_another), ..self }
    }

    /// How to go on with a run that was cut short.
    pub fn way_to_resume(&self) -> &'static str {
        if self.reuse {
            "run the same command again: finished trials are stored, and only the rest are paid for"
        } else {
            "run it again without --failed or --no-cache, which start over: finished trials are stored, and only the rest are paid for"
        }
    }

    /// Whether the user has agreed to all that a cap allows.
    pub fn is_capped(&self) -> bool {
        self.max_runs.is_some() || self.max_cost.is_some()
    }
}

/// How often a task is tried again after each kind of transient failure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Retries {
    pub crashed: usize,
    pub throttled: usize,
    pub timed_out: usize,
    /// The pause before a task's first retry. It doubles with each further one.
    pub backoff: Duration,
}

impl Retries {
    /// The schedule of the providers' own SDKs, for single requests.
    pub const FOR_REQUESTS: Self =
        Self { crashed: 2, throttled: 2, timed_out: 2, backoff: Duration::from_millis(500) };

    /// A rate limit costs nothing, so it gets more retries. A time-out costs the whole time limit.
    pub fn for_trials(retries: usize) -> Self {
        Self {
            crashed: retries,
            throttled: retries * 2,
            timed_out: retries.min(1),
            ..Self::default()
        }
    }

    pub fn after(self, kind: FailureKind) -> usize {
        match kind {
            FailureKind::Crashed => self.crashed,
            FailureKind::Throttled => self.throttled,
            FailureKind::TimedOut => self.timed_out,
            _ => 0,
        }
    }
}
