//! Runs an experiment. One thread owns all state, and the others only run and store tasks.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::claim::Claim;
use super::schedule::{Order, Outlook, Scheduler, Ticket};
use super::{Attempt, Experiment, Monitor, Policy, Slot, Spend, Stop, Store, Task};
use crate::error::Result;
use crate::process::interrupt;
use crate::provider::FailureKind;

/// How often a waiting run looks for an interrupt, or for the end of a pause.
const TICK: Duration = Duration::from_millis(25);

pub struct Engine<'a, E> {
    pub experiment: E,
    policy: Policy,
    /// Without one, nothing is reused or kept.
    store: Option<&'a Store>,
    /// For each job, its key and the generation of its new records.
    jobs: Vec<(String, u32)>,
    /// The records that the experiment has been given.
    counted: HashSet<Slot>,
    /// Stored records that were used, or found damaged, since the last run.
    reused: Vec<Slot>,
    damaged: Vec<(Slot, String)>,
}

impl<'a, E: Experiment> Engine<'a, E> {
    /// Gives the experiment what the store has for it. Spends and writes nothing.
    pub fn new(experiment: E, policy: Policy, store: Option<&'a Store>) -> Self {
        let with_generation = |key: String| {
            let newest =
                store.and_then(|store| store.slots(&key).first().map(|slot| slot.generation));
            let newest = newest.unwrap_or(0);
            (key, if policy.reuse { newest } else { newest.saturating_add(1) })
        };
        let mut engine = Self {
            jobs: experiment.keys().into_iter().map(with_generation).collect(),
            experiment,
            policy,
            store,
            counted: HashSet::new(),
            reused: Vec::new(),
            damaged: Vec::new(),
        };
        engine.reuse_stored();
        engine
    }

    /// Offers stored records to the jobs that need more. Call it again when their needs grow.
    pub fn reuse_stored(&mut self) {
        let Some(store) = self.store.filter(|_| self.policy.reuse) else { return };
        for (job, (key, _)) in self.jobs.iter().enumerate() {
            if self.experiment.due(job) == 0 {
                continue;
            }
            for slot in store.slots(key) {
                if self.experiment.due(job) == 0 || self.counted.contains(&slot) {
                    continue;
                }
                match store.read(&slot) {
                    Ok(Some(record)) => {
                        if self.experiment.reuse(job, &slot, record) {
                            self.counted.insert(slot.clone());
                            self.reused.push(slot);
                        }
                    }
                    Ok(None) => {}
                    Err(file) => self.damaged.push((slot, file)),
                }
            }
        }
    }

    /// How many stored records the next run will count as reused.
    pub fn reused(&self) -> usize {
        self.reused.len()
    }

    /// Refuses a cap in dollars on a model with no price.
    pub fn require_price(&self) -> Result<()> {
        let jobs = if self.policy.max_cost.is_some() { self.jobs.len() } else { 0 };
        (0..jobs).try_for_each(|job| self.experiment.quote(job).require_price(&self.policy))
    }

    /// Pays for the records that are due. What cuts the run short is recorded in `spend`.
    pub fn run(&mut self, spend: &mut Spend, monitor: &dyn Monitor) -> Result<()> {
        self.require_price()?;
        let _claim = if spend.stopped.is_none() { self.claim(monitor)? } else { None };
        let due: Vec<_> = (0..self.jobs.len()).map(|job| self.experiment.due(job)).collect();
        let has_work = spend.stopped.is_none() && due.iter().any(|&count| count > 0);
        spend.usage.trials_cached += self.reused.len();
        if let Some(store) = self.store {
            for (slot, file) in self.damaged.drain(..) {
                monitor.notice(&format!("dropped the corrupt stored trial {file}"));
                store.discard(&slot);
            }
            self.reused.drain(..).for_each(|slot| store.touch(&slot));
        }
        if has_work {
            let in_turn = self.experiment.runs_in_turn();
            let order = Order { in_turn, job_by_job: in_turn && self.fits_caps(&due, spend) };
            let was_within_cap = spend.can_afford(0.0, &self.policy);
            self.work(Scheduler::new(due, self.policy, order), spend, monitor);
            if let Some(notice) = spend.overshoot(&self.policy).filter(|_| was_within_cap) {
                monitor.notice(&notice);
            }
        }
        Ok(())
    }

    /// Whether all that is `due` should be done before a cap is reached.
    fn fits_caps(&self, due: &[usize], spend: &Spend) -> bool {
        let (mut runs, mut tokens) = (spend.usage.trials_run, spend.usage.tokens.total());
        let mut cost = 0.0;
        for (job, &count) in due.iter().enumerate() {
            runs += count;
            tokens = tokens.saturating_add(self.experiment.quote(job).most.total() * count as u64);
            cost += self.most_cost(job) * count as f64;
        }
        self.policy.max_runs.is_none_or(|cap| runs <= cap)
            && self.policy.max_tokens.is_none_or(|cap| tokens <= cap)
            && spend.can_afford(cost, &self.policy)
    }

    fn most_cost(&self, job: usize) -> f64 {
        self.experiment.quote(job).cost().map_or(0.0, |cost| cost.high)
    }

    /// Readies the store for the jobs that are due, and takes in what other runs have paid for
    /// since it was last read.
    fn claim(&mut self, monitor: &dyn Monitor) -> Result<Option<Claim>> {
        let due = self.jobs.iter().enumerate().filter(|(job, _)| self.experiment.due(*job) > 0);
        let keys: HashSet<_> = due.map(|(_, (key, _))| key.as_str()).collect();
        let Some(store) = self.store.filter(|_| !keys.is_empty()) else { return Ok(None) };
        store.create()?;
        if !self.policy.reuse {
            return Ok(None);
        }
        store.tracking_notice().inspect(|notice| monitor.notice(notice));
        let claim = store.claim(&keys, monitor)?;
        self.damaged.clear();
        self.reuse_stored();
        Ok(Some(claim))
    }

    fn work(&mut self, mut scheduler: Scheduler, spend: &mut Spend, monitor: &dyn Monitor) {
        let (store, cancel) = (self.store, &AtomicBool::new(false));
        let (sender, finished) = mpsc::channel();
        thread::scope(|scope| {
            while !scheduler.is_over(spend) {
                if interrupt::requested() {
                    spend.stop(Stop::new("interrupted", self.policy.way_to_resume()));
                }
                let outlook = Outlook {
                    cost_of: &|job| self.most_cost(job),
                    worst_cost_of: &|job| self.experiment.quote(job).worst_cost().unwrap_or(0.0),
                    is_warming_cache: self.experiment.is_warming_cache(),
                };
                while let Some(ticket) = scheduler.start(spend, outlook, Instant::now()) {
                    let (key, generation) = &self.jobs[ticket.job];
                    let slot = Slot::new(key, *generation);
                    let (task, sender) = (self.experiment.task(ticket.job), sender.clone());
                    let work = move || {
                        let mut attempt = task.run(&slot, cancel);
                        // It is stored here and now, so that a kill loses only what is running.
                        if let Some(store) = store.filter(|_| attempt.failure.is_none()) {
                            let error = store.save(&slot, &attempt.record).err();
                            attempt.write_error = error.or(attempt.write_error);
                        }
                        if let Some(store) = store.filter(|_| attempt.failure.is_some()) {
                            store.keep_tail(&slot);
                        }
                        drop(sender.send((ticket, slot, attempt)));
                    };
                    if let Err(error) = thread::Builder::new().spawn_scoped(scope, work) {
                        scheduler.release(ticket, None, Instant::now());
                        let message = format!("cannot start a thread: {error}");
                        spend.stop(Stop::new(message, "lower --concurrency"));
                    }
                }
                let (done, left) = scheduler.progress();
                monitor.progress(done, left);
                let Ok((ticket, slot, attempt)) = finished.recv_timeout(TICK) else { continue };
                if let Some((store, error)) = store.zip(attempt.write_error.as_ref()) {
                    spend.stop(store.write_failure(error));
                }
                let (tokens, is_whole) = (attempt.tokens, attempt.has_full_usage);
                let was_answered = attempt.failure.is_none();
                let flow = self.settle(&mut scheduler, ticket, slot, attempt, monitor);
                // Only now does the experiment know which model answered.
                let is_uncounted = was_answered && !is_whole && tokens.total() == 0;
                let tokens = self.experiment.quote(ticket.job).bill(tokens, is_uncounted);
                spend.add(tokens, is_whole);
                let known_cost = tokens.cost_usd.filter(|cost| was_answered || *cost > 0.0);
                scheduler.release(ticket, known_cost, Instant::now());
                if let Break(stop) = flow {
                    spend.stop(stop);
                    cancel.store(true, Ordering::SeqCst);
                }
            }
        });
        monitor.progress(scheduler.progress().0, 0);
    }

    /// Takes in a finished attempt. `Break` ends the run, and all that is running.
    fn settle(
        &mut self,
        scheduler: &mut Scheduler,
        ticket: Ticket,
        slot: Slot,
        attempt: Attempt<E::Record>,
        monitor: &dyn Monitor,
    ) -> ControlFlow<Stop> {
        let now = Instant::now();
        let (failure, mut throttled) = (attempt.failure.clone(), attempt.throttled);
        if failure.as_ref().is_some_and(|failure| failure.kind == FailureKind::Interrupted) {
            self.store.inspect(|store| store.discard(&slot));
            return Break(Stop::new("interrupted", self.policy.way_to_resume()));
        }
        self.experiment.record(ticket.job, &slot, attempt)?;
        match &failure {
            None => {
                self.counted.insert(slot);
                scheduler.succeeded(ticket, self.experiment.due(ticket.job));
            }
            Some(failure) if failure.kind.stops_the_run() => {
                return Break(self.experiment.explain(failure));
            }
            Some(failure) => {
                throttled = failure.kind == FailureKind::Throttled;
                scheduler.failed(ticket, failure, now);
            }
        }
        if throttled && let Some((concurrency, pause)) = scheduler.slow_down(ticket, now) {
            monitor.notice(&format!(
                "rate limited or overloaded: waiting {:.1} s, then running {concurrency} at a time",
                pause.as_secs_f64()
            ));
        }
        match failure {
            Some(failure) if scheduler.is_hopeless() => Break(self.experiment.explain(&failure)),
            _ => Continue(()),
        }
    }
}
