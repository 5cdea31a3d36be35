//! What a command has spent, across all its runtimes and rounds.

use super::LiveOptions;
use crate::agent::live::{Ending, Trial};
use crate::trigger::{Stop, Usage};

#[derive(Debug, Default)]
pub struct Spend {
    pub usage: Usage,
    /// Once this is set, no further trial starts.
    pub stopped: Option<Stop>,
}

impl Spend {
    pub fn stop(&mut self, stop: Stop) {
        self.stopped.get_or_insert(stop);
    }

    /// Counts a trial that is about to start, unless a cap forbids it.
    pub(super) fn start_trial(&mut self, options: &LiveOptions) -> bool {
        let runs = options
            .max_runs
            .filter(|&cap| self.usage.trials_run >= cap)
            .map(|cap| format!("--max-runs {cap}"));
        let tokens = options
            .max_tokens
            .filter(|&cap| self.usage.tokens.total() >= cap)
            .map(|cap| format!("--max-tokens {cap}"));
        if let Some(cap) = runs.or(tokens) {
            self.stop(Stop::new(format!("stopped at {cap}"), RESUME));
        }
        self.usage.trials_run += usize::from(self.stopped.is_none());
        self.stopped.is_none()
    }

    pub(super) fn finish_trial(&mut self, trial: &Trial) {
        let tokens = trial.trace.tokens;
        self.usage.tokens += tokens;
        self.usage.lower_bound |= trial.ending != Ending::Complete || !trial.trace.ended;
    }
}

pub(super) const RESUME: &str =
    "run the same command again: finished trials are stored, and only the rest are paid for";
