//! Seeded simulations of the promises that the statistics make.
//!
//! `cargo test --lib simulation -- --nocapture` prints the figures.

use fastrand::Rng;

use super::*;

const AUTO: Trials = Trials::Auto { max: 9 };

fn play(rng: &mut Rng, rate: f64, mut score: Score, due: impl Fn(Score) -> usize) -> Score {
    while due(score) > 0 {
        score.add(rng.f64() < rate);
    }
    score
}

fn case(rng: &mut Rng, rate: f64, trials: Trials) -> Score {
    play(rng, rate, Score::default(), |score| trials.due(score))
}

fn mean(runs: usize, run: impl FnMut() -> f64) -> f64 {
    std::iter::repeat_with(run).take(runs).sum::<f64>() / runs as f64
}

#[test]
fn auto_is_rarely_wrong_and_cheap() {
    let mut rng = Rng::with_seed(1);
    let mut average = |of: fn(Score) -> f64| mean(50_000, || of(case(&mut rng, 0.8, AUTO)));
    let wrong = average(|score| (AUTO.verdict(score) == Some(false)).into());
    let undecided = average(|score| AUTO.verdict(score).is_none().into());
    let trials = average(|score| score.total() as f64);
    println!("at 80%: wrong {wrong:.4}, inconclusive {undecided:.4}, trials {trials:.2}");
    assert!(wrong <= 0.02 && undecided <= 0.06 && trials <= 5.0);
    assert_eq!(case(&mut rng, 1.0, AUTO), Score { right: 3, wrong: 0 });
}

#[test]
fn stopping_early_does_not_bias_the_rate() {
    let mut rng = Rng::with_seed(2);
    for rate in [0.1, 0.3, 0.5, 0.7, 0.8, 0.95] {
        let ours = mean(20_000, || AUTO.share_right(case(&mut rng, rate, AUTO)).unwrap());
        let plain =
            mean(20_000, || Trials::Fixed(9).share_right(case(&mut rng, rate, AUTO)).unwrap());
        println!("true {rate}: reported {ours:.3}, plain share {plain:.3}");
        assert!((ours - rate).abs() < 0.006);
        assert!(rate != 0.8 || plain - rate > 0.03, "the plain share's bias should show here");
    }
}

#[test]
fn intervals_cover_the_true_rate_with_ten_prompts() {
    let mut rng = Rng::with_seed(3);
    let mut worst: f64 = 1.0;
    for truth in [0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99] {
        // From prompts that all fire at the true rate, to prompts that fire always or never.
        for spread in [0.0, 0.5, 1.0] {
            for trials in [Trials::Fixed(1), Trials::Fixed(5), AUTO] {
                worst = worst.min(mean(400, || {
                    let mut prompt = || {
                        let rate = (1.0 - spread) * truth + spread * f64::from(rng.f64() < truth);
                        trials.share_right(case(&mut rng, rate, trials)).unwrap()
                    };
                    let rate = Rate::over_prompts(&[(); 10].map(|()| prompt())).unwrap();
                    (rate.low..=rate.high).contains(&truth).into()
                }));
            }
        }
    }
    println!("lowest coverage of a skill's rate: {worst:.3}");
    assert!(worst >= 0.93);
}

#[test]
fn one_prompts_interval_covers_its_rate_under_auto() {
    let mut rng = Rng::with_seed(4);
    for truth in [0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99] {
        let covered = mean(2000, || {
            let score = case(&mut rng, truth, AUTO);
            let rate =
                Rate::of_prompt(AUTO.share_right(score).unwrap(), score.right, score.total())
                    .unwrap();
            (rate.low..=rate.high).contains(&truth).into()
        });
        assert!(covered >= 0.93, "{covered} at {truth}");
    }
}

/// One skill in a baseline and in a later run, with further trials where a case flips.
fn regressed(rng: &mut Rng, rates: &[(f64, f64)], trials: Trials) -> bool {
    let cases = rates.iter().map(|&(old, new)| {
        let (before, after) = (case(rng, old, trials), case(rng, new, trials));
        let passed = |score| trials.verdict(score) == Some(true);
        let flipped = passed(before) != passed(after);
        (
            before,
            play(rng, new, after, |score| {
                if flipped { due_after_flip(score, passed(before), 9) } else { 0 }
            }),
        )
    });
    fell_beyond_noise(&cases.collect::<Vec<_>>(), 40)
}

#[test]
fn forty_unchanged_skills_rarely_raise_an_alarm() {
    let mut rng = Rng::with_seed(5);
    let mut worst: f64 = 0.0;
    for trials in [Trials::Fixed(1), AUTO] {
        for rate in [0.15, 0.5, 0.8, 0.95] {
            let alarms = mean(100, || {
                (0..40).any(|_| regressed(&mut rng, &[(rate, rate); 8], trials)).into()
            });
            worst = worst.max(alarms);
        }
    }
    println!("most false alarms: {worst:.3}");
    assert!(worst <= 0.05);
}

#[test]
fn four_positives_that_stop_firing_are_caught() {
    let mut rng = Rng::with_seed(6);
    let rates = [[(1.0, 0.0); 4], [(0.9, 0.9); 4], [(0.8, 0.8); 4]].concat();
    let caught = mean(200, || regressed(&mut rng, &rates, AUTO).into());
    println!("caught: {caught:.3}");
    assert!(caught >= 0.9);
}
