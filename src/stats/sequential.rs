//! How many trials a case gets, and what they add up to.

use std::cmp::Ordering;

/// The lead at which `auto` stops. A case that is right 80% of the time is then misjudged in
/// 1 of 65 runs, and one that is always right costs three trials.
const LEAD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trials {
    Fixed(usize),
    /// Until one side leads by three, or there have been `max`.
    Auto {
        max: usize,
    },
}

/// How many of a case's trials went the expected way, and how many did not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub right: usize,
    pub wrong: usize,
}

impl Score {
    pub fn total(self) -> usize {
        self.right + self.wrong
    }

    pub fn add(&mut self, right: bool) {
        *(if right { &mut self.right } else { &mut self.wrong }) += 1;
    }

    /// Whether most went the expected way; `None` for an even split.
    pub fn majority(self) -> Option<bool> {
        match self.right.cmp(&self.wrong) {
            Ordering::Equal => None,
            order => Some(order.is_gt()),
        }
    }

    fn lead(self) -> usize {
        self.right.abs_diff(self.wrong)
    }
}

impl Trials {
    pub fn most(self) -> usize {
        match self {
            Self::Fixed(count) | Self::Auto { max: count } => count,
        }
    }

    fn lead(self) -> usize {
        match self {
            Self::Fixed(_) => usize::MAX,
            Self::Auto { max } => LEAD.min(max),
        }
    }

    /// How many more trials are certain to be needed, and so may run at once.
    pub fn due(self, score: Score) -> usize {
        self.lead().saturating_sub(score.lead()).min(self.most().saturating_sub(score.total()))
    }

    /// Whether the case passes; `None` when the trials do not decide it.
    pub fn verdict(self, score: Score) -> Option<bool> {
        score.majority().filter(|_| matches!(self, Self::Fixed(_)) || score.lead() >= self.lead())
    }

    /// An unbiased estimate of how often a trial goes the expected way.
    ///
    /// Stopping at a lead pushes the plain share towards 0 or 1. The first trial alone has no such
    /// bias, so this is the share of the orders leading to `score` in which the first went right
    /// (Girshick, Mosteller and Savage's estimator). With a fixed count that is the plain share.
    pub fn share_right(self, score: Score) -> Option<f64> {
        if score.total() == 0 {
            return None;
        }
        if matches!(self, Self::Fixed(_)) || score.right == 0 || score.wrong == 0 {
            return Some(score.right as f64 / score.total() as f64);
        }
        let [first_right, first_wrong] =
            [(1, 0), (0, 1)].map(|(right, wrong)| self.orders(Score { right, wrong }, score));
        Some(first_right / (first_right + first_wrong))
    }

    /// In proportion to the number of ways from one score to another that do not stop earlier.
    fn orders(self, from: Score, to: Score) -> f64 {
        // Indexed by the number that went right. Halving at each step keeps the numbers in range.
        let mut ways = vec![0.0; to.right + 2];
        ways[from.right] = 1.0;
        for total in from.total()..to.total() {
            for right in (0..=to.right.min(total)).rev() {
                let goes_on = self.due(Score { right, wrong: total - right }) > 0;
                ways[right] = if goes_on { ways[right] / 2.0 } else { 0.0 };
                ways[right + 1] += ways[right];
            }
        }
        ways[to.right]
    }
}
