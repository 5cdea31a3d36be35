//! The agents on this machine, and what each still needs.

use super::{BAD, BOLD, DIM, GOOD, Table, WARN, paint};
use crate::sandbox::{AgentHealth, Checkup, PreflightStatus};
use crate::text::one_line;

pub fn doctor(checkup: &Checkup) -> String {
    let was_probed = checkup.agents.iter().any(|health| health.preflight.is_some());
    let columns = 4 + usize::from(was_probed);
    let mut table = Table::new(&["agent", "installed", "tested", "login", "preflight"][..columns]);
    let mut advice = Table::new(&[]);
    for health in &checkup.agents {
        let name = paint(BOLD, health.name.name());
        let tested = health.tested_version.clone();
        let cells = [name.clone(), version(health), tested, login(health), preflight(health)];
        table.row(cells.into_iter().take(columns));
        for line in &health.advice {
            advice.row([name.clone(), one_line(line)]);
        }
    }
    let parts = [table.to_string(), advice.to_string(), readiness(checkup) + "\n"];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

pub fn readiness(checkup: &Checkup) -> String {
    let ready = checkup.agents.iter().filter(|health| health.ready);
    let ready: Vec<_> = ready.map(|health| health.name.name()).collect();
    match ready.first() {
        Some(first) => format!(
            "Ready: {}. Logins were not tried; `skillcue trigger --runtime {first}` uses one.",
            ready.join(", ")
        ),
        None => "No agent is ready. `check`, `listing` and `trigger --runtime offline` need none."
            .into(),
    }
}

fn version(health: &AgentHealth) -> String {
    match &health.version {
        Some(version) if *version == health.tested_version => paint(GOOD, version),
        Some(version) => paint(WARN, version),
        None if health.installed => paint(BAD, "does not start"),
        None => paint(DIM, "no"),
    }
}

fn login(health: &AgentHealth) -> String {
    match &health.login {
        Some(login) => one_line(login),
        None => paint(if health.installed { WARN } else { DIM }, "none found"),
    }
}

fn preflight(health: &AgentHealth) -> String {
    match health.preflight {
        Some(PreflightStatus::Passed) => paint(GOOD, "passed"),
        Some(PreflightStatus::Unverified) => paint(WARN, "unverified"),
        Some(PreflightStatus::Failed) => paint(BAD, "failed"),
        None => String::new(),
    }
}
