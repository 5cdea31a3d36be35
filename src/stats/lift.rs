//! The difference between two arms that ran the same cases, and when to stop adding runs.
//!
//! The cases are taken as given, so the interval covers only the noise between runs of one case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use statrs::function::beta::checked_beta_reg;

const ALPHA: f64 = 0.05;
/// Noise cannot be measured with fewer runs.
const FIRST_LOOK: usize = 2;
/// A lift that is certain to be smaller than this is no difference.
const NEGLIGIBLE: f64 = 0.1;
/// A few runs often agree by chance. So the measured variance is pooled with two imagined runs, in
/// which each assertion varies at least half as much as a coin does.
const PRIOR_RUNS: f64 = 2.0;
const PRIOR_VARIANCE: f64 = 0.125;
/// That of a score which is 0 or 1 by the toss of a coin.
const LARGEST_VARIANCE: f64 = 0.25;

/// The scores of one case's runs, from 0 to 1. Neither list is empty.
pub struct PairedScores {
    pub with: Vec<f64>,
    pub baseline: Vec<f64>,
    /// How many assertions a score is the mean of.
    pub assertions: usize,
}

/// The mean score with the skill less the baseline's, from -1 to 1, and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lift {
    /// The estimate. 0.1 is ten points.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

/// The numbers of runs at which the interval is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Looks {
    /// The runs of each case with the skill, and again for the baseline, before the first look.
    pub first: usize,
    /// The most runs. There is a look after each one.
    pub last: usize,
}

impl Looks {
    pub fn once(runs: usize) -> Self {
        Self { first: runs, last: runs }
    }

    pub fn up_to(runs: usize) -> Self {
        Self { first: FIRST_LOOK.min(runs), last: runs }
    }

    /// The chance of a miss that the look after `runs` may take. All looks together take 5%. The
    /// first gets half of that, since most real lifts are plain by then.
    fn alpha(self, runs: usize) -> f64 {
        match self.last.saturating_sub(self.first) {
            0 => ALPHA,
            _ if runs <= self.first => ALPHA / 2.0,
            later => ALPHA / 2.0 / later as f64,
        }
    }
}

impl Lift {
    /// At the look after `runs` runs. `None` with no case.
    pub fn of(cases: &[PairedScores], looks: Looks, runs: usize) -> Option<Self> {
        let differences = cases.iter().map(|case| Some(mean(&case.with)? - mean(&case.baseline)?));
        let differences: Vec<_> = differences.collect::<Option<_>>()?;
        let value = mean(&differences)?;
        let (mut squares, mut freedom, mut weight, mut prior) = (0.0, 0.0, 0.0, 0.0);
        let count = cases.len() as f64;
        for case in cases {
            prior += PRIOR_VARIANCE / case.assertions.max(1) as f64 / count;
            for scores in [&case.with, &case.baseline] {
                let (centre, runs) = (mean(scores)?, scores.len() as f64);
                squares += scores.iter().map(|score| (score - centre).powi(2)).sum::<f64>();
                freedom += runs - 1.0;
                weight += 1.0 / runs / count / count;
            }
        }
        // Where a case's assertions stand or fall together, runs that agree by chance show as cases
        // whose differences are far apart.
        let spread: f64 = differences.iter().map(|it| (it - value).powi(2)).sum();
        // A lone case has only its own difference to show it.
        let spread = if count > 1.0 { spread / (count - 1.0) } else { value.powi(2) / 4.0 };
        let prior = f64::max(prior, spread);
        let (variance, freedom) = if freedom > 0.0 {
            ((squares + PRIOR_RUNS * prior) / (freedom + PRIOR_RUNS), freedom + PRIOR_RUNS)
        } else {
            // Single runs say nothing of the noise, so the worst is assumed, and taken as known.
            (LARGEST_VARIANCE, 1000.0)
        };
        let margin = students_t(looks.alpha(runs), freedom) * (variance * weight).sqrt();
        Some(Self { value, low: (value - margin).max(-1.0), high: (value + margin).min(1.0) })
    }

    pub fn is_gain(self) -> bool {
        self.low > 0.0
    }

    pub fn is_loss(self) -> bool {
        self.high < 0.0
    }

    pub fn is_negligible(self) -> bool {
        self.low >= -NEGLIGIBLE && self.high <= NEGLIGIBLE
    }
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The value that Student's t exceeds in size with chance `alpha`.
fn students_t(alpha: f64, freedom: f64) -> f64 {
    let (mut low, mut high) = (0.0_f64, 1000.0);
    while high - low > 1e-4 {
        let t = low.midpoint(high);
        let tails = checked_beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t));
        if tails.unwrap_or(1.0) > alpha { low = t } else { high = t }
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case(with: &[f64], baseline: &[f64], assertions: usize) -> PairedScores {
        PairedScores { with: with.into(), baseline: baseline.into(), assertions }
    }

    #[test]
    fn the_interval_is_that_of_a_calculation_by_hand() {
        assert!((students_t(0.05, 10.0) - 2.228).abs() < 1e-3);
        // Squares 0.125, prior 0.125 / 4, and 4 + 2 degrees of freedom, for which t is 2.447.
        let cases = [case(&[1.0, 0.5], &[0.25, 0.25], 4), case(&[1.0, 1.0], &[0.5, 0.5], 4)];
        let lift = Lift::of(&cases, Looks::once(2), 2).unwrap();
        let margin = 2.447 * (0.1875_f64 / 6.0 * 0.5).sqrt();
        assert!(lift.value == 0.5 && (lift.high - 0.5 - margin).abs() < 1e-3, "{lift:?}");
    }

    #[test]
    fn single_runs_and_runs_that_agree_by_chance_prove_little() {
        let single: Vec<_> = (0..3).map(|_| case(&[1.0], &[0.5], 4)).collect();
        assert!(!Lift::of(&single, Looks::once(1), 1).unwrap().is_gain());
        let agreeing = [case(&[1.0; 2], &[1.0; 2], 4)];
        assert!(!Lift::of(&agreeing, Looks::up_to(6), 2).unwrap().is_negligible());
    }

    /// Adds runs as `eval` does by default. `draw` gives a score of a case, with the skill or not.
    /// Returns the last interval, and the runs that each arm took.
    fn measure(assertions: &[usize], draw: &mut dyn FnMut(usize, bool) -> f64) -> (Lift, usize) {
        let looks = Looks::up_to(6);
        let mut cases: Vec<_> = assertions.iter().map(|&count| case(&[], &[], count)).collect();
        for runs in 1.. {
            for (at, case) in cases.iter_mut().enumerate() {
                case.with.push(draw(at, true));
                case.baseline.push(draw(at, false));
            }
            let lift = Lift::of(&cases, looks, runs).unwrap();
            let is_settled = lift.is_gain() || lift.is_loss() || lift.is_negligible();
            if runs == looks.last || (runs >= looks.first && is_settled) {
                return (lift, runs);
            }
        }
        unreachable!()
    }

    #[test]
    fn identical_arms_are_seldom_told_apart_despite_the_repeated_looks() {
        let mut random = fastrand::Rng::with_seed(7);
        // With fewer tosses than assertions, a case's assertions pass and fail together.
        for (cases, assertions, tosses, chance) in [
            (3, 4, 4, 0.5),
            (10, 8, 8, 0.8),
            (5, 1, 1, 0.5),
            (3, 4, 1, 0.7),
            (5, 4, 1, 0.5),
            (1, 4, 1, 0.7),
        ] {
            let mut draw =
                |_, _| (0..tosses).filter(|_| random.f64() < chance).count() as f64 / tosses as f64;
            let lifts = (0..1000).map(|_| measure(&vec![assertions; cases], &mut draw).0);
            let wrong = lifts.filter(|lift| lift.is_gain() || lift.is_loss()).count();
            assert!(
                (1..=50).contains(&wrong),
                "{wrong} of 1000, with {cases} cases of {assertions}"
            );
        }
    }

    /// Each line of the file is a case: `{"with": [RUN, …], "without": [RUN, …]}`, where a run has
    /// a digit for each assertion, 1 if it passed.
    #[test]
    #[ignore = "needs a file of real grades, named in GRADES"]
    fn on_real_grades() {
        const ROUNDS: usize = 10_000;
        let text = std::fs::read_to_string(std::env::var("GRADES").unwrap()).unwrap();
        let read = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
        let (mut all, mut random): (Vec<_>, _) =
            (text.lines().map(read).collect(), fastrand::Rng::with_seed(1));
        for (arm, cases) in
            [("without", 3), ("without", 5), ("without", 10), ("with", 3), ("with", 5)]
        {
            let [mut gains, mut losses, mut negligible, mut runs] = [0; 4];
            for _ in 0..ROUNDS {
                random.shuffle(&mut all);
                let sizes: Vec<_> = all[..cases]
                    .iter()
                    .map(|case| case["with"][0].as_str().unwrap().len())
                    .collect();
                let (lift, taken) = measure(&sizes, &mut |case, is_treated| {
                    let runs =
                        all[case][if is_treated { arm } else { "without" }].as_array().unwrap();
                    random.choice(runs).unwrap().as_str().unwrap().matches('1').count() as f64
                        / sizes[case] as f64
                });
                gains += usize::from(lift.is_gain());
                losses += usize::from(lift.is_loss());
                negligible +=
                    usize::from(lift.is_negligible() && !lift.is_gain() && !lift.is_loss());
                runs += taken;
            }
            let [gains, losses, negligible, runs] =
                [gains, losses, negligible, runs].map(|sum| sum as f64 / ROUNDS as f64);
            println!(
                "{arm} against without, {cases} cases: helps {gains}, hurts {losses}, no difference {negligible}, runs {runs}"
            );
            let least_power = if cases == 3 { 0.9 } else { 0.97 };
            assert!(if arm == "with" {
                gains >= least_power && runs <= 2.5
            } else {
                gains + losses <= 0.05
            });
        }
    }
}
