//! The likeliest skills for a prompt, and the words that count for and against each.

use super::{BAD, BOLD, DIM, Table, WARN, look_alikes, paint};
use crate::agent::Agent;
use crate::predict::{Basis, Candidate, Which};
use crate::report::advice::{missing, word_list};
use crate::report::competition;
use crate::text::{count, one_line, shorten};

const LONGEST_NAME: usize = 64;

pub fn which(report: &Which) -> String {
    let mut table = Table::new(&[]);
    for skill in &report.skills {
        table.row([paint(DIM, format!("{:>2}", skill.rank)), name(skill), reasons(skill)]);
    }
    let mut parts = vec![headline(report), table.to_string()];
    parts.extend(report.skills.iter().map(|skill| notes(report, skill)));
    parts.push(look_alikes(&report.look_alikes, usize::MAX));
    parts.push(source(report));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn headline(report: &Which) -> String {
    let answer = match (&report.winner, report.skills.as_slice()) {
        (Some(winner), [first, second, ..]) if first.rank == second.rank && !report.sure => {
            let tied = format!("{} ties with {}", one_line(winner), one_line(&second.name));
            paint(WARN.bold(), tied)
        }
        (Some(winner), skills) => {
            let is_call = skills.iter().any(|skill| skill.explanation.basis == Basis::Call);
            let how = if is_call { "is called by name" } else { "fits this prompt's words best" };
            format!("{} {how}", paint(BOLD, one_line(winner)))
        }
        (None, _) => paint(BOLD, "no skill fits"),
    };
    let doubt = if report.sure { String::new() } else { paint(WARN, " (not clearly)") };
    format!("{answer}{doubt}\n")
}

fn name(skill: &Candidate) -> String {
    shorten(&skill.name, LONGEST_NAME) + if skill.builtin { " (built-in)" } else { "" }
}

fn reasons(skill: &Candidate) -> String {
    let explanation = &skill.explanation;
    let note = match explanation.basis {
        Basis::Call if skill.probability > 0.0 => Some("called by name"),
        Basis::Call => Some("the prompt calls another skill"),
        Basis::NotOffered => Some("not offered to the model"),
        Basis::OtherLanguage => Some("described in another language"),
        Basis::Words => None,
    };
    let lists =
        [(DIM, "for:", &explanation.words_for), (BAD, "against:", &explanation.words_against)];
    let lists = lists.into_iter().filter(|(_, _, words)| !words.is_empty());
    let lists =
        lists.map(|(style, label, words)| format!("{} {}", paint(style, label), word_list(words)));
    lists.chain(note.map(|note| paint(WARN, note))).collect::<Vec<_>>().join("  ")
}

/// What the agent loses of a skill, and why one that was asked for does not win.
fn notes(report: &Which, skill: &Candidate) -> String {
    let mut lines = Vec::new();
    if let (Some(agent), Some(state), Some(reason)) = (report.agent, skill.state, &skill.reason) {
        lines.push(format!("{} in {}: {}", state.title(), agent.title(), one_line(reason)));
    }
    let is_winner = |winner: &Option<String>| winner.as_ref() == Some(&skill.name);
    if is_winner(&report.winner_as_written) && !is_winner(&report.winner) {
        lines.push("it would fit best if the model saw every description whole".into());
    }
    let is_by_words = matches!(skill.explanation.basis, Basis::Words | Basis::OtherLanguage);
    if skill.asked_for && is_by_words && !is_winner(&report.winner) {
        let rival = skill
            .explanation
            .rival
            .iter()
            .map(|rival| (format!("{} fits on", one_line(&rival.skill)), rival.words.clone()));
        let lacking =
            [("in the body but not the description", true), ("not in the description", false)];
        let lacking =
            lacking.map(|(label, in_body)| (label.into(), missing(&skill.explanation, in_body)));
        let lists = rival.chain(lacking).filter(|(_, words)| !words.is_empty());
        lines.extend(lists.map(|(label, words)| format!("{label}: {}", word_list(&words))));
    }
    if lines.is_empty() {
        return String::new();
    }
    let lines: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    format!("{} ranks {}\n{lines}", paint(BOLD, one_line(&skill.name)), skill.rank)
}

fn source(report: &Which) -> String {
    let skills = count(report.offered, "skill");
    let seen = match report.agent {
        Some(agent) => format!("what {} lists of {skills}", agent.title()),
        None => format!("the names and descriptions of {skills}"),
    };
    let agent = report.agent.unwrap_or(Agent::Claude);
    let price = competition::price(agent, report.offered, 1);
    let live = format!("Add `--runtime {}` to ask the agent itself{price}.", agent.name());
    format!(
        "{}\n{}\n",
        paint(DIM, format!("Ranked by words, from {seen}; not measured.")),
        paint(DIM, live)
    )
}
