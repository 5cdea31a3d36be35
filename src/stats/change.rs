//! Whether a skill really got worse between two runs.

use statrs::function::factorial::ln_binomial;

use super::Score;

/// The chance of a false alarm in a run, for all its skills together.
const FALSE_ALARMS: f64 = 0.05;

/// Whether a skill's cases, each with its score before and after, fell by more than chance.
///
/// Cases that flip get further trials, so a test that takes the trial counts as given would see
/// regressions in noise. This one asks instead how likely each fall is at the firing rate that
/// makes it likeliest, and allows for picking the worst cases, and the worst of `skills` skills.
pub fn fell_beyond_noise(cases: &[(Score, Score)], skills: usize) -> bool {
    let fell = |(before, after): &&(Score, Score)| {
        after.right * before.total() < before.right * after.total()
    };
    let mut chances: Vec<_> =
        cases.iter().filter(fell).map(|&(before, after)| ln_chance(before, after)).collect();
    chances.sort_by(f64::total_cmp);
    let limit = (FALSE_ALARMS / skills.max(1) as f64).ln();
    let mut together = 0.0;
    chances.iter().zip(1..).any(|(chance, worst)| {
        together += chance;
        together + ln_binomial(cases.len() as u64, worst) < limit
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

/// The log of the greatest chance, at any one rate, of doing this well and then this badly.
fn ln_chance(before: Score, after: Score) -> f64 {
    let at_most = |hits: usize, total: usize, rate: f64| -> f64 {
        let exactly = |k: usize| {
            ln_binomial(total as u64, k as u64)
                + k as f64 * rate.ln()
                + (total - k) as f64 * (1.0 - rate).ln()
        };
        (0..=hits).map(|k| exactly(k).exp()).sum()
    };
    let rates = (1..50).map(|step| f64::from(step) / 50.0);
    let chances = rates.map(|rate| {
        at_most(before.wrong, before.total(), 1.0 - rate)
            * at_most(after.right, after.total(), rate)
    });
    chances.fold(f64::MIN_POSITIVE, f64::max).ln()
}
