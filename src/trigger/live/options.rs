//! How a live run is carried out, and who watches it.

use std::sync::Arc;
use std::time::Duration;

use super::Plan;
use crate::agent::Trace;
use crate::error::Result;
use crate::stats::Trials;
use crate::suite::Fixture;

/// A program's own test of whether a trial fired.
pub type FiredWhen = Arc<dyn Fn(&Trace) -> bool + Send + Sync>;

#[derive(Clone)]
pub struct LiveOptions {
    pub trials: Trials,
    /// The most trials for a case that flipped against a baseline.
    pub max_trials: usize,
    /// `None` means 3, or room to finish for a case that must run to its end.
    pub max_turns: Option<usize>,
    pub timeout: Duration,
    pub concurrency: usize,
    /// A pause after each trial, before another takes its place.
    pub spacing: Duration,
    /// How often a trial that ends in an error is tried again. A rate limit gets twice as many.
    pub retries: usize,
    pub stub: bool,
    /// Files for every trial's folder, under each case's own.
    pub fixture: Fixture,
    /// Whether stored trials are reused.
    pub cache: bool,
    pub max_runs: Option<usize>,
    pub max_tokens: Option<u64>,
    /// Stop when the runtime reports a weaker model than this.
    pub min_model: Option<String>,
    /// Replaces "the skill loaded" in every case.
    pub fired: Option<FiredWhen>,
}

impl Default for LiveOptions {
    fn default() -> Self {
        Self {
            trials: Trials::Fixed(1),
            max_trials: 9,
            max_turns: None,
            timeout: Duration::from_secs(240),
            concurrency: 4,
            spacing: Duration::ZERO,
            retries: 2,
            stub: true,
            fixture: Fixture::new(),
            cache: true,
            max_runs: None,
            max_tokens: None,
            min_model: None,
            fired: None,
        }
    }
}

/// Hears of a run as it goes. The library itself prints nothing.
pub trait Observer {
    fn notice(&self, _message: &str) {}

    /// `done` trials have finished, and at least `left` are to come.
    fn progress(&self, _done: usize, _left: usize) {}

    /// Asked before anything is spent, and again before further trials. An error declines.
    fn approve(&self, _plans: &[Plan]) -> Result<()> {
        Ok(())
    }
}

pub struct Silent;

impl Observer for Silent {}
