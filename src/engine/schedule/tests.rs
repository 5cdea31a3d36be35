//! The scheduler, on made-up events and a clock that moves only when it is told to.

use super::*;
use crate::engine::Retries;

struct Bench {
    scheduler: Scheduler,
    spend: Spend,
    now: Instant,
}

impl Bench {
    fn new(due: &[usize], policy: Policy) -> Self {
        let scheduler = Scheduler::new(due.to_vec(), policy);
        Self { scheduler, spend: Spend::default(), now: Instant::now() }
    }

    /// Moves the clock, and starts all that may start then.
    fn after(&mut self, millis: u64) -> Vec<Ticket> {
        self.now += Duration::from_millis(millis);
        std::iter::from_fn(|| self.scheduler.start(&mut self.spend, self.now)).collect()
    }

    fn succeed(&mut self, ticket: Ticket, due: usize) {
        self.scheduler.release(self.now);
        self.scheduler.succeeded(ticket, due);
    }

    fn fail(&mut self, ticket: Ticket, kind: FailureKind, retry_after: Option<Duration>) {
        self.scheduler.release(self.now);
        self.scheduler.failed(ticket, &Failure { retry_after, ..Failure::new(kind, "") }, self.now);
    }
}

fn at_once(concurrency: usize) -> Policy {
    Policy { concurrency, ..Policy::default() }
}

fn jobs(tickets: &[Ticket]) -> Vec<usize> {
    tickets.iter().map(|ticket| ticket.job).collect()
}

#[test]
fn a_capped_run_is_broad_and_waits_for_what_is_running() {
    let mut bench = Bench::new(&[3, 0, 1, 2], Policy { max_runs: Some(4), ..at_once(9) });
    let started = bench.after(0);
    assert_eq!(jobs(&started), [0, 2, 3, 0]);
    assert_eq!(bench.spend.stopped.as_ref().unwrap().message, "stopped at --max-runs 4");
    assert!(!bench.scheduler.is_over(&bench.spend));
    started.into_iter().for_each(|ticket| bench.succeed(ticket, 0));
    assert!(bench.scheduler.is_over(&bench.spend));
}

#[test]
fn a_job_that_turns_out_to_need_more_gets_only_what_is_not_under_way() {
    let mut bench = Bench::new(&[2], at_once(9));
    let first = bench.after(0)[0];
    bench.succeed(first, 3);
    assert_eq!((bench.after(0).len(), bench.scheduler.progress()), (2, (1, 3)));
}

#[test]
fn each_kind_of_failure_gets_its_own_number_of_retries() {
    use FailureKind::*;
    for (kind, attempts) in [(Crashed, 3), (Throttled, 5), (TimedOut, 2), (Rejected, 1)] {
        let mut bench = Bench::new(&[1], at_once(1));
        while let Some(ticket) = bench.after(0).pop() {
            bench.fail(ticket, kind, None);
        }
        assert_eq!(bench.spend.usage.trials_run, attempts, "{kind:?}");
    }
}

#[test]
fn a_retry_waits_as_long_as_the_server_asks_or_else_longer_each_time() {
    let mut bench = Bench::new(&[2], Policy { retries: Retries::FOR_REQUESTS, ..at_once(1) });
    let mut ticket = bench.after(0)[0];
    let asked = Some(Duration::from_secs(7));
    for (retry_after, wait) in [(asked, 7000), (None, 500), (None, 1000)] {
        bench.fail(ticket, FailureKind::Crashed, retry_after);
        assert!(bench.after(wait - 1).is_empty());
        ticket = bench.after(1)[0];
    }
}

#[test]
fn a_wave_of_rate_limits_halves_the_concurrency_once_and_it_recovers() {
    let mut bench = Bench::new(&[99], at_once(8));
    let mut slowdowns = 0;
    for ticket in bench.after(0) {
        slowdowns += bench.scheduler.slow_down(ticket, bench.now).iter().count();
        bench.fail(ticket, FailureKind::Throttled, None);
    }
    assert_eq!((slowdowns, bench.after(499).len()), (1, 0));
    let waves = [501, 0, 0, 0, 0, 0].map(|millis| {
        let wave = bench.after(millis);
        wave.iter().for_each(|&ticket| bench.succeed(ticket, 0));
        wave.len()
    });
    assert_eq!(waves, [4, 5, 6, 7, 8, 8]);
}

#[test]
fn only_errors_that_started_after_the_last_success_make_a_run_hopeless() {
    let mut bench = Bench::new(&[99], at_once(32));
    let early = bench.after(0);
    bench.succeed(early[0], 0);
    early[1..].iter().for_each(|&ticket| bench.fail(ticket, FailureKind::Crashed, None));
    for ticket in bench.after(0).into_iter().take(12) {
        assert!(!bench.scheduler.is_hopeless());
        bench.fail(ticket, FailureKind::Crashed, None);
    }
    assert!(bench.scheduler.is_hopeless());
}

#[test]
fn a_place_rests_after_each_task() {
    let mut bench = Bench::new(&[9], Policy { spacing: Duration::from_secs(4), ..at_once(2) });
    let first = bench.after(0)[0];
    bench.succeed(first, 0);
    assert_eq!((bench.after(3999).len(), bench.after(1).len()), (0, 1));
}
