//! Whether a skill really got worse between two runs.

use statrs::function::beta::checked_beta_reg;
use statrs::function::factorial::ln_binomial;

use super::Score;
use crate::text::Order;

/// The chance of a false alarm in a run, for all its skills together.
const FALSE_ALARMS: f64 = 0.05;
/// Allows for trying every number of worst cases. Set by the simulation, as is the next.
const LOOKS_AT_CASES: f64 = 2.0;
/// Allows for runs that stop early, and so can show a partial fall at any of several lengths.
const LOOKS_AT_TRIALS: f64 = 3.0;

/// Whether a skill's cases, each with its score before and after, fell by more than chance.
///
/// It asks how likely it is that this many of the cases fall this far with nothing changed, and
/// allows for asking the same of `skills` skills.
pub fn fell_beyond_noise(cases: &[(Score, Score)], skills: usize) -> bool {
    let fell = |(before, after): &&(Score, Score)| {
        after.right * before.total() < before.right * after.total()
    };
    let mut chances: Vec<_> =
        cases.iter().filter(fell).map(|&(before, after)| chance_of_fall(before, after)).collect();
    chances.order_by(f64::total_cmp);
    let limit = FALSE_ALARMS / skills.max(1) as f64 / LOOKS_AT_CASES;
    chances.iter().zip(1..).any(|(&chance, worst)| {
        let this_many_or_more =
            checked_beta_reg(worst as f64, (cases.len() - worst + 1) as f64, chance.min(1.0));
        this_many_or_more.is_ok_and(|chance| chance < limit)
    })
}

/// How many more trials a case that flipped gets, given whether it passed in the baseline.
///
/// It goes on until the old verdict has the majority again, or there have been `max` trials.
pub fn due_after_flip(score: Score, passed_before: bool, max: usize) -> usize {
    let (as_before, changed) =
        if passed_before { (score.right, score.wrong) } else { (score.wrong, score.right) };
    (changed + 1).saturating_sub(as_before).min(max.saturating_sub(score.total()))
}

/// Barnard's test: the chance of a fall this large, at whichever one rate makes it likeliest.
///
/// Cases that flip get further trials, so a test that took the totals as given, such as Fisher's,
/// would see regressions in noise.
fn chance_of_fall(before: Score, after: Score) -> f64 {
    let (n, m) = (before.total(), after.total());
    let fall = before.right * m - after.right * n;
    let at_rate = |rate: f64| -> f64 {
        let at_most: Vec<_> = binomial(m, rate)
            .scan(0.0, |sum, chance| {
                *sum += chance;
                Some(*sum)
            })
            .collect();
        let falls = binomial(n, rate).enumerate().filter_map(|(right, chance)| {
            Some(chance * at_most[(right * m).checked_sub(fall)? / n])
        });
        falls.sum()
    };
    let likeliest = (1..50).map(|step| at_rate(f64::from(step) / 50.0)).fold(0.0, f64::max);
    let has_one_length = n < 3 || (before.wrong == 0 && after.right == 0);
    likeliest * if has_one_length { 1.0 } else { LOOKS_AT_TRIALS }
}

/// The chance of each number of hits in `total` trials.
fn binomial(total: usize, rate: f64) -> impl Iterator<Item = f64> {
    (0..=total).map(move |hits| {
        (ln_binomial(total as u64, hits as u64)
            + hits as f64 * rate.ln()
            + (total - hits) as f64 * (1.0 - rate).ln())
        .exp()
    })
}
