//! What a person sees of a live run on standard error, and where they agree to its cost.

use std::cell::Cell;

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal;
use crate::author::WRITER;
use crate::engine::Monitor;
use crate::error::{Error, Result};
use crate::report::plan;
use crate::text::dollars;
use crate::trigger::live::{Observer, Plan};

/// More new trials than this need a confirmation.
const UNASKED_TRIALS: usize = 50;

pub struct Progress {
    bar: ProgressBar,
    agreed: bool,
    /// The most new trials that plans so far could come to.
    planned: Cell<usize>,
}

impl Progress {
    pub fn new(agreed: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} trials, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        Self { bar: ProgressBar::new(0).with_style(style), agreed, planned: Cell::new(0) }
    }
}

impl Monitor for Progress {
    fn notice(&self, message: &str) {
        self.bar.suspend(|| terminal::note(message));
    }

    fn warning(&self, message: &str) {
        self.bar.suspend(|| terminal::warning(message));
    }

    fn progress(&self, done: usize, left: usize) {
        if left == 0 {
            return self.bar.finish_and_clear();
        }
        if self.bar.is_finished() {
            self.bar.reset();
        }
        self.bar.set_length((done + left) as u64);
        self.bar.set_position(done as u64);
    }
}

impl Observer for Progress {
    fn mention(&self, plan: &Plan) {
        terminal::note(plan::spend(plan));
    }

    fn approve(&self, plans: &[Plan]) -> Result<()> {
        for plan in plans {
            terminal::note(plan::spend(plan));
            plan.warning
                .iter()
                .filter(|_| plan.trials_new > 0 && self.planned.get() == 0)
                .for_each(terminal::warning);
        }
        let new: usize = plans.iter().map(|plan| plan.trials_new_at_most).sum();
        let total = self.planned.replace(self.planned.get() + new) + new;
        let is_writer = plans.iter().any(|plan| plan.runtime.name == WRITER);
        let noun = if is_writer { "requests" } else { "trials" };
        let cost = plan::total_cost(plans);
        let cost =
            cost.map(|cost| format!(", for up to {}", dollars(cost.high))).unwrap_or_default();
        if self.agreed
            || new == 0
            || total <= UNASKED_TRIALS
            || terminal::confirm(&format!("Run up to {new} {noun}{cost}?")) == Some(true)
        {
            return Ok(());
        }
        let message = format!(
            "up to {total} new {noun} were not confirmed; more than {UNASKED_TRIALS} need a confirmation"
        );
        Err(Error::usage(
            message,
            format!(
                "pass --yes, or agree to a limit with --max-cost USD{}",
                if is_writer { "" } else { " or --max-runs N" }
            ),
        ))
    }
}
