//! Exact tests for the same cases, measured before and after a change.

use statrs::distribution::{Discrete, Hypergeometric};

use super::Score;

/// Differences in rate are rounded to this many parts, which is exact for up to four trials.
const PARTS: f64 = 12.0;

impl Score {
    /// The plain share of trials that went the expected way.
    pub fn rate(self) -> f64 {
        self.right as f64 / self.total().max(1) as f64
    }
}

/// One case's scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub before: Score,
    pub after: Score,
}

impl Pair {
    pub fn gain(&self) -> f64 {
        self.after.rate() - self.before.rate()
    }
}

/// The chance of so large a gain if the change does not help on prompts like these.
///
/// A sign-flip test. Its unit is the case, so more trials of a few prompts prove nothing more.
pub fn p_of_gain(pairs: &[Pair]) -> f64 {
    let gains = pairs.iter().map(|pair| (pair.gain() * PARTS).round() as isize);
    let gains: Vec<_> = gains.filter(|&gain| gain != 0).collect();
    let observed = gains.iter().map(|&gain| gain.max(0).unsigned_abs()).sum();
    let either_way = |gain: &isize| vec![(0, 0.5), (gain.unsigned_abs(), 0.5)];
    chance_of_at_least(observed, gains.iter().map(either_way))
}

/// The chance of so large a loss if the change makes no difference to these very prompts.
///
/// Fisher's test with a stratum for each case. Its unit is the trial, so one prompt can show a loss.
pub fn p_of_loss(pairs: &[Pair]) -> f64 {
    // Right trials that must have come before, however the trials are dealt, prove nothing.
    let fewest = |pair: &Pair| pair.before.right.saturating_sub(pair.after.wrong);
    let most = |pair: &Pair| pair.before.total().min(pair.before.right + pair.after.right);
    let open = pairs.iter().filter(|pair| fewest(pair) < most(pair));
    let observed = open.clone().map(|pair| pair.before.right - fewest(pair)).sum();
    let right_before = |pair: &Pair| {
        let Pair { before, after } = pair;
        let [trials, right, drawn] =
            [before.total() + after.total(), before.right + after.right, before.total()];
        let draw = Hypergeometric::new(trials as u64, right as u64, drawn as u64);
        let chance = |count| draw.map_or(1.0, |draw| draw.pmf(count as u64));
        (fewest(pair)..=most(pair)).map(chance).enumerate().collect()
    };
    chance_of_at_least(observed, open.map(right_before))
}

/// For a sum of independent terms, each given as its values with their chances.
fn chance_of_at_least(observed: usize, terms: impl Iterator<Item = Vec<(usize, f64)>>) -> f64 {
    // The last place gathers every sum from `observed` up.
    let mut sums = vec![0.0; observed + 1];
    sums[0] = 1.0;
    for term in terms {
        let mut next = vec![0.0; sums.len()];
        for (value, chance) in term {
            for (sum, so_far) in sums.iter().enumerate() {
                next[observed.min(sum + value)] += so_far * chance;
            }
        }
        sums = next;
    }
    sums[observed].min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs(trials: usize, scores: &[(usize, usize)]) -> Vec<Pair> {
        let score = |right| Score { right, wrong: trials - right };
        scores.iter().map(|&(a, b)| Pair { before: score(a), after: score(b) }).collect()
    }

    #[track_caller]
    fn assert_close(actual: f64, expected: f64) {
        assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
    }

    #[test]
    fn with_one_trial_the_gain_test_is_the_sign_test() {
        assert_close(p_of_gain(&pairs(1, &[(0, 1); 5])), 1.0 / 32.0);
        let mixed = [(0, 1), (0, 1), (0, 1), (1, 0), (1, 1), (0, 0)];
        assert_close(p_of_gain(&pairs(1, &mixed)), 5.0 / 16.0);
        assert_close(p_of_gain(&pairs(1, &[(1, 0); 5])), 1.0);
        assert_close(p_of_gain(&[]), 1.0);
    }

    #[test]
    fn repeats_of_one_prompt_show_a_loss_on_it_but_no_general_gain() {
        assert_close(p_of_gain(&pairs(50, &[(0, 50)])), 0.5);
        assert_close(p_of_loss(&pairs(5, &[(5, 0)])), 1.0 / 252.0);
        assert_close(p_of_loss(&pairs(5, &[(4, 1), (5, 5), (0, 0)])), 26.0 / 252.0);
        assert_close(p_of_loss(&pairs(5, &[(0, 5)])), 1.0);
    }

    #[test]
    fn large_gains_outweigh_small_losses() {
        assert_close(p_of_gain(&pairs(3, &[(0, 3), (0, 3), (3, 2)])), 2.0 / 8.0);
    }
}
