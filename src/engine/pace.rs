//! How many tasks may run at once, and when to give up.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MAX_SLOWDOWNS_IN_A_ROW: u32 = 7;
const MAX_ERRORS_IN_A_ROW: usize = 12;

/// Halves the concurrency at a rate limit, and raises it by one as tasks succeed.
pub struct Pace {
    ceiling: usize,
    limit: usize,
    spacing: Duration,
    /// When each place that is resting after a task is free again.
    resting: VecDeque<Instant>,
    paused_until: Option<Instant>,
    so_far: Stamp,
    successes_at_limit: usize,
    slowdowns_in_a_row: u32,
    errors_in_a_row: usize,
}

/// How many slow-downs and successes there had been when a task started. It tells whether the
/// task's failure is older than the last of them, and so has been answered already.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stamp {
    slowdowns: usize,
    successes: usize,
}

impl Pace {
    pub fn new(concurrency: usize, spacing: Duration) -> Self {
        let ceiling = concurrency.max(1);
        Self {
            ceiling,
            limit: ceiling,
            spacing,
            resting: VecDeque::new(),
            paused_until: None,
            so_far: Stamp::default(),
            successes_at_limit: 0,
            slowdowns_in_a_row: 0,
            errors_in_a_row: 0,
        }
    }

    /// A stamp for one more task, if there is room for it beside those that are `running`.
    pub fn admit(&mut self, running: usize, now: Instant) -> Option<Stamp> {
        self.resting.retain(|&until| until > now);
        let is_paused = self.paused_until.is_some_and(|until| until > now);
        (!is_paused && running + self.resting.len() < self.limit).then_some(self.so_far)
    }

    pub fn rest(&mut self, now: Instant) {
        self.resting.push_back(now + self.spacing);
    }

    /// Lets nothing start before `until`. A longer pause stands.
    pub fn pause_until(&mut self, until: Instant) {
        self.paused_until = self.paused_until.max(Some(until));
    }

    pub fn succeeded(&mut self) {
        self.so_far.successes += 1;
        (self.slowdowns_in_a_row, self.errors_in_a_row) = (0, 0);
        self.successes_at_limit += 1;
        if self.successes_at_limit >= self.limit {
            (self.limit, self.successes_at_limit) = (self.ceiling.min(self.limit + 1), 0);
        }
    }

    /// A task that was already running at the last success does not lengthen the row of errors.
    pub fn failed(&mut self, started: Stamp) {
        if started.successes == self.so_far.successes {
            self.errors_in_a_row += 1;
        }
    }

    /// Slows down, and returns the new concurrency and the pause, unless it has just done so.
    pub fn throttled(&mut self, started: Stamp, now: Instant) -> Option<(usize, Duration)> {
        if started.slowdowns != self.so_far.slowdowns {
            return None;
        }
        let full = FIRST_PAUSE
            .saturating_mul(2_u32.saturating_pow(self.slowdowns_in_a_row))
            .min(LONGEST_PAUSE);
        // Jitter keeps the shards of one run from all coming back at once.
        let pause = full.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.so_far.slowdowns += 1;
        self.slowdowns_in_a_row += 1;
        (self.limit, self.successes_at_limit) = (self.limit.div_ceil(2), 0);
        self.pause_until(now + pause);
        Some((self.limit, pause))
    }

    pub fn is_hopeless(&self) -> bool {
        self.errors_in_a_row >= MAX_ERRORS_IN_A_ROW
            || self.slowdowns_in_a_row >= MAX_SLOWDOWNS_IN_A_ROW
    }
}
