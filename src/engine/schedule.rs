//! Decides which task starts next. It has no threads and no clock: it is told the time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::pace::{Pace, Stamp};
use super::{Policy, Spend};
use crate::provider::{Failure, FailureKind};

pub struct Scheduler {
    policy: Policy,
    pace: Pace,
    queue: VecDeque<Ticket>,
    /// For each job, its tasks that are queued or running, or that used up their retries.
    claimed: Vec<usize>,
    running: usize,
    done: usize,
}

/// One record that a job is owed.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    pub job: usize,
    retries: usize,
    started: Stamp,
}

impl Ticket {
    fn new(job: usize) -> Self {
        Self { job, retries: 0, started: Stamp::default() }
    }
}

impl Scheduler {
    /// `due` is how many records each job needs. Every job's first task comes before any job's
    /// second, so that a capped run is broad.
    pub fn new(due: Vec<usize>, policy: Policy) -> Self {
        let jobs = due.iter().enumerate();
        let mut order: Vec<_> =
            jobs.flat_map(|(job, &count)| (0..count).map(move |round| (round, job))).collect();
        order.sort_unstable();
        Self {
            queue: order.into_iter().map(|(_, job)| Ticket::new(job)).collect(),
            pace: Pace::new(policy.concurrency, policy.spacing),
            claimed: due,
            running: 0,
            done: 0,
            policy,
        }
    }

    pub fn is_over(&self, spend: &Spend) -> bool {
        self.running == 0 && (self.queue.is_empty() || spend.stopped.is_some())
    }

    /// How many tasks are done, and how many are left.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.queue.len() + self.running)
    }

    /// A task to start now, if one is waiting and both the pace and the caps allow it.
    pub fn start(&mut self, spend: &mut Spend, now: Instant) -> Option<Ticket> {
        if self.queue.is_empty() {
            return None;
        }
        let started = self.pace.admit(self.running, now)?;
        if !spend.start_attempt(&self.policy) {
            return None;
        }
        self.running += 1;
        self.queue.pop_front().map(|ticket| Ticket { started, ..ticket })
    }

    /// Frees the place of a task that has ended, however it did.
    pub fn release(&mut self, now: Instant) {
        self.running -= 1;
        self.pace.rest(now);
    }

    /// `due` is what the job needs now that it has this record, which may be more than before.
    pub fn succeeded(&mut self, Ticket { job, .. }: Ticket, due: usize) {
        self.done += 1;
        self.claimed[job] -= 1;
        while self.claimed[job] < due {
            self.claimed[job] += 1;
            self.queue.push_back(Ticket::new(job));
        }
        self.pace.succeeded();
    }

    /// Returns the new concurrency and the pause, unless the pace has just been lowered.
    pub fn slow_down(&mut self, ticket: Ticket, now: Instant) -> Option<(usize, Duration)> {
        self.pace.throttled(ticket.started, now)
    }

    /// Queues a retry, if the policy has one left for this task.
    pub fn failed(&mut self, ticket: Ticket, failure: &Failure, now: Instant) {
        if failure.kind != FailureKind::Throttled {
            self.pace.failed(ticket.started);
        }
        let retries = self.policy.retries;
        let backoff = retries.backoff.saturating_mul(1 << ticket.retries.min(16));
        self.pace.pause_until(now + failure.retry_after.unwrap_or(backoff));
        if ticket.retries < retries.after(failure.kind) {
            // It goes to the back, so that a few bad prompts do not look like a broken run.
            self.queue.push_back(Ticket { retries: ticket.retries + 1, ..ticket });
        } else {
            self.done += 1;
        }
    }

    /// Whether so much has failed in a row that the waiting tasks are not worth starting.
    pub fn is_hopeless(&self) -> bool {
        self.pace.is_hopeless() && !self.queue.is_empty()
    }
}

#[cfg(test)]
mod tests;
