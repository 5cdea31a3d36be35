//! Gates, and changes against a baseline.

use super::more;
use crate::report::console::{BAD, BOLD, DIM, GOOD, Table, WARN, paint};
use crate::text::{count, one_line, shorten};
use crate::trigger::{Direction, TriggerReport};

const MAX_CHANGED_CASES: usize = 20;

pub fn gates(report: &TriggerReport) -> String {
    if report.gates.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&[]);
    let failed: Vec<_> = report.gates.iter().filter(|gate| !gate.passed).collect();
    for gate in &failed {
        let on =
            if report.runtimes.len() > 1 { format!(" on {}", gate.runtime) } else { String::new() };
        table.row([
            paint(BAD, "fail"),
            one_line(&format!("{}{on}", gate.skill)),
            one_line(&format!("--{}: {}", gate.gate, gate.message)),
        ]);
    }
    let passed = report.gates.len() - failed.len();
    format!("{}: {passed} of {} passed\n{table}", paint(BOLD, "Gates"), report.gates.len())
}

pub fn baseline(report: &TriggerReport, verbose: bool) -> String {
    let Some(changes) = &report.baseline else { return String::new() };
    let outcome = match (changes.regressed, changes.cases_compared) {
        (true, _) => paint(BAD, "a regression"),
        (false, 0) => paint(WARN, "nothing to go by"),
        (false, _) => paint(GOOD, "no regression"),
    };
    let title = paint(BOLD, one_line(&format!("Against {}", changes.file)));
    let differences: String = changes
        .differences
        .iter()
        .map(|line| format!("  {}\n", paint(WARN, one_line(line))))
        .collect();
    let mut skills = Table::new(&[]);
    for change in &changes.skills {
        skills.row([
            direction(change.direction),
            one_line(&change.skill),
            one_line(&change.message),
        ]);
    }
    let shown = if verbose { usize::MAX } else { MAX_CHANGED_CASES };
    let mut cases = Table::new(&[]);
    for change in changes.cases.iter().take(shown) {
        let verdicts = format!("{} → {}", change.before.name(), change.after.name());
        cases.row([
            String::new(),
            shorten(&format!("{} {}", change.skill, change.test_id), 50),
            verdicts,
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
