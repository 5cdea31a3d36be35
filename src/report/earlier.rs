//! What `test` says of the last live runs. None of it is escaped yet.

use super::figures;
use crate::project::EarlierRun;
use crate::text::{count, shorten};

const CONCLUSIONS_SHOWN: usize = 3;
const NAMES_LENGTH: usize = 60;

/// What `command` found, and what has changed since, a line each.
pub fn lines(command: &str, run: &EarlierRun) -> Vec<String> {
    let shown = run.conclusions.iter().take(CONCLUSIONS_SHOWN);
    let mut lines: Vec<_> = shown.map(|found| format!("last `{command}` run: {found}")).collect();
    let rest = run.conclusions.len() - lines.len();
    lines.extend((rest > 0).then(|| format!("and {}", count(rest, "more result"))));
    if lines.is_empty() {
        let runtimes = Vec::from_iter(run.runtimes.iter().map(String::as_str)).join(" and ");
        lines.push(format!(
            "last `{command}` run, on {runtimes}: {}",
            figures::totals_of(run.cases)
        ));
    }
    if !run.changed.is_empty() {
        let skills = Vec::from_iter(run.changed.iter().map(String::as_str)).join(", ");
        lines.push(format!("edited since that run: {}", shorten(&skills, NAMES_LENGTH)));
    }
    let not_run = run.cases_not_run;
    lines.extend((not_run > 0).then(|| format!("not measured yet: {}", count(not_run, "case"))));
    lines
}

/// What is known of firing, in a clause, where this run measured nothing.
pub fn firing(run: Option<&EarlierRun>) -> String {
    let Some(run) = run else { return "firing was not measured".into() };
    match (run.changed.len(), not_passed(run), run.cases_not_run) {
        (skills @ 1.., ..) => format!("{} changed after the last live run", count(skills, "skill")),
        (_, cases @ 1.., _) => {
            format!("{} did not pass in the last live run", count(cases, "case"))
        }
        (.., cases @ 1..) => format!("firing was not measured for {}", count(cases, "case")),
        _ => "every case passed in the last live run".into(),
    }
}

pub fn not_passed(run: &EarlierRun) -> usize {
    run.cases.total.saturating_sub(run.cases.passed)
}
