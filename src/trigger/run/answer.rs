//! Gets each case answered by each runtime, with one plan and one spend for them all.

use std::collections::BTreeMap;

use super::TriggerOptions;
use super::listings::note_listing;
use crate::agent::ListingSummary;
use crate::engine::{Spend, Store};
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::suite::{Case, Skip};
use crate::trigger::live::{LiveOptions, Measurement, Observer, Plan};
use crate::trigger::report::Guess;
use crate::trigger::runtime::Runtime;
use crate::trigger::{
    CaseResult, Evidence, Guards, OFFLINE, RuntimeInfo, Stop, TriggerReport, Verdict,
};

pub struct Run<'a> {
    pub roster: &'a Roster,
    pub options: &'a TriggerOptions,
    pub observer: &'a dyn Observer,
    pub cases: Vec<&'a Case>,
    /// One for each case.
    pub predictions: Vec<CaseResult>,
    pub report: TriggerReport,
}

pub enum Answers {
    /// Each with its case's index.
    Results(Vec<(usize, CaseResult)>),
    Plans(Vec<Plan>),
}

/// One live runtime's share of a run.
struct Part<'a> {
    runtime: &'a dyn Runtime,
    /// The indices of its cases.
    indices: Vec<usize>,
    measurement: Measurement<'a>,
}

impl Run<'_> {
    pub fn answer(&mut self) -> Result<Answers> {
        let options = self.options;
        let mut runtimes = Vec::new();
        for (kind, run) in &options.runtimes {
            runtimes.extend(kind.open(run)?);
        }
        let live = LiveOptions {
            min_model: options.guards.enforced_model(options.judge.gates.any()),
            ..options.live.clone()
        };
        let store = Store::at(options.state_dir.clone());
        let mut parts = Vec::new();
        for runtime in &runtimes {
            let indices = self.cases_for(&runtime.info().name);
            let cases: Vec<_> = indices.iter().map(|&index| self.cases[index]).collect();
            let measurement = Measurement::prepare(&**runtime, self.roster, &cases, &live, &store)?;
            parts.push(Part { runtime: &**runtime, indices, measurement });
        }
        parts.iter_mut().try_for_each(|part| part.measurement.prove(self.roster, self.observer))?;
        let plans: Vec<_> = parts.iter().map(|part| part.measurement.plan()).collect();
        if options.dry_run {
            return Ok(Answers::Plans(plans));
        }

        let mut placed = Vec::new();
        if !parts.is_empty() {
            self.observer.approve(&plans)?;
            let spend = self.measure(&mut parts)?;
            let several = parts.len() > 1;
            for part in &mut parts {
                placed.extend(self.results_of(part, &spend, several));
            }
            (self.report.usage, self.report.stopped) = (spend.usage, spend.stopped);
        }
        let predicts_all = runtimes.len() < options.runtimes.len();
        let predictions = std::mem::take(&mut self.predictions).into_iter().enumerate();
        let shown = predictions
            .filter(|(_, result)| predicts_all || (options.only_unsure && is_settled(result)));
        let measured = placed.len();
        placed.extend(shown);
        if predicts_all || placed.len() > measured {
            let version = Some(env!("CARGO_PKG_VERSION").into());
            self.report.runtimes.push(RuntimeInfo {
                name: OFFLINE.into(),
                version,
                ..RuntimeInfo::default()
            });
        }
        if placed.is_empty() && options.shard.is_none() {
            return Err(Error::usage(
                "every case asks for another runtime",
                "pass the --runtime that the cases name",
            ));
        }
        Ok(Answers::Results(placed))
    }

    /// The cases that this runtime must measure. Those meant for another are counted as skipped.
    fn cases_for(&mut self, runtime: &str) -> Vec<usize> {
        let mut elsewhere: BTreeMap<_, usize> = BTreeMap::new();
        let mut indices = Vec::new();
        for (index, (case, prediction)) in self.cases.iter().zip(&self.predictions).enumerate() {
            let is_run = |wanted: &&String| {
                self.options.runtimes.iter().any(|(kind, _)| kind.name() == *wanted)
            };
            match case.runtime.as_ref().filter(|wanted| *wanted != runtime) {
                Some(wanted) if is_run(&wanted) => {}
                Some(wanted) => *elsewhere.entry((&case.file, wanted)).or_default() += 1,
                None if self.options.only_unsure && is_settled(prediction) => {}
                None => indices.push(index),
            }
        }
        for ((file, wanted), count) in elsewhere {
            let skipped = Skip::OtherRuntime(wanted.clone()).of_file(file, count);
            if !self.report.skipped.contains(&skipped) {
                self.report.skipped.push(skipped);
            }
        }
        indices
    }

    fn measure(&self, parts: &mut [Part]) -> Result<Spend> {
        let mut spend = Spend::default();
        for part in parts.iter_mut() {
            part.measurement.run(&mut spend, self.observer)?;
        }
        let Some(baseline) =
            self.options.judge.baseline.as_ref().filter(|_| spend.stopped.is_none())
        else {
            return Ok(spend);
        };
        for Part { runtime, measurement, .. } in parts {
            let name = runtime.info().name;
            measurement.recheck_flips(|case| baseline.passed(&name, case));
            let plan = measurement.plan();
            if plan.trials_new > 0 {
                self.observer
                    .notice("some cases flipped against the baseline, and get further trials");
                if let Err(declined) = self.observer.approve(&[plan]) {
                    spend.stop(Stop::new(
                        "the cases that flipped got no further trials",
                        declined.to_string(),
                    ));
                }
            }
            measurement.run(&mut spend, self.observer)?;
        }
        Ok(spend)
    }

    fn results_of(
        &mut self,
        part: &mut Part,
        spend: &Spend,
        several: bool,
    ) -> Vec<(usize, CaseResult)> {
        let info = part.measurement.runtime_info();
        part.measurement.publish_traces(several.then_some(&info.name), self.observer);
        if spend.stopped.is_none()
            && info.model != part.runtime.info().model
            && let Some(notice) = info.model.as_deref().and_then(Guards::model_notice)
        {
            self.observer.notice(&notice);
        }
        let listing = part.measurement.listing(self.roster);
        self.report.runtimes.push(info);
        self.report.listings.extend(listing.as_ref().map(ListingSummary::of));
        let results = part.indices.iter().copied().zip(part.measurement.results(spend));
        let annotated = results.map(|(index, mut result)| {
            let predicted = &self.predictions[index];
            if let Evidence::Measured(measured) = &mut result.evidence {
                let guess = Guess {
                    fires: predicted.skill_triggered,
                    sure: predicted.verdict != Verdict::Inconclusive,
                };
                measured.prediction = self.cases[index].fired_when.is_none().then_some(guess);
            }
            if let Some(listing) = &listing {
                note_listing(&mut result, self.roster, listing);
            }
            (index, result)
        });
        annotated.collect()
    }
}

/// Whether the words of a case are clear, one way or the other.
fn is_settled(prediction: &CaseResult) -> bool {
    prediction.verdict != Verdict::Inconclusive
}
