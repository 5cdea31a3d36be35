//! The scheduler, on made-up events and a clock that moves only when it is told to.

use super::*;
use crate::engine::Retries;

struct Bench {
    scheduler: Scheduler,
    spend: Spend,
    now: Instant,
    is_warming_cache: bool,
}

/// What each task is quoted at, in dollars.
const QUOTED: f64 = 0.1;
const IN_TURN: Order = Order { in_turn: true, job_by_job: true };

impl Bench {
    fn new(due: &[usize], policy: Policy) -> Self {
        Self::ordered(due, policy, Order::default())
    }

    fn ordered(due: &[usize], policy: Policy, order: Order) -> Self {
        let scheduler = Scheduler::new(due.to_vec(), policy, order);
        Self { scheduler, spend: Spend::default(), now: Instant::now(), is_warming_cache: false }
    }

    /// Moves the clock, and starts all that may start then.
    fn after(&mut self, millis: u64) -> Vec<Ticket> {
        self.now += Duration::from_millis(millis);
        let outlook = Outlook {
            cost_of: &|_| QUOTED,
            worst_cost_of: &|_| 2.0 * QUOTED,
            is_warming_cache: self.is_warming_cache,
        };
        std::iter::from_fn(|| self.scheduler.start(&mut self.spend, outlook, self.now)).collect()
    }

    fn succeed(&mut self, ticket: Ticket, due: usize) {
        self.scheduler.release(ticket, None, self.now);
        self.scheduler.succeeded(ticket, due);
    }

    fn pay(&mut self, ticket: Ticket, cost: f64) {
        self.spend.purse.pay(cost);
        self.scheduler.release(ticket, Some(cost), self.now);
        self.scheduler.succeeded(ticket, 0);
    }

    fn fail(&mut self, ticket: Ticket, kind: FailureKind, retry_after: Option<Duration>) {
        self.scheduler.release(ticket, None, self.now);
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

#[test]
fn a_cap_in_dollars_counts_what_is_running_at_its_quote_or_at_the_dearest_so_far() {
    // The first runs alone. Then there is room for 4 at the worst quote, or for 2 at the true cost.
    for (cost, waves) in [(0.1, vec![1, 4, 2, 1, 1, 1]), (0.3, vec![1, 2])] {
        let mut bench = Bench::new(&[99], Policy { max_cost: Some(1.0), ..at_once(16) });
        let mut sizes = Vec::new();
        while let wave @ [_, ..] = &bench.after(0)[..] {
            sizes.push(wave.len());
            wave.iter().for_each(|&ticket| bench.pay(ticket, cost));
        }
        assert_eq!(sizes, waves);
        assert!(bench.spend.purse.paid() <= 1.0 && bench.scheduler.is_over(&bench.spend));
    }
}

#[test]
fn a_job_in_turn_keeps_its_place_until_it_is_done_or_fails() {
    let mut bench = Bench::ordered(&[2, 2, 2], at_once(2), IN_TURN);
    let first = bench.after(0);
    assert_eq!(jobs(&first), [0, 1]);
    bench.succeed(first[0], 1);
    let second = bench.after(0);
    assert_eq!(jobs(&second), [0]);
    bench.succeed(second[0], 1);
    assert_eq!(jobs(&bench.after(0)), [0]);
    bench.fail(first[1], FailureKind::Crashed, None);
    assert_eq!(jobs(&bench.after(0)), [2]);
}

#[test]
fn the_others_wait_for_the_first_reply_but_not_for_ever() {
    for (has_replied, wait) in [(true, 0), (false, 1)] {
        let mut bench = Bench::ordered(&[1; 9], at_once(4), IN_TURN);
        bench.is_warming_cache = true;
        assert_eq!((bench.after(0).len(), bench.after(9_999).len()), (1, 0));
        bench.is_warming_cache = !has_replied;
        assert_eq!(bench.after(wait).len(), 3);
    }
}
