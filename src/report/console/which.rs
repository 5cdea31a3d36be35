//! The likeliest skills for a prompt, and the words that count for and against each.

use super::{BAD, BOLD, DIM, NOTE, Table, WARN, look_alikes, paint, show};
use crate::agent::Agent;
use crate::predict::{Basis, Candidate, Which};
use crate::recap::TrialRecap;
use crate::report::advice::{missing, word_list};
use crate::report::next_steps::{Step, step};
use crate::report::{competition, figures};
use crate::text::{Order, count, one_line, shorten};
use crate::trigger::{Asked, WhichReport};

const LONGEST_NAME: usize = 64;

pub fn which(report: &WhichReport, verbose: bool) -> String {
    let Some(usage) = &report.usage else {
        return prediction(&report.prediction) + &offer(report);
    };
    let mut parts: Vec<_> = report.measured.iter().map(|one| measured(one, verbose)).collect();
    parts.push(format!("By its words: {}", prediction(&report.prediction)));
    let keep = keep(report)
        .map(|step| paint(NOTE, one_line(&step.command)) + &paint(DIM, step.reason) + "\n");
    parts.push(format!("{}\n{}", paint(DIM, figures::usage(usage)), keep.unwrap_or_default()));
    parts.join("\n")
}

pub fn which_summary(report: &WhichReport) -> String {
    match &report.measured[..] {
        [] => format!("{}; not measured", headline(&report.prediction)),
        measured => measured.iter().map(answer).collect::<Vec<_>>().join("; "),
    }
}

fn measured(asked: &Asked, verbose: bool) -> String {
    let is_usual = |trial: &TrialRecap| trial.loads().next() == asked.winner.as_deref();
    let usual = asked.trials.iter().position(is_usual).unwrap_or(0);
    format!("{}\n{}", answer(asked), show::trials(&asked.trials, usual, verbose))
}

fn answer(asked: &Asked) -> String {
    let trials = asked.trials.len();
    let mut loads: Vec<_> = asked.loads.iter().collect();
    loads.order_by_key(|&(_, times)| std::cmp::Reverse(times));
    let loads = loads.iter().map(|(skill, times)| match trials {
        1 => format!("{skill} loaded"),
        _ => format!("{skill} loaded in {times} of {trials} trials"),
    });
    let answer = match &asked.error {
        Some(error) => paint(BAD, one_line(&format!("not measured: {error}"))),
        None if asked.loads.is_empty() && trials == 1 => paint(BOLD, "no skill loaded"),
        None if asked.loads.is_empty() => {
            paint(BOLD, format!("no skill loaded in {trials} trials"))
        }
        None => paint(BOLD, one_line(&loads.collect::<Vec<_>>().join("; "))),
    };
    format!("On {}: {answer}", one_line(&figures::runtime(&asked.runtime)))
}

/// The command that keeps the prompt as a case. Only the author knows which skill it is for.
fn keep(report: &WhichReport) -> Option<Step> {
    let Which { prompt, .. } = &report.prediction;
    let mut words = vec!["add", if prompt.len() <= 120 { prompt } else { "PROMPT" }];
    words.extend(report.arguments.iter().map(String::as_str));
    words.extend(
        ["--skill", "NAME"].iter().filter(|_| !report.arguments.contains(&"--skill".into())),
    );
    (!report.is_incomplete())
        .then(|| step(words, "  # keeps it as a case, which reuses these trials"))
}

fn prediction(report: &Which) -> String {
    let mut table = Table::new(&[]);
    for skill in &report.skills {
        table.row([paint(DIM, format!("{:>2}", skill.rank)), name(skill), reasons(skill)]);
    }
    let mut parts = vec![headline(report) + "\n", table.to_string()];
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
        (None, _) if report.sure => paint(BOLD, "no skill fits"),
        (None, _) => return paint(BOLD, "no clear winner"),
    };
    let doubt = if report.sure { String::new() } else { paint(WARN, " (inconclusive)") };
    format!("{answer}{doubt}")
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
        lines.push("it would fit best if the model saw every description in full".into());
    }
    let is_by_words = matches!(skill.explanation.basis, Basis::Words | Basis::OtherLanguage);
    if skill.asked_for && is_by_words && !is_winner(&report.winner) {
        let rival = skill
            .explanation
            .rival
            .iter()
            .map(|rival| (format!("{} matches", one_line(&rival.skill)), rival.words.clone()));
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
    paint(DIM, format!("Ranked by words, from {seen}; not measured.")) + "\n"
}

fn offer(report: &WhichReport) -> String {
    let agent = report.prediction.agent.unwrap_or(Agent::Claude);
    let price = competition::price(report.live_plan);
    paint(DIM, format!("Add `--runtime {}` to ask the agent itself{price}.", agent.name())) + "\n"
}
