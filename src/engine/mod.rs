//! Schedules, paces, caps and stores any paid task, so that none is lost or paid for twice.
//!
//! An [`Experiment`] says which attempts are due, and what their records mean. The [`Engine`]
//! offers it the stored records first, and then pays for the rest.

mod answers;
mod claim;
mod cost;
mod pace;
mod policy;
mod run;
mod schedule;
mod spend;
mod store;
mod trace;
mod writer;

pub use answers::{Answers, Asking};
pub use cost::{Estimate, Purse, Quote};
pub use policy::{Policy, Retries};
pub use run::Engine;
pub use spend::{Spend, Stop, Usage};
pub use store::{Pruned, Record, Slot, Store, state_dir};
pub use trace::{TraceWriter, stream_file};
pub use writer::{Billing, Writer, WriterError, WriterUsage, list_in};

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use crate::provider::Failure;
use crate::transcript::Tokens;

/// A question whose answer costs money. It consists of jobs, which go by their position in
/// [`Self::keys`]. All attempts at one job are alike, so any of them can stand for another.
pub trait Experiment {
    type Task: Task<Record = Self::Record>;
    type Record: Record;

    /// For each job, a digest of everything that could change its records.
    fn keys(&self) -> Vec<String>;

    /// How many more records the job is certain to need.
    fn due(&self, job: usize) -> usize;

    fn task(&self, job: usize) -> Self::Task;

    /// The size and the price of one of the job's attempts. With none, `--max-cost` is refused.
    fn quote(&self, _job: usize) -> Quote {
        Quote::default()
    }

    /// Whether a job's attempts run one after another, so that each finds the last one's requests
    /// in the provider's cache.
    fn runs_in_turn(&self) -> bool {
        false
    }

    /// Whether other tasks would gain by waiting for the one that is running to get its first
    /// reply. They wait a few seconds at most.
    fn is_warming_cache(&self) -> bool {
        false
    }

    /// Offers a record from the store. Returns whether it was of use.
    fn reuse(&mut self, job: usize, slot: &Slot, record: Self::Record) -> bool;

    /// Takes in a new attempt, failed or not. `Break` ends the run, and all that is running.
    fn record(
        &mut self,
        job: usize,
        slot: &Slot,
        attempt: Attempt<Self::Record>,
    ) -> ControlFlow<Stop>;

    /// What to tell the user when this failure ends the run: by its kind, or as one too many.
    fn explain(&self, failure: &Failure) -> Stop;
}

/// One attempt that has yet to be made.
pub trait Task: Send {
    type Record;

    /// Runs on a thread of its own, and gives up once `cancel` is set.
    fn run(self, slot: &Slot, cancel: &AtomicBool) -> Attempt<Self::Record>;
}

/// What came of a [`Task`].
pub struct Attempt<R> {
    /// After a failure it holds what happened until then, and is not stored.
    pub record: R,
    pub failure: Option<Failure>,
    pub tokens: Tokens,
    /// False when the attempt was cut short, and so cost more than `tokens`.
    pub has_full_usage: bool,
    /// The provider asked for a slower pace, even if it then answered.
    pub throttled: bool,
    /// Why the task could not keep its trace.
    pub write_error: Option<io::Error>,
}

impl<R: Default> Attempt<R> {
    pub fn new(record: R, tokens: Tokens) -> Self {
        Self {
            record,
            failure: None,
            tokens,
            has_full_usage: true,
            throttled: false,
            write_error: None,
        }
    }

    pub fn failed(failure: Failure) -> Self {
        let empty = Self::new(R::default(), Tokens::default());
        Self { failure: Some(failure), has_full_usage: false, ..empty }
    }
}

/// Is told of a run as it goes. The library itself prints nothing.
pub trait Monitor {
    fn notice(&self, _message: &str) {}

    fn warning(&self, message: &str) {
        self.notice(message);
    }

    /// `done` tasks have finished, and at least `left` are to come.
    fn progress(&self, _done: usize, _left: usize) {}
}

pub struct Silent;

impl Monitor for Silent {}
