//! Decides which task starts next. It has no threads and no clock: it is told the time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::pace::{Pace, Stamp};
use super::{Policy, Spend};
use crate::provider::{Failure, FailureKind};
use crate::text::Order as _;

/// The longest that the other tasks wait for the first one to fill the provider's cache.
const LONGEST_WARM_UP: Duration = Duration::from_secs(10);

pub struct Scheduler {
    policy: Policy,
    order: Order,
    pace: Pace,
    queue: VecDeque<Ticket>,
    /// For each job, its tasks that are queued or running, or that used up their retries.
    claimed: Vec<usize>,
    running: Vec<Ticket>,
    done: usize,
    first_start: Option<Instant>,
    /// The most that a task has cost, once one has cost anything that is known.
    dearest: Option<f64>,
}

/// How the tasks of different jobs are interleaved.
#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    /// A job has one task running at a time.
    pub in_turn: bool,
    /// A job's tasks follow each other at once, before the cache forgets them. Otherwise every
    /// job's first task comes before any job's second, so that a capped run is broad.
    pub job_by_job: bool,
}

/// What the experiment has to say on the next start.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    /// The most that a task of this job should cost, in dollars; and the most with no cache.
    pub cost_of: &'a dyn Fn(usize) -> f64,
    pub worst_cost_of: &'a dyn Fn(usize) -> f64,
    pub is_warming_cache: bool,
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
    /// `due` is how many records each job needs.
    pub fn new(due: Vec<usize>, policy: Policy, order: Order) -> Self {
        let jobs = due.iter().enumerate();
        let mut tasks: Vec<_> =
            jobs.flat_map(|(job, &count)| (0..count).map(move |round| (round, job))).collect();
        if !order.job_by_job {
            tasks.sort_unstable();
        }
        Self {
            queue: tasks.into_iter().map(|(_, job)| Ticket::new(job)).collect(),
            pace: Pace::new(policy.concurrency, policy.spacing),
            claimed: due,
            running: Vec::new(),
            done: 0,
            first_start: None,
            dearest: None,
            policy,
            order,
        }
    }

    pub fn is_over(&self, spend: &Spend) -> bool {
        self.running.is_empty() && (self.queue.is_empty() || spend.stopped.is_some())
    }

    /// How many tasks are done, and how many are left.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.queue.len() + self.running.len())
    }

    /// A task to start now, if one is waiting and both the pace and the caps allow it.
    pub fn start(&mut self, spend: &mut Spend, outlook: Outlook, now: Instant) -> Option<Ticket> {
        let started = self.pace.admit(self.running.len(), now)?;
        let is_busy = |job| self.order.in_turn && self.running.iter().any(|task| task.job == job);
        let next = self.queue.iter().position(|ticket| !is_busy(ticket.job))?;
        let is_early = self.first_start.is_some_and(|first| now < first + LONGEST_WARM_UP);
        if outlook.is_warming_cache && is_early && !self.running.is_empty() {
            return None;
        }
        if !self.fits_cost(self.queue[next].job, spend, outlook)
            || !spend.start_attempt(&self.policy)
        {
            return None;
        }
        let ticket = Ticket { started, ..self.queue.remove(next)? };
        self.first_start.get_or_insert(now);
        self.running.push(ticket);
        Some(ticket)
    }

    /// Whether the cap holds even if this job's task, and all that are running, cost their most.
    fn fits_cost(&self, job: usize, spend: &mut Spend, outlook: Outlook) -> bool {
        if self.policy.max_cost.is_none() {
            return true;
        }
        let dearest = self.dearest.unwrap_or(0.0);
        if self.running.is_empty() {
            let most = (outlook.cost_of)(job).max(dearest);
            let fits = spend.can_afford(most, &self.policy);
            if !fits {
                spend.stop_at_cost(most, &self.policy);
            }
            return fits;
        }
        // A quote can be wrong. So nothing joins the first task until its cost is known, and tasks
        // run side by side only with a wide margin.
        let jobs = self.running.iter().map(|task| task.job).chain([job]);
        let worst = jobs.map(|job| (outlook.worst_cost_of)(job).max(dearest)).sum();
        self.dearest.is_some() && spend.can_afford(worst, &self.policy)
    }

    /// Frees the place of a task that has ended, however it did. `cost` is in dollars.
    pub fn release(&mut self, ticket: Ticket, cost: Option<f64>, now: Instant) {
        if let Some(at) = self.running.iter().position(|task| task.job == ticket.job) {
            self.running.swap_remove(at);
        }
        self.dearest = [self.dearest, cost].into_iter().flatten().reduce(f64::max);
        self.pace.rest(now);
    }

    /// `due` is what the job needs now that it has this record, which may be more than before.
    pub fn succeeded(&mut self, Ticket { job, .. }: Ticket, due: usize) {
        self.done += 1;
        self.claimed[job] -= 1;
        while self.claimed[job] < due {
            self.claimed[job] += 1;
            let place = if self.order.job_by_job { 0 } else { self.queue.len() };
            self.queue.insert(place, Ticket::new(job));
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
        // The job goes to the back, so that a few bad prompts do not look like a broken run.
        if self.order.job_by_job {
            self.queue.make_contiguous().order_by_key(|waiting| waiting.job == ticket.job);
        }
        if ticket.retries < retries.after(failure.kind) {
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
