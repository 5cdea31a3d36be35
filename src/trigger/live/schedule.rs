//! Runs the trials that jobs still need. One thread owns all state; the others only run trials.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use super::job::{Attempt, Job};
use super::pace::{Pace, Stamp};
use super::spend::RESUME;
use super::{LiveOptions, Observer, Spend, Store};
use crate::agent::live::Ending;
use crate::agent::{Failure, FailureKind};
use crate::process::interrupt;
use crate::trigger::Stop;
use crate::trigger::guards::weak_model;
use crate::trigger::runtime::Runtime;

const TICK: Duration = Duration::from_millis(25);

pub struct Scheduler<'s, 'a> {
    pub jobs: &'s mut [Job<'a>],
    pub runtime: &'a dyn Runtime,
    pub options: &'a LiveOptions,
    pub store: &'a Store,
    pub spend: &'s mut Spend,
    pub observer: &'s dyn Observer,
    /// The model that the runtime last reported.
    pub model: &'s mut Option<String>,
}

/// One trial that is owed.
#[derive(Clone, Copy)]
struct Ticket {
    job: usize,
    retries: usize,
}

struct State {
    queue: VecDeque<Ticket>,
    pace: Pace,
    running: usize,
    done: usize,
    warned_of_store: bool,
}

impl Scheduler<'_, '_> {
    pub fn run(mut self) {
        let _deferral = interrupt::Deferral::begin();
        let (options, store) = (self.options, self.store);
        let pace = Pace::new(options.concurrency, options.spacing);
        let mut state = State {
            queue: self.first_tickets(),
            pace,
            running: 0,
            done: 0,
            warned_of_store: false,
        };
        let cancel = &AtomicBool::new(false);
        let (sender, finished) = mpsc::channel();
        thread::scope(|scope| {
            while state.running > 0 || (!state.queue.is_empty() && self.spend.stopped.is_none()) {
                if interrupt::requested() {
                    self.spend.stop(Stop::new("interrupted", RESUME));
                }
                while let Some((ticket, stamp)) = self.next_ticket(&mut state) {
                    let job = &self.jobs[ticket.job];
                    let (setting, cases, generation) =
                        (Arc::clone(&job.setting), job.open_cases(), job.generation);
                    let sender = sender.clone();
                    let work = move || {
                        drop(sender.send((
                            ticket,
                            stamp,
                            setting.attempt(&cases, generation, options, store, cancel),
                        )))
                    };
                    match thread::Builder::new().spawn_scoped(scope, work) {
                        Ok(_) => state.running += 1,
                        Err(error) => self.spend.stop(Stop::new(
                            format!("cannot start a thread: {error}"),
                            "lower --concurrency",
                        )),
                    }
                }
                self.observer.progress(state.done, state.queue.len() + state.running);
                if let Ok((ticket, stamp, attempt)) = finished.recv_timeout(TICK) {
                    state.running -= 1;
                    if let Some(stop) = self.settle(&mut state, ticket, stamp, attempt) {
                        self.spend.stop(stop);
                        cancel.store(true, Ordering::SeqCst);
                    }
                }
            }
        });
        self.observer.progress(state.done, 0);
    }

    /// Every job's first trial comes before any job's second, so that a capped run is broad.
    fn first_tickets(&mut self) -> VecDeque<Ticket> {
        let mut tickets = Vec::new();
        for (index, job) in self.jobs.iter_mut().enumerate() {
            job.claimed = job.due();
            tickets.extend((0..job.claimed).map(|round| (round, index)));
        }
        tickets.sort_unstable();
        tickets.into_iter().map(|(_, job)| Ticket { job, retries: 0 }).collect()
    }

    fn next_ticket(&mut self, state: &mut State) -> Option<(Ticket, Stamp)> {
        state.queue.front()?;
        let stamp = state.pace.admit(state.running, Instant::now())?;
        self.spend.start_trial(self.options).then(|| Some((state.queue.pop_front()?, stamp)))?
    }

    /// Takes in a finished attempt. Returns a reason to end the run, and what is running, at once.
    fn settle(
        &mut self,
        state: &mut State,
        ticket: Ticket,
        stamp: Stamp,
        attempt: Attempt,
    ) -> Option<Stop> {
        let Attempt { slot, trial, saved } = attempt;
        state.pace.rest(Instant::now());
        self.spend.finish_trial(&trial);
        if let Err(error) = saved
            && !std::mem::replace(&mut state.warned_of_store, true)
        {
            self.observer.notice(&format!(
                "a trial could not be stored, and would be paid for again: {error}"
            ));
        }
        let failure =
            if let Ending::Failed(failure) = &trial.ending { Some(failure) } else { None };
        if failure.is_some_and(|failure| failure.kind == FailureKind::Interrupted) {
            self.store.discard(&slot);
            return Some(Stop::new("interrupted", RESUME));
        }
        if let Some(model) = trial.trace.model.clone().filter(|_| failure.is_none()) {
            let refusal =
                self.options.min_model.as_deref().and_then(|floor| weak_model(&model, floor));
            *self.model = Some(model);
            if refusal.is_some() {
                return refusal;
            }
        }
        let job = &mut self.jobs[ticket.job];
        job.count(&slot, &trial, false, self.options, self.store);
        if let Some(failure) = failure {
            return self.settle_failure(state, ticket, stamp, failure);
        }
        state.done += 1;
        let more = job.due().saturating_sub(job.claimed - 1);
        job.claimed = job.claimed - 1 + more;
        state.queue.extend(std::iter::repeat_n(Ticket { retries: 0, ..ticket }, more));
        state.pace.succeeded();
        if trial.trace.throttled {
            self.slow_down(state, stamp);
        }
        None
    }

    fn settle_failure(
        &self,
        state: &mut State,
        ticket: Ticket,
        stamp: Stamp,
        failure: &Failure,
    ) -> Option<Stop> {
        let (name, refusal) = match self.runtime.agent() {
            Some(agent) => (agent.name(), "is not logged in, or its key was refused"),
            None => ("the model's API", "got no key, or the key was refused"),
        };
        let stop = |what: &str, help: &str| {
            Some(Stop::new(format!("{name} {what}: {}", failure.message), help))
        };
        let retries = match failure.kind {
            FailureKind::Login => return stop(refusal, self.runtime.login_help()),
            FailureKind::Quota => {
                return stop(
                    "is out of credit or at its usage limit",
                    &format!("add credit or wait for the limit to reset, then {RESUME}"),
                );
            }
            FailureKind::Setup => {
                return stop("cannot run", "check --model, --base-url and --state-dir");
            }
            FailureKind::Throttled => self.options.retries * 2,
            // Each costs the whole time limit.
            FailureKind::TimedOut => self.options.retries.min(1),
            FailureKind::Crashed => self.options.retries,
            FailureKind::Rejected | FailureKind::Interrupted => 0,
        };
        if failure.kind == FailureKind::Throttled {
            self.slow_down(state, stamp)
        } else {
            state.pace.failed(stamp)
        }
        if ticket.retries < retries {
            // At the back, so that a few bad prompts do not look like a broken run.
            state.queue.push_back(Ticket { retries: ticket.retries + 1, ..ticket });
        } else {
            state.done += 1;
        }
        if state.pace.is_hopeless() && !state.queue.is_empty() {
            return stop(
                "failed too many trials in a row",
                &format!("mend the cause, then {RESUME}"),
            );
        }
        None
    }

    fn slow_down(&self, state: &mut State, stamp: Stamp) {
        if let Some((concurrency, pause)) = state.pace.throttled(stamp, Instant::now()) {
            let pause = pause.as_secs_f64();
            self.observer.notice(&format!("rate limited or overloaded: waiting {pause:.1} s, then running {concurrency} at a time"));
        }
    }
}
