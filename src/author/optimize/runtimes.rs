//! The offline predictor and the live runtimes, as judges.

use std::slice;

use super::evaluator::{Evaluator, Observed};
use super::{MEASURED_A_ROUND, Task, screen};
use crate::engine::{Purse, Quote, Spend, Store};
use crate::error::{Error, Result};
use crate::predict::Predictor;
use crate::skill::Roster;
use crate::stats::{Score, Trials};
use crate::suite::Case;
use crate::trigger::live::{self, LiveOptions, Measurement, Observer};
use crate::trigger::runtime::{Runtime, RuntimeKind};
use crate::trigger::{CaseResult, OfflineOptions, RuntimeInfo, Usage, predict_cases};

pub struct Offline;

impl Evaluator for Offline {
    fn runtime(&self) -> RuntimeInfo {
        RuntimeInfo { name: RuntimeKind::Offline.name().into(), ..RuntimeInfo::default() }
    }

    fn usage(&self) -> Option<Usage> {
        None
    }

    fn measure(&mut self, roster: &Roster, cases: &[&Case], _: usize) -> Result<Vec<Observed>> {
        let results =
            predict_cases(roster, &Predictor::new(roster), cases, OfflineOptions::default());
        // A lean counts, sure or not: otherwise most edits would seem to change nothing.
        let observed = |result: CaseResult| {
            let mut score = Score::default();
            let is_routed = result.route_to.is_none() || result.route_to == result.winner;
            score.add(result.skill_triggered == result.expected_trigger && is_routed);
            Observed { score, firing_rate: result.skill_triggered.into(), winner: result.winner }
        };
        Ok(results.into_iter().map(observed).collect())
    }
}

/// The caps and the store apply across all that it measures.
pub struct Live<'a> {
    runtime: &'a dyn Runtime,
    options: LiveOptions,
    store: Store,
    observer: &'a dyn Observer,
    spend: Spend,
    /// How many more trials may run before the observer has to approve again.
    approved: usize,
}

impl<'a> Live<'a> {
    pub fn new(
        runtime: &'a dyn Runtime,
        options: LiveOptions,
        purse: Purse,
        store: Store,
        observer: &'a dyn Observer,
    ) -> Self {
        let spend = Spend { purse, ..Spend::default() };
        Self { runtime, options, store, observer, spend, approved: 0 }
    }

    pub fn approve(&mut self, plan: &live::Plan) -> Result<()> {
        self.observer.approve(slice::from_ref(plan))?;
        self.approved += plan.trials_new_at_most;
        Ok(())
    }

    /// Asks for the trials of `plan` that have not been approved, and returns their number.
    ///
    /// No plan can foresee a second look at a loss, or a case of a far sibling.
    fn approve_excess(&self, plan: &live::Plan, unit: &Quote) -> Result<usize> {
        let beyond = plan.trials_new_at_most.saturating_sub(self.approved);
        // A cap is consent to all that it allows.
        if beyond > 0 && !self.options.policy.is_capped() {
            self.observer
                .notice("checking for harm to other skills needs more trials than were planned");
            self.observer.approve(&[plan.resized(beyond, beyond, unit)]).map_err(|_| {
                let help = "run the command again with --max-runs N: finished trials are stored";
                Error::unmeasured("the search needs more trials than were agreed to", help)
            })?;
        }
        Ok(beyond)
    }

    /// What the task would cost. Nothing can be known of the store for wordings yet to be written.
    pub fn plan(&self, task: &Task) -> Result<live::Plan> {
        let cost = |roster: &Roster, cases: &[&Case]| {
            Measurement::prepare(self.runtime, roster, cases, &self.options, &self.store)
                .map(|ready| ready.plan())
        };
        let training: Vec<_> = task.split.training.iter().collect();
        let held_out: Vec<_> = task.split.held_out.iter().collect();
        let searched = [&training[..], &task.siblings.near].concat();
        let own = task.options.candidates.iter().filter_map(|text| screen::admit(task, text).ok());
        let own: Vec<_> = own.collect();
        let written = task.options.rounds * MEASURED_A_ROUND;

        let all = [&searched[..], &held_out].concat();
        let (roster, options) = (task.subject.roster, &self.options);
        let whole = Measurement::prepare(self.runtime, roster, &all, options, &self.store)?;
        whole.require_price()?;
        let (mut plan, unit) = (whole.plan(), whole.quote());
        if own.is_empty() && written == 0 {
            return Ok(plan.resized(0, 0, &unit));
        }
        let all_own = [&training[..], &held_out].concat();
        plan.trials_new =
            cost(roster, if own.is_empty() { &training } else { &all_own })?.trials_new;
        for variant in &own {
            let whole = cost(&variant.roster, &all)?;
            plan.trials_cached += whole.trials_cached;
            plan.trials_new += cost(&variant.roster, &all_own)?.trials_new;
            plan.trials_new_at_most += whole.trials_new_at_most;
        }
        let judged = if written > 0 { held_out.len() } else { 0 };
        plan.trials_new_at_most += (judged + written * searched.len()) * self.options.trials.most();
        Ok(plan.resized(plan.trials_new, plan.trials_new_at_most, &unit))
    }
}

impl Evaluator for Live<'_> {
    fn runtime(&self) -> RuntimeInfo {
        self.runtime.info()
    }

    fn usage(&self) -> Option<Usage> {
        Some(self.spend.usage)
    }

    fn measure(
        &mut self,
        roster: &Roster,
        cases: &[&Case],
        extra_trials: usize,
    ) -> Result<Vec<Observed>> {
        let trials = match extra_trials {
            0 => self.options.trials,
            extra => Trials::Fixed(self.options.trials.most() + extra),
        };
        let options = LiveOptions { trials, ..self.options.clone() };
        let mut measurement =
            Measurement::prepare(self.runtime, roster, cases, &options, &self.store)?;
        let plan = measurement.plan();
        self.approved += self.approve_excess(&plan, &measurement.quote())?;
        let before = self.spend.usage.trials_run;
        measurement.run(&mut self.spend, self.observer)?;
        self.approved -= (self.spend.usage.trials_run - before).min(plan.trials_new_at_most);
        if let Some(stop) = &self.spend.stopped {
            return Err(Error::unmeasured(&stop.message, &stop.help));
        }
        let results = measurement.results(&self.spend);
        let observed = |result: CaseResult| match (result.measured(), result.firing_rate()) {
            (Some(measured), Some(firing_rate)) => {
                Ok(Observed { score: measured.score(), firing_rate, winner: result.winner })
            }
            _ => Err(Error::unmeasured(
                format!(
                    "case {} of {} could not be measured: {}",
                    result.test_id, result.skill, result.message
                ),
                "fix the cause and run the command again: finished trials are stored",
            )),
        };
        results.into_iter().map(observed).collect()
    }
}
