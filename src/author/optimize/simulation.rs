//! Runs the whole search against simulated models, to count how often it accepts a description.

use std::collections::HashMap;
use std::path::Path;

use fastrand::Rng;
use rayon::prelude::*;

use super::evaluator::{Evaluator, Observed};
use super::task::ENOUGH_POSITIVES;
use super::{Goal, OptimizeReport, Options, SearchEnd, Task, optimize};
use crate::author::Subject;
use crate::error::Result;
use crate::settings::Settings;
use crate::skill::{Roster, Skill};
use crate::stats::Score;
use crate::suite::Case;
use crate::text::{Decoded, Encoding};
use crate::trigger::runtime::RuntimeKind;
use crate::trigger::{RuntimeInfo, Usage};

const RUNS: u64 = 400;
const OLD: &str = "The old wording, which is the longest.";
const CANDIDATES: [&str; 3] = ["First wording.", "Second wording.", "Third wording."];

/// Draws the chance that a case goes the expected way under a description.
type Chance = fn(&mut Rng, &str, &Case) -> f64;

/// Like the store, it extends a case's earlier trials when it is asked for more.
struct Simulated {
    random: Rng,
    trials: usize,
    chance: Chance,
    history: HashMap<(String, String), (f64, Vec<bool>)>,
}

impl Evaluator for Simulated {
    fn runtime(&self) -> RuntimeInfo {
        RuntimeInfo { name: "simulated".into(), ..RuntimeInfo::default() }
    }

    fn usage(&self) -> Option<Usage> {
        Some(Usage::default())
    }

    fn measure(&mut self, roster: &Roster, cases: &[&Case], extra: usize) -> Result<Vec<Observed>> {
        let (description, trials) = (&roster.skills[0].description, self.trials + extra);
        let observe = |case: &&Case| {
            let entry = self.history.entry((description.clone(), case.prompt.clone()));
            let (chance, drawn) = entry.or_insert_with(|| {
                ((self.chance)(&mut self.random, description, case), Vec::new())
            });
            drawn.resize_with(trials, || self.random.f64() < *chance);
            let right = drawn.iter().filter(|&&right| right).count();
            let score = Score { right, wrong: trials - right };
            let firing_rate = if case.should_trigger { score.rate() } else { 1.0 - score.rate() };
            Observed { score, firing_rate, winner: None }
        };
        Ok(cases.iter().map(observe).collect())
    }
}

/// The subject has half as many negatives as `positives`. Each of three siblings has 6 and 4.
fn world(positives: usize) -> (Roster, Vec<Case>) {
    let (mut roster, mut cases) = (Roster::default(), Vec::new());
    let sizes = [("a", positives, positives / 2), ("b", 6, 4), ("c", 6, 4), ("d", 6, 4)];
    for (name, positives, negatives) in sizes {
        let text = format!("---\nname: {name}\ndescription: {OLD}\n---\nBody.\n");
        let file = Path::new("simulated").join(name).join("SKILL.md");
        let skill = Skill::parse(&file, Decoded { text, encoding: Encoding::Utf8 });
        roster.skills.push(Skill { tested: name == "a", ..skill });
        cases.extend((0..positives + negatives).map(|number| Case {
            id: number.to_string(),
            skill: name.into(),
            prompt: format!("{name}{number}"),
            should_trigger: number < positives,
            ..Case::default()
        }));
    }
    (roster, cases)
}

fn simulate(goal: Goal, candidates: usize, trials: usize, chance: Chance) -> Vec<OptimizeReport> {
    simulate_on(40, goal, candidates, trials, chance)
}

fn simulate_on(
    positives: usize,
    goal: Goal,
    candidates: usize,
    trials: usize,
    chance: Chance,
) -> Vec<OptimizeReport> {
    let (roster, cases) = world(positives);
    let candidates = CANDIDATES[..candidates].iter().map(|&text| text.into()).collect();
    let options = Options {
        goal,
        candidates,
        rounds: 0,
        seed: 0,
        siblings: 8,
        runtime: RuntimeKind::Api,
        max_tokens: None,
    };
    let subject = Subject::of(&roster).unwrap();
    let task = Task::new(subject, &cases, &Settings::default(), options).unwrap();
    let run = |seed| {
        let random = Rng::with_seed(seed);
        optimize(&task, &mut Simulated { random, trials, chance, history: HashMap::new() }, None)
    };
    (0..RUNS).into_par_iter().map(|seed| run(seed).unwrap()).collect()
}

fn accepted(scenario: &str, reports: &[OptimizeReport]) -> f64 {
    let accepted = reports.iter().filter(|report| report.outcome == SearchEnd::Accepted).count();
    let share = accepted as f64 / reports.len() as f64;
    println!("{scenario}: accepted in {:.1}% of {RUNS} runs", share * 100.0);
    share
}

fn is_own_positive(case: &Case) -> bool {
    case.skill == "a" && case.should_trigger
}

/// Every other case is noisy too: it goes wrong in one trial of twenty.
const USUAL: f64 = 0.95;

fn lifted(_: &mut Rng, description: &str, case: &Case) -> f64 {
    match (is_own_positive(case), description) {
        (true, OLD) => 0.4,
        (true, _) => 0.9,
        (false, _) => USUAL,
    }
}

#[test]
fn the_best_of_three_that_are_no_better_is_accepted_at_most_one_time_in_twenty() {
    let same: Chance = |_, _, case| if is_own_positive(case) { 0.4 } else { USUAL };
    // Each wording wins its own 40% of the prompts, every time: more trials cannot expose that.
    let reshuffled: Chance =
        |random, _, case| if is_own_positive(case) { f64::from(random.f64() < 0.4) } else { USUAL };
    for (scenario, chance) in [("no better", same), ("no better, other prompts", reshuffled)] {
        for trials in [1, 3] {
            let reports = simulate(Goal::Improve, 3, trials, chance);
            assert!(accepted(&format!("{scenario}, {trials} a case"), &reports) <= 0.05);
        }
    }
}

#[test]
fn a_lift_in_recall_from_four_to_nine_in_ten_is_accepted_at_least_four_times_in_five() {
    for trials in [1, 3] {
        let reports = simulate(Goal::Improve, 1, trials, lifted);
        assert!(accepted(&format!("0.4 to 0.9, {trials} a case"), &reports) >= 0.8);
    }
}

#[test]
fn the_suites_that_are_called_too_small_often_miss_that_lift() {
    let found = |positives| {
        let reports = simulate_on(positives, Goal::Improve, 1, 1, lifted);
        accepted(&format!("0.4 to 0.9 on {positives} positives, 1 a case"), &reports)
    };
    let [ten, twenty, enough] = [10, 20, ENOUGH_POSITIVES].map(found);
    assert!(ten < 0.2 && twenty < 0.6 && enough >= 0.6);
}

#[test]
fn the_same_lift_is_refused_when_it_takes_two_prompts_from_a_sibling() {
    let thieving: Chance = |random, description, case| match case.prompt.as_str() {
        "b0" | "b1" if description != OLD => 0.0,
        _ => lifted(random, description, case),
    };
    let reports = simulate(Goal::Improve, 1, 1, thieving);
    assert!(accepted("0.4 to 0.9, taking two prompts", &reports) <= 0.05);
    let names_them = |report: &&OptimizeReport| {
        let named: Vec<_> = report.candidates[0].losses.iter().map(|loss| &*loss.prompt).collect();
        named.starts_with(&["b0", "b1"])
    };
    let named = reports.iter().filter(names_them).count() as f64 / RUNS as f64;
    println!("both prompts were named in {:.1}%", named * 100.0);
    assert!(named >= 0.85);
}

#[test]
fn a_shorter_description_is_accepted_when_it_is_as_good_and_not_when_it_is_worse() {
    let worse: Chance = |_, description, case| {
        if is_own_positive(case) && description != OLD { 0.7 } else { USUAL }
    };
    for trials in [1, 3] {
        let as_good = simulate(Goal::Shorten(20), 1, trials, |_, _, _| USUAL);
        assert!(accepted(&format!("shorter and as good, {trials} a case"), &as_good) >= 0.7);
        let worse = simulate(Goal::Shorten(20), 1, trials, worse);
        assert!(accepted(&format!("shorter, 0.95 to 0.7, {trials} a case"), &worse) <= 0.05);
    }
}
