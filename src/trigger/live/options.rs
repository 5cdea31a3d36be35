//! How a live run is carried out, and who watches it.

use std::sync::Arc;
use std::time::Duration;

use super::Plan;
use crate::engine::{Monitor, Policy, Silent};
use crate::error::Result;
use crate::stats::Trials;
use crate::suite::Fixture;
use crate::transcript::Trace;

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
    pub policy: Policy,
    pub stub: bool,
    /// Files for every trial's folder, under each case's own.
    pub fixture: Fixture,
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
            policy: Policy::default(),
            stub: true,
            fixture: Fixture::new(),
            min_model: None,
            fired: None,
        }
    }
}

/// Watches a run, and agrees to its cost.
pub trait Observer: Monitor {
    /// Asked before anything is spent, and again before further trials. An error declines.
    fn approve(&self, _plans: &[Plan]) -> Result<()> {
        Ok(())
    }

    /// A cost that comes with the trials, and needs no consent of its own.
    fn mention(&self, _plan: &Plan) {}
}

impl Observer for Silent {}
