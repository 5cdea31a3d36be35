//! A set of cases on one runtime: planned, run, and turned into results.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::job::{Job, Setting, bodies_for, fixture_fingerprint};
use super::schedule::Scheduler;
use super::store::Slot;
use super::tally::Tally;
use super::{LiveOptions, Observer, Spend, Store, traces};
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::suite::Case;
use crate::text::{count, show_path};
use crate::trigger::guards::weak_model;
use crate::trigger::runtime::{Runtime, Stage};
use crate::trigger::{CaseResult, RuntimeInfo};

pub struct Measurement<'a> {
    runtime: &'a dyn Runtime,
    options: &'a LiveOptions,
    store: &'a Store,
    jobs: Vec<Job<'a>>,
    model: Option<String>,
    /// Stored trials that were counted, or found damaged, since the last run.
    reused: Vec<Slot>,
    damaged: Vec<(Slot, String)>,
}

/// What a measurement would cost.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub runtime: RuntimeInfo,
    /// The login that pays.
    pub login: String,
    #[serde(skip)]
    pub warning: Option<String>,
    pub cases: usize,
    /// Trials that the store already has.
    pub trials_cached: usize,
    /// New trials, at the least and at the most. Retries come on top.
    pub trials_new: usize,
    pub trials_new_at_most: usize,
}

impl<'a> Measurement<'a> {
    /// Reads the roster's files and the store. Spends and writes nothing.
    pub fn prepare(
        runtime: &'a dyn Runtime,
        roster: &Roster,
        cases: &[&'a Case],
        options: &'a LiveOptions,
        store: &'a Store,
    ) -> Result<Self> {
        refuse_objections(runtime, cases)?;
        let shared_fixture = fixture_fingerprint(&options.fixture);
        let mut stages: BTreeMap<_, Arc<dyn Stage>> = BTreeMap::new();
        let (mut jobs, mut by_key) = (Vec::new(), HashMap::new());
        for (position, &case) in cases.iter().enumerate() {
            let stage = match stages.entry(bodies_for(case, options)) {
                Entry::Occupied(known) => Arc::clone(known.get()),
                Entry::Vacant(new) => {
                    let stage = runtime.stage(roster, *new.key())?;
                    Arc::clone(new.insert(stage.into()))
                }
            };
            let setting = Setting::new(stage, case, options, &shared_fixture);
            let index = *by_key.entry(setting.key.clone()).or_insert(jobs.len());
            if index == jobs.len() {
                let newest = store.slots(&setting.key).first().map_or(0, |slot| slot.generation);
                let generation = newest.saturating_add((!options.cache).into());
                jobs.push(Job {
                    setting: Arc::new(setting),
                    tallies: Vec::new(),
                    generation,
                    seen: HashSet::new(),
                    claimed: 0,
                });
            }
            jobs[index].tallies.push((position, Tally::new(case, options.trials)));
        }
        let mut measurement = Self {
            runtime,
            options,
            store,
            jobs,
            model: None,
            reused: Vec::new(),
            damaged: Vec::new(),
        };
        measurement.reuse_stored();
        Ok(measurement)
    }

    pub fn plan(&self) -> Plan {
        let login = self.runtime.login();
        Plan {
            runtime: self.runtime.info(),
            login: login.payer.clone(),
            warning: login.warning.clone(),
            cases: self.jobs.iter().map(|job| job.tallies.len()).sum(),
            trials_cached: self.reused.len(),
            trials_new: self.jobs.iter().map(Job::due).sum(),
            trials_new_at_most: self.jobs.iter().map(Job::most_due).sum(),
        }
    }

    /// Runs the trials that are missing. What cuts the run short is recorded in `spend`.
    pub fn run(&mut self, spend: &mut Spend, observer: &dyn Observer) -> Result<()> {
        for (slot, file) in self.damaged.drain(..) {
            observer.notice(&format!("dropped the corrupt stored trial {file}"));
            self.store.discard(&slot);
        }
        spend.usage.trials_cached += self.reused.len();
        self.reused.drain(..).for_each(|slot| self.store.touch(&slot));
        if let Some(refusal) = self
            .model
            .as_deref()
            .zip(self.options.min_model.as_deref())
            .and_then(|(model, floor)| weak_model(model, floor))
        {
            spend.stop(refusal);
        }
        if spend.stopped.is_none() && self.jobs.iter().any(|job| job.due() > 0) {
            self.store.create()?;
            let Self { runtime, options, store, .. } = *self;
            Scheduler {
                jobs: &mut self.jobs,
                runtime,
                options,
                store,
                spend,
                observer,
                model: &mut self.model,
            }
            .run();
        }
        Ok(())
    }

    /// Plans further trials for the cases that flipped. `passed_before` gives a baseline's verdict.
    pub fn recheck_flips(&mut self, passed_before: impl Fn(&Case) -> Option<bool>) {
        for (_, tally) in self.jobs.iter_mut().flat_map(|job| &mut job.tallies) {
            tally.recheck(passed_before(tally.case), self.options.max_trials);
        }
        self.reuse_stored();
    }

    /// Copies traces to the suites that keep their own. `label` sets several runtimes' apart.
    pub fn publish_traces(&mut self, label: Option<&str>, observer: &dyn Observer) {
        let mut samples = Vec::new();
        for (_, tally) in self.jobs.iter_mut().flat_map(|job| &mut job.tallies) {
            let Some(folder) = &tally.case.trace_dir else { continue };
            let failed = tally
                .last_error
                .as_mut()
                .map(|(_, sample)| sample)
                .filter(|_| tally.samples.is_empty());
            let numbered = tally.samples.iter_mut().chain(failed).zip(1..);
            let id = &tally.case.id;
            samples.extend(numbered.map(|(sample, number)| (number, folder, id, sample)));
        }
        // The case `1.2` keeps its file, and the second trial of the case `1` takes the next name.
        samples.sort_by_key(|(number, ..)| *number);
        let (mut taken, mut failure) = (HashSet::new(), None);
        for (number, folder, id, sample) in samples {
            let mut names =
                (number..).map(|number| folder.join(traces::file_name(id, label, number)));
            let Some(copy) = names.find(|name| taken.insert(name.clone())) else { continue };
            match traces::copy(&sample.trace_file, &copy) {
                Ok(()) => sample.trace_file = copy,
                Err(error) => {
                    failure = Some(format!("cannot copy a trace to {}: {error}", show_path(&copy)))
                }
            }
        }
        failure.iter().for_each(|failure| observer.notice(failure));
    }

    /// With the model that the runtime reported, once it has.
    pub fn runtime_info(&self) -> RuntimeInfo {
        let info = self.runtime.info();
        RuntimeInfo { model: self.model.clone().or(info.model.clone()), ..info }
    }

    /// One result for each case, in the order that they were given.
    pub fn results(&self, spend: &Spend) -> Vec<CaseResult> {
        let runtime = self.runtime.info().name;
        let not_run = spend
            .stopped
            .as_ref()
            .map_or("not run".into(), |stop| format!("not run: {}", stop.message));
        let mut tallies: Vec<_> = self.jobs.iter().flat_map(|job| &job.tallies).collect();
        tallies.sort_by_key(|(position, _)| position);
        tallies.into_iter().map(|(_, tally)| tally.result(&runtime, &not_run)).collect()
    }

    fn reuse_stored(&mut self) {
        for job in self.jobs.iter_mut().filter(|job| self.options.cache && job.due() > 0) {
            for slot in self.store.slots(&job.setting.key) {
                if job.due() == 0 || job.seen.contains(&slot) {
                    continue;
                }
                match self.store.read(&slot) {
                    Ok(Some(trial)) if job.count(&slot, &trial, true, self.options, self.store) => {
                        self.model = trial.trace.model.or(self.model.take());
                        self.reused.push(slot);
                    }
                    Ok(_) => {}
                    Err(file) => self.damaged.push((slot, file)),
                }
            }
        }
    }
}

fn refuse_objections(runtime: &dyn Runtime, cases: &[&Case]) -> Result<()> {
    const SHOWN: usize = 5;
    let objections: Vec<_> =
        cases.iter().filter_map(|case| Some((case, runtime.objection(case)?))).collect();
    if objections.is_empty() {
        return Ok(());
    }
    let mut message =
        format!("{} cannot run as asked, so nothing was spent", count(objections.len(), "case"));
    let mut helps = Vec::new();
    for (case, objection) in objections.iter().take(SHOWN) {
        message += &format!(
            "\n  {}:{}: `{}` {}",
            show_path(&case.file),
            case.line,
            case.id,
            objection.reason
        );
        if !helps.contains(&objection.help) {
            helps.push(objection.help.clone());
        }
    }
    Err(Error::usage(message, helps.join("; ")))
}
