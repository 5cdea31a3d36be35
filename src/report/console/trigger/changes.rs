//! Gates, and changes against a baseline.

use super::more;
use crate::report::console::{BAD, BOLD, DIM, GOOD, Table, WARN, paint};
use crate::report::figures;
use crate::text::{count, one_line, shorten};
use crate::trigger::{Direction, OFFLINE, TriggerReport};

const MAX_CHANGED_CASES: usize = 20;
const MAX_HELD_GATES: usize = 20;

/// Offline there is no table of rates, so the gates that hold show their figures too.
pub fn gates(report: &TriggerReport, verbose: bool) -> String {
    if report.gates.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&[]);
    let failed: Vec<_> = report.gates.iter().filter(|gate| !gate.passed).collect();
    let held: Vec<_> =
        report.gates.iter().filter(|gate| gate.passed && gate.runtime == OFFLINE).collect();
    let shown = if verbose { usize::MAX } else { MAX_HELD_GATES };
    for gate in failed.iter().chain(held.iter().take(shown)) {
        let on =
            if report.runtimes.len() > 1 { format!(" on {}", gate.label()) } else { String::new() };
        table.row([
            if gate.passed { paint(GOOD, "pass") } else { paint(BAD, "fail") },
            one_line(&format!("{}{on}", gate.skill)),
            one_line(&format!("--{}: {}", gate.gate, gate.message)),
        ]);
    }
    let passed = report.gates.len() - failed.len();
    let rest = more(held.len(), shown);
    format!("{}: {passed} of {} passed\n{table}{rest}", paint(BOLD, "Gates"), report.gates.len())
}

pub fn baseline(report: &TriggerReport, verbose: bool) -> String {
    let Some(changes) = &report.baseline else { return String::new() };
    let outcome = match (changes.regressed, changes.cases_compared) {
        (true, _) if !changes.fails() => paint(WARN, figures::OFFLINE_CHANGE),
        (true, _) => paint(BAD, "a regression"),
        (false, 0) => paint(WARN, "no case is in both runs"),
        (false, _) => paint(GOOD, "no regression"),
    };
    let title = paint(BOLD, one_line(&format!("Against {}", changes.file)));
    let differences: String = changes
        .differences
        .iter()
        .chain(&figures::unprotected(changes))
        .map(|line| format!("  {}\n", paint(WARN, one_line(line))))
        .collect();
    let on = |label: String| match report.runtimes.len() {
        1 => String::new(),
        _ => format!(" on {}", one_line(&label)),
    };
    let mut skills = Table::new(&[]);
    for change in &changes.skills {
        skills.row([
            direction(change.direction),
            one_line(&change.skill) + &on(change.label()),
            one_line(&change.message),
        ]);
    }
    let shown = if verbose { usize::MAX } else { MAX_CHANGED_CASES };
    let mut cases = Table::new(&[]);
    for change in changes.cases.iter().take(shown) {
        let verdicts = figures::change(change);
        cases.row([
            String::new(),
            shorten(&format!("{}:{}", change.skill, change.test_id), 50) + &on(change.label()),
            one_line(&verdicts),
            shorten(&change.prompt, 60),
        ]);
    }
    let compared = count(changes.cases_compared, "case");
    format!(
        "{title}: {outcome} ({compared} compared)\n{differences}{skills}{cases}{}",
        more(changes.cases.len(), shown)
    )
}

fn direction(direction: Direction) -> String {
    match direction {
        Direction::Worse => paint(BAD, "worse"),
        Direction::Better => paint(GOOD, "better"),
        Direction::WithinNoise => paint(DIM, "within noise"),
    }
}
