//! `skillcue usage --add`: offers real prompts as cases, and writes those that are accepted.

use std::io;

use super::terminal;
use crate::author::{Addition, Subject, add, roster_suites};
use crate::error::Result;
use crate::report::console::usage as console;
use crate::skill::Roster;
use crate::text::count;
use crate::usage::{Candidate, CandidateKind, History};

/// Returns all the candidates, with those that were written marked as added.
pub fn offer(history: &History, roster: &Roster, yes: bool) -> Result<Vec<Candidate>> {
    let suites = roster_suites(roster);
    suites.errors.iter().for_each(terminal::warning);
    let mut candidates = history.candidates(roster, &suites.cases);
    let is_fired = |one: &Candidate| one.kind == CandidateKind::Fired;
    if yes {
        candidates.iter_mut().for_each(|one| one.added = is_fired(one));
    } else if terminal::can_ask() {
        ask(&mut candidates);
    } else if !candidates.is_empty() {
        terminal::note(
            "nothing was written: run this in a terminal to choose, or pass --yes to take the \
             prompts that fired the skill",
        );
    }
    for of_skill in candidates.chunk_by_mut(|a, b| a.skill == b.skill) {
        write(roster, of_skill)?;
    }
    if yes && !candidates.iter().all(is_fired) {
        terminal::note(
            "likely misses, and prompts that should not fire, need your judgement: run this in a terminal, without --yes",
        );
    }
    Ok(candidates)
}

fn ask(candidates: &mut [Candidate]) {
    for of_kind in candidates.chunk_by_mut(|a, b| (&a.skill, a.kind) == (&b.skill, b.kind)) {
        terminal::aside(&format!("\n{}\n", console::heading(&of_kind[0])));
        for candidate in of_kind {
            terminal::aside(&(console::candidate(candidate) + "  Add it? [y/N, or q to stop] "));
            let mut answer = String::new();
            let has_ended = !matches!(io::stdin().read_line(&mut answer), Ok(1..));
            match answer.trim().to_lowercase().as_str() {
                "y" | "yes" => candidate.added = true,
                "q" | "quit" => return,
                _ if has_ended => return terminal::aside("\n"),
                _ => {}
            }
        }
    }
}

/// Writes the accepted candidates of one skill, and unmarks any that its suite refuses.
fn write(roster: &Roster, candidates: &mut [Candidate]) -> Result<()> {
    let addition = |candidate: &Candidate| Addition {
        prompt: candidate.prompt.clone(),
        should_trigger: candidate.kind != CandidateKind::Negative,
        // A competitor from elsewhere is not installed in a trial.
        route_to: candidate.rival.clone().filter(|rival| roster.get(rival).is_some()),
    };
    let additions: Vec<_> = candidates.iter().filter(|one| one.added).map(addition).collect();
    if additions.is_empty() {
        return Ok(());
    }
    let subject = Subject::named(roster, &candidates[0].skill)?;
    let report = add(subject, &roster_suites(roster).cases, &additions)?;
    for refused in &report.refused {
        terminal::warning(format!("`{}` was not added, as it {}", refused.prompt, refused.reason));
        candidates.iter_mut().for_each(|one| one.added &= one.prompt != refused.prompt);
    }
    report.warnings.iter().for_each(terminal::warning);
    for in_file in report.added.chunk_by(|a, b| a.file == b.file) {
        terminal::note(format!("added {} to {}", count(in_file.len(), "case"), in_file[0].file));
    }
    Ok(())
}
