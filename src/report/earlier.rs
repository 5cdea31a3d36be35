//! What `test` says of the last live runs. None of it is escaped yet.

use super::figures;
use crate::project::EarlierRun;
use crate::text::{count, shorten};

const CONCLUSIONS_SHOWN: usize = 3;
const NAMES_LENGTH: usize = 60;

/// What `trigger` found, and what has changed since, a line each.
pub fn of_trigger(run: &EarlierRun) -> Vec<String> {
    lines(run, "case")
}

/// The same for `eval`.
pub fn of_eval(run: &EarlierRun) -> Vec<String> {
    lines(run, "outcome suite")
}

/// `noun` is what [`EarlierRun::not_run`] counts.
fn lines(run: &EarlierRun, noun: &str) -> Vec<String> {
    let shown = run.conclusions.iter().take(CONCLUSIONS_SHOWN);
    let mut lines: Vec<_> = shown.map(|found| format!("measured earlier: {found}")).collect();
    let rest = run.conclusions.len() - lines.len();
    lines.extend((rest > 0).then(|| format!("and {}", count(rest, "more result"))));
    if lines.is_empty() {
        let runtimes = Vec::from_iter(run.runtimes.iter().map(String::as_str)).join(" and ");
        lines.push(format!("measured earlier, on {runtimes}: {}", figures::totals_of(run.cases)));
    }
    if run.outdated > 0 {
        let edited = Vec::from_iter(run.edited.iter().map(String::as_str)).join(", ");
        let (cases, edited) = (count(run.outdated, "case"), shorten(&edited, NAMES_LENGTH));
        lines.push(format!("{cases} ran before an edit to {edited}"));
    }
    lines.extend(
        (run.not_run > 0).then(|| format!("not measured yet: {}", count(run.not_run, noun))),
    );
    lines
}

/// What is known of firing, in a clause, where this run measured nothing.
pub fn firing(run: Option<&EarlierRun>) -> String {
    let Some(run) = run else { return "firing was not measured".into() };
    let cases = |number| count(number, "case");
    let missed = run.cases.failed.saturating_add(run.cases.inconclusive);
    let since = if run.outdated > 0 { ", and there has been an edit since" } else { "" };
    match (missed, run.cases.errored, run.outdated, run.not_run) {
        (1.., ..) => format!("{} did not pass when last measured{since}", cases(missed)),
        (_, number @ 1.., ..) => format!("{} could not be measured last time", cases(number)),
        (_, _, number @ 1.., _) => {
            format!("firing was last measured before an edit, for {}", cases(number))
        }
        (.., number @ 1..) => format!("firing was not measured for {}", cases(number)),
        _ => "every case passed when last measured".into(),
    }
}

pub fn not_passed(run: &EarlierRun) -> usize {
    run.cases.total.saturating_sub(run.cases.passed)
}
