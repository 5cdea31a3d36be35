//! From grades to scores, and from scores to a verdict. It needs nothing but a report's own results.

use super::report::{
    Arm, CaseOutcome, Cost, EvalReport, Gates, RunOutcome, SkillOutcome, Status, Verdict, Weakness,
};
use crate::stats::{Lift, Looks, PairedScores, mean};

/// Sums of shares differ in their last digits.
const SLACK: f64 = 1e-9;

impl CaseOutcome {
    /// Works out all that follows from the grades of its runs.
    pub(super) fn score(&mut self) {
        for at in 0..self.assertions.len() {
            // Left out of one run alone, it would make the arms' scores unlike.
            let grades = self.arms().flat_map(Arm::scored).filter_map(|run| run.grades.get(at));
            let unchecked = grades
                .into_iter()
                .find(|grade| grade.score.is_none())
                .map(|it| it.evidence.clone());
            self.assertions[at].unchecked = unchecked.or(self.assertions[at].unchecked.take());
        }
        let weights: Vec<_> =
            self.assertions.iter().map(|it| if it.counts() { it.weight } else { 0.0 }).collect();
        let total: f64 = weights.iter().sum();
        for arm in [&mut self.with].into_iter().chain(&mut self.baseline) {
            for run in arm.details.iter_mut().filter(|run| run.status == Status::Scored) {
                let earned = run
                    .grades
                    .iter()
                    .zip(&weights)
                    .map(|(grade, weight)| grade.score.unwrap_or(0.0) * weight);
                run.score = (total > 0.0).then(|| earned.sum::<f64>() / total);
                if run.score.is_none() {
                    let why = self
                        .assertions
                        .iter()
                        .find_map(|it| it.unchecked.as_deref())
                        .unwrap_or_default();
                    (run.status, run.error) =
                        (Status::Error, Some(format!("no assertion could be checked: {why}")));
                }
            }
            let count = |status| arm.details.iter().filter(|run| run.status == status).count();
            (arm.runs, arm.errors, arm.asked) =
                (count(Status::Scored), count(Status::Error), count(Status::Asked));
            arm.loaded = arm.scored().filter(|run| run.loaded).count();
            arm.score = mean(&arm.scores());
        }
        for at in 0..self.assertions.len() {
            self.assertions[at].weakness =
                self.weakness(at).filter(|_| self.assertions[at].counts());
        }
    }

    fn weakness(&self, assertion: usize) -> Option<Weakness> {
        let is_mixed = |arm: &Arm| (1..arm.runs).contains(&arm.passes(assertion));
        let credit =
            |arm: &Arm| arm.scored().next().and_then(|run| run.grades.get(assertion)?.score);
        if self.arms().any(is_mixed) {
            return Some(Weakness::Flips);
        }
        let (with, baseline) = (credit(&self.with)?, credit(self.baseline.as_ref()?)?);
        (with == baseline).then_some(if with == 1.0 {
            Weakness::PassesInBoth
        } else {
            Weakness::FailsInBoth
        })
    }

    /// Whether it has a score in every arm.
    pub fn is_scored(&self) -> bool {
        self.arms().all(|arm| arm.runs > 0)
    }

    /// Whether it lacks a score that the verdict needs. To leave out a case in which only one arm
    /// asked would hide a difference between the arms.
    pub fn is_unmeasured(&self) -> bool {
        !self.is_scored() && !self.arms().all(Arm::only_asked)
    }

    /// Whether it lacks a score only because the command was stopped before it came to it.
    pub fn is_unfinished(&self) -> bool {
        let unscored = || self.arms().filter(|arm| arm.runs == 0);
        let mut runs = unscored().flat_map(|arm| &arm.details);
        !unscored().all(Arm::only_asked)
            && runs.all(|run| run.awaits_judge || run.status == Status::Asked)
    }

    /// Whether `--failed` leaves it out: every run with the skill met every assertion.
    pub fn has_passed(&self) -> bool {
        !self.is_unmeasured()
            && self.with.asked == 0
            && self.with.score.is_some_and(|score| score > 1.0 - SLACK)
    }
}

impl Arm {
    fn only_asked(&self) -> bool {
        self.asked > 0 && self.runs + self.errors == 0
    }

    fn scores(&self) -> Vec<f64> {
        self.scored().filter_map(|run| run.score).collect()
    }
}

impl SkillOutcome {
    /// `cases` are all of one skill, runtime and model. `None` with none.
    pub(super) fn of(cases: &[&CaseOutcome], looks: Looks, gates: Gates) -> Option<Self> {
        let first = cases.first()?;
        let scored: Vec<_> = cases.iter().copied().filter(|case| case.is_scored()).collect();
        let with: Vec<_> = scored.iter().map(|case| &case.with).collect();
        let baseline: Vec<_> = scored.iter().filter_map(|case| case.baseline.as_ref()).collect();
        let score =
            |arms: &[&Arm]| mean(&arms.iter().filter_map(|arm| arm.score).collect::<Vec<_>>());
        let pair = |case: &&CaseOutcome| {
            let assertions = case.assertions.iter().filter(|it| it.counts()).count();
            Some(PairedScores {
                with: case.with.scores(),
                baseline: case.baseline.as_ref()?.scores(),
                assertions,
            })
        };
        let lift = Lift::of(
            &scored.iter().filter_map(pair).collect::<Vec<_>>(),
            looks,
            first.planned_runs,
        );
        let verdict = match lift {
            _ if scored.is_empty() || cases.iter().any(|case| case.is_unmeasured()) => {
                Verdict::Error
            }
            Some(lift) if lift.is_gain() => Verdict::Helps,
            Some(lift) if lift.is_loss() => Verdict::Hurts,
            Some(lift) if lift.is_negligible() => Verdict::NoDifference,
            _ => Verdict::Inconclusive,
        };
        let limits = [
            ("min-score", score(&with), gates.min_score),
            ("min-lift", lift.map(|it| it.value), gates.min_lift),
        ];
        let failed = limits.into_iter().filter(|(_, value, limit)| {
            value.zip(*limit).is_some_and(|(value, limit)| value + SLACK < limit)
        });
        Some(Self {
            name: first.skill.clone(),
            runtime: first.runtime.clone(),
            model: first.model.clone(),
            verdict,
            with: score(&with),
            baseline: score(&baseline),
            lift,
            cases: cases.len(),
            cases_scored: scored.len(),
            runs: first.planned_runs,
            runs_scored: with.iter().map(|arm| arm.runs).sum(),
            loaded: with.iter().map(|arm| arm.loaded).sum(),
            cost_with: cost(&with),
            cost_baseline: cost(&baseline),
            failed_gates: failed.map(|(flag, ..)| flag.into()).collect(),
        })
    }

    pub fn has_failed(&self) -> bool {
        self.verdict == Verdict::Hurts || !self.failed_gates.is_empty()
    }
}

/// Each case weighs the same, however many of its runs were scored.
fn cost(arms: &[&Arm]) -> Option<Cost> {
    let of = |part: fn(&RunOutcome) -> f64| {
        let of_arm = |arm: &&Arm| mean(&arm.scored().map(part).collect::<Vec<_>>());
        mean(&arms.iter().filter_map(of_arm).collect::<Vec<_>>())
    };
    Some(Cost {
        tokens: of(|run| run.cost.tokens)?,
        seconds: of(|run| run.cost.seconds)?,
        turns: of(|run| run.cost.turns)?,
    })
}

impl EvalReport {
    /// Works out `skills` from `results`. A shard holds only some of the cases, so it gets no verdict.
    pub fn conclude(&mut self) {
        let mut groups: Vec<Vec<&CaseOutcome>> = Vec::new();
        for result in &self.results {
            let is_like = |other: &CaseOutcome| {
                (&other.skill, &other.runtime, &other.model)
                    == (&result.skill, &result.runtime, &result.model)
            };
            match groups.iter_mut().find(|group| is_like(group[0])) {
                Some(group) => group.push(result),
                None => groups.push(vec![result]),
            }
        }
        self.skills = groups
            .iter()
            .filter_map(|cases| SkillOutcome::of(cases, self.runs, self.gates))
            .collect();
        for skill in self.skills.iter_mut().filter(|_| self.shard.is_some()) {
            skill.failed_gates.clear();
            if skill.verdict != Verdict::Error {
                skill.verdict = Verdict::Inconclusive;
            }
        }
    }
}
