//! How many trials may run at once, and when to give up.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const MAX_SLOWDOWNS_IN_A_ROW: u32 = 7;
const MAX_ERRORS_IN_A_ROW: usize = 12;

/// Halves the concurrency at a rate limit, and raises it by one as trials succeed.
pub struct Pace {
    ceiling: usize,
    limit: usize,
    spacing: Duration,
    /// When each place that is resting after a trial is free again.
    resting: VecDeque<Instant>,
    paused_until: Option<Instant>,
    now: Stamp,
    successes_at_limit: usize,
    slowdowns_in_a_row: u32,
    errors_in_a_row: usize,
}

/// When a trial started, by what had happened until then. Trials that were already running when
/// something happened are no news about it.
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
            now: Stamp::default(),
            successes_at_limit: 0,
            slowdowns_in_a_row: 0,
            errors_in_a_row: 0,
        }
    }

    /// A stamp for one more trial, if there is room for it beside those that are `running`.
    pub fn admit(&mut self, running: usize, now: Instant) -> Option<Stamp> {
        self.resting.retain(|&until| until > now);
        let is_paused = self.paused_until.is_some_and(|until| until > now);
        (!is_paused && running + self.resting.len() < self.limit).then_some(self.now)
    }

    pub fn rest(&mut self, now: Instant) {
        self.resting.push_back(now + self.spacing);
    }

    pub fn succeeded(&mut self) {
        self.now.successes += 1;
        (self.slowdowns_in_a_row, self.errors_in_a_row) = (0, 0);
        self.successes_at_limit += 1;
        if self.successes_at_limit >= self.limit {
            (self.limit, self.successes_at_limit) = (self.ceiling.min(self.limit + 1), 0);
        }
    }

    pub fn failed(&mut self, started: Stamp) {
        self.errors_in_a_row += usize::from(started.successes == self.now.successes);
    }

    /// Slows down, and returns the new concurrency and the pause, unless it has just done so.
    pub fn throttled(&mut self, started: Stamp, now: Instant) -> Option<(usize, Duration)> {
        if started.slowdowns != self.now.slowdowns {
            return None;
        }
        let full = FIRST_PAUSE
            .saturating_mul(2_u32.saturating_pow(self.slowdowns_in_a_row))
            .min(LONGEST_PAUSE);
        // Jitter keeps the shards of one run from all coming back at once.
        let pause = full.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.now.slowdowns += 1;
        self.slowdowns_in_a_row += 1;
        (self.limit, self.successes_at_limit, self.paused_until) =
            (self.limit.div_ceil(2), 0, Some(now + pause));
        Some((self.limit, pause))
    }

    pub fn is_hopeless(&self) -> bool {
        self.errors_in_a_row >= MAX_ERRORS_IN_A_ROW
            || self.slowdowns_in_a_row >= MAX_SLOWDOWNS_IN_A_ROW
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(pace: &mut Pace, now: Instant) -> usize {
        (0..99).take_while(|&running| pace.admit(running, now).is_some()).count()
    }

    #[test]
    fn a_wave_of_rate_limits_halves_the_concurrency_once_and_it_recovers() {
        let (mut pace, now) = (Pace::new(8, Duration::ZERO), Instant::now());
        let wave = pace.admit(0, now).unwrap();
        let slowdowns = (0..8).filter_map(|_| pace.throttled(wave, now)).count();
        assert_eq!(
            (slowdowns, room(&mut pace, now), room(&mut pace, now + FIRST_PAUSE)),
            (1, 0, 4)
        );
        (0..40).for_each(|_| pace.succeeded());
        assert_eq!(room(&mut pace, now + FIRST_PAUSE), 8);
    }

    #[test]
    fn only_errors_that_started_after_the_last_success_make_a_run_hopeless() {
        let (mut pace, now) = (Pace::new(32, Duration::ZERO), Instant::now());
        let early = pace.admit(0, now).unwrap();
        pace.succeeded();
        (0..30).for_each(|_| pace.failed(early));
        assert!(!pace.is_hopeless());
        let late = pace.admit(0, now).unwrap();
        (0..12).for_each(|_| pace.failed(late));
        assert!(pace.is_hopeless());
    }

    #[test]
    fn a_place_rests_after_each_trial() {
        let (mut pace, now) = (Pace::new(2, Duration::from_secs(4)), Instant::now());
        pace.rest(now);
        assert_eq!((room(&mut pace, now), room(&mut pace, now + Duration::from_secs(4))), (1, 2));
    }
}
