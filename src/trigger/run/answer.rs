//! Gets each case answered by each runtime, with one plan and one spend for them all.

use std::collections::BTreeMap;

use super::TriggerOptions;
use super::listings::note_listing;
use super::parts::{self, Opened, Part};
use crate::agent::ListingSummary;
use crate::engine::{Spend, Store};
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::suite::{Case, Skip};
use crate::trigger::live::{Measurement, Observer, Plan};
use crate::trigger::report::Guess;
use crate::trigger::{
    Baseline, CaseResult, Evidence, ModelTag, OFFLINE, RuntimeInfo, TriggerReport, Verdict,
};

pub struct Run<'a> {
    pub roster: &'a Roster,
    pub options: &'a TriggerOptions,
    pub observer: &'a dyn Observer,
    pub cases: Vec<&'a Case>,
    /// One for each case, but for a plan that needs none.
    pub predictions: Vec<CaseResult>,
    pub report: TriggerReport,
    /// The roster at `--baseline REF`, and what is predicted for it.
    pub past: Option<(&'a Roster, Vec<CaseResult>)>,
}

pub enum Answers {
    /// Each with its case's index; and what the tree at `--baseline REF` gave.
    Results(Vec<(usize, CaseResult)>, Option<Baseline>),
    Plans(Vec<Plan>),
}

impl<'a> Run<'a> {
    pub fn answer(&mut self) -> Result<Answers> {
        let options = self.options;
        let (opened, store) = (parts::open_all(options)?, Store::at(options.state_dir.clone()));
        let mut parts = Vec::new();
        for opened in &opened {
            parts.push(self.prepare(opened, &store)?);
        }
        for Part { measurement, past, .. } in &mut parts {
            measurement.prove(self.roster, self.observer)?;
            measurement.require_price()?;
            past.iter().try_for_each(Measurement::preflight)?;
        }
        let old_tree = options.old_tree.as_ref().map(|tree| &*tree.name);
        let plans = parts::plans(&parts, old_tree);
        if options.dry_run {
            return Ok(Answers::Plans(plans));
        }

        let mut spend = Spend::default();
        if !parts.is_empty() {
            self.observer.approve(&plans)?;
            parts::measure(&mut parts, &mut spend, self.observer)?;
        }
        let mut past = self.past_baseline(&parts, &spend);
        if let Some(baseline) = past.as_ref().or(options.judge.baseline.as_ref())
            && spend.stopped.is_none()
            && !parts.is_empty()
        {
            parts::recheck(&mut parts, baseline, old_tree, &mut spend, self.observer)?;
            past = self.past_baseline(&parts, &spend);
        }
        self.report.runtimes = parts::runtimes(&parts);
        let mut placed = Vec::new();
        for (at, part) in parts.iter_mut().enumerate() {
            placed.extend(self.results_of(part, at, &spend));
        }
        let unjudged = parts::unjudged(&parts, &spend);
        (self.report.usage, self.report.stopped) = (spend.usage, spend.stopped.or(unjudged));

        let predicts_all = opened.len() < options.runtimes.len();
        let predictions = std::mem::take(&mut self.predictions).into_iter().enumerate();
        let shown = predictions.filter(|(_, result)| {
            predicts_all || (options.only_inconclusive && is_settled(result))
        });
        let measured = placed.len();
        placed.extend(shown);
        if predicts_all || placed.len() > measured {
            self.report.runtimes.push(offline_runtime());
        }
        if placed.is_empty() && options.shard.is_none() {
            return Err(Error::usage(
                "every case asks for another runtime",
                "pass the --runtime that the cases name",
            ));
        }
        Ok(Answers::Results(placed, past))
    }

    fn prepare<'p>(&mut self, opened: &'p Opened, store: &'p Store) -> Result<Part<'p>>
    where
        'a: 'p,
    {
        let indices = self.cases_for(&opened.runtime.info().name);
        let mut cases: Vec<_> = indices.iter().map(|&index| self.cases[index]).collect();
        let measurement =
            Measurement::prepare(&*opened.runtime, self.roster, &cases, &opened.live, store)?;
        let mut past = None;
        if let Some(((roster, _), (runtime, live))) = self.past.as_ref().zip(opened.past.as_ref()) {
            cases.retain(|case| roster.get(&case.skill).is_some());
            past = Some(Measurement::prepare(&**runtime, roster, &cases, live, store)?);
            past = past.filter(|past| !past.is_same(&measurement));
        }
        Ok(Part { opened, indices, measurement, past })
    }

    fn past_baseline(&self, parts: &[Part], spend: &Spend) -> Option<Baseline> {
        let (name, (roster, mut results)) =
            (&self.options.old_tree.as_ref()?.name, self.past.clone()?);
        results.extend(parts::past_results(parts, spend));
        let runtimes = [parts::runtimes(parts), vec![offline_runtime()]].concat();
        let skills =
            roster.skills.iter().map(|skill| (skill.id.clone(), skill.description.clone()));
        Some(Baseline::of(name.clone(), runtimes, results, skills.collect()))
    }

    /// The cases that this runtime must measure. Those meant for another are counted as skipped.
    fn cases_for(&mut self, runtime: &str) -> Vec<usize> {
        let mut elsewhere: BTreeMap<_, usize> = BTreeMap::new();
        let mut indices = Vec::new();
        for (index, case) in self.cases.iter().enumerate() {
            let is_run = |wanted: &&String| {
                self.options.runtimes.iter().any(|(kind, _)| kind.name() == *wanted)
            };
            match case.runtime.as_ref().filter(|wanted| *wanted != runtime) {
                Some(wanted) if is_run(&wanted) => {}
                Some(wanted) => *elsewhere.entry((&case.file, wanted)).or_default() += case.count(),
                None if self.options.only_inconclusive && is_settled(&self.predictions[index]) => {}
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

    /// `at` is the part's place among the report's runtimes.
    fn results_of(
        &mut self,
        part: &mut Part,
        at: usize,
        spend: &Spend,
    ) -> Vec<(usize, CaseResult)> {
        let runtimes = &self.report.runtimes;
        let (info, model) = (&runtimes[at], ModelTag::of(&runtimes[at], runtimes));
        let label = (runtimes.len() > 1).then(|| model.label(&info.name));
        part.measurement.publish_traces(label.as_deref(), self.observer);
        let listing = part.measurement.listing(self.roster);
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
            (index, CaseResult { model: model.clone(), ..result })
        });
        annotated.collect()
    }
}

fn offline_runtime() -> RuntimeInfo {
    let version = Some(env!("CARGO_PKG_VERSION").into());
    RuntimeInfo { name: OFFLINE.into(), version, ..RuntimeInfo::default() }
}

/// Whether the words of a case are clear, one way or the other.
fn is_settled(prediction: &CaseResult) -> bool {
    prediction.verdict != Verdict::Inconclusive
}
