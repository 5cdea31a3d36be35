//! Any run as a pull request comment: the totals, then what is wrong from worst to least.

mod changes;
mod fit;
mod tables;

pub use changes::{changes, outcome_changes};
use fit::{Section, fit};

use super::text::prose;
use super::{escape, table};
use crate::report::competition::{self, Pair};
use crate::report::problem::{self, Group, Problem, Weight};
use crate::report::{Parts, figures, html};
use crate::text::shorten;
use crate::trigger::{CaseResult, TriggerReport};

/// GitHub takes 65,536 characters. The rest is for whoever posts the comment to add a link.
const MAX_BYTES: usize = 64_000;
const MAX_OUTLINES: usize = 12;
/// Of one kind. Nobody reads more of them in a comment.
const MAX_FAILURES: usize = 100;
const MAX_WARNINGS: usize = 20;
/// Further kinds of warning and note get a row each in one table.
const MAX_SLIGHT_KINDS: usize = 3;
/// A longer list starts folded.
const MAX_OPEN: usize = 10;
const MAX_NOTES: usize = 8;
const NAME_LENGTH: usize = 80;
const TEXT_LENGTH: usize = 300;

pub fn comment(parts: &Parts) -> String {
    let groups = problem::groups(parts);
    let head = head(parts, &groups);
    let (grave, slight): (Vec<_>, Vec<_>) =
        groups.iter().partition(|group| group.weight <= Weight::Predicted);
    let section = |group: &Group| match parts.trigger {
        Some(report) if group.weight == Weight::Predicted => pairs(report),
        _ => problems(group),
    };
    let mut sections: Vec<_> = grave.into_iter().map(section).collect();
    sections.extend(parts.trigger.into_iter().flat_map(tables::of_trigger));
    let (listed, others) = slight.split_at(slight.len().min(MAX_SLIGHT_KINDS));
    sections.extend(listed.iter().copied().map(problems).chain([tables::kinds(others)]));
    sections
        .extend([tables::listings(&parts.listings()), tables::look_alikes(parts.look_alikes())]);
    sections.push(next_steps(parts));
    let body = fit(&sections, MAX_BYTES.saturating_sub(head.len()));
    head + &body
}

fn name(text: &str) -> String {
    escape(&shorten(text, NAME_LENGTH))
}

fn text(text: &str) -> String {
    escape(&shorten(text, TEXT_LENGTH))
}

/// For a list, not a table.
fn message(text: &str) -> String {
    prose(&shorten(text, TEXT_LENGTH))
}

fn head(parts: &Parts, groups: &[Group]) -> String {
    let subject = parts.subject().map(|subject| format!(" on {}", name(&subject)));
    let rows = parts.outlines().into_iter().take(MAX_OUTLINES).map(|outline| {
        let is_clean = outline.counts.failed == 0 && outline.counts.errored == 0;
        let totals = if is_clean { outline.totals } else { format!("**{}**", outline.totals) };
        [format!("`{}`", outline.part.name()), totals, name(&outline.about)]
    });
    let notes = notes(parts);
    format!(
        "## skillcue{}: {}\n\n{}{notes}",
        subject.unwrap_or_default(),
        parts.headline(groups).to_lowercase(),
        table(["Part", "Result", "About"], rows)
    )
}

fn notes(parts: &Parts) -> String {
    let verdicts = parts.trigger.map(|report| [figures::gates(report), figures::baseline(report)]);
    let notes = verdicts.into_iter().flatten().flatten().chain(parts.notes());
    let notes: String = notes.map(|note| format!("- {}\n", message(&note))).collect();
    if notes.is_empty() { notes } else { format!("\n{notes}") }
}

fn next_steps(parts: &Parts) -> Section {
    let steps = parts.next_steps().into_iter();
    let items: Vec<_> = steps
        .map(|step| format!("- {}\n", message(&format!("`{}` {}", step.command, step.reason))))
        .collect();
    let (name, head) = ("the next steps".into(), "**Next**\n\n".into());
    Section { name, head, total: items.len(), items, tail: "" }
}

/// A section that GitHub shows folded unless it is `open`. Its title is HTML, not Markdown.
fn folded(title: &str, open: bool, head: &str, items: Vec<String>, total: usize) -> Section {
    let open = if open { " open" } else { "" };
    let shown = html::prose(&shorten(title, TEXT_LENGTH));
    Section {
        name: format!("“{}”", name(title)),
        head: format!("<details{open}><summary><b>{shown}</b> ({total})</summary>\n\n{head}"),
        items,
        total,
        tail: "\n</details>\n",
    }
}

fn problems(group: &Group) -> Section {
    let total = group.problems.len();
    let is_grave = group.weight <= Weight::Predicted;
    let most = if is_grave { MAX_FAILURES } else { MAX_WARNINGS };
    let items = group.problems.iter().take(most).map(item).collect();
    let title = format!("{}: {}", group.weight.name(), group.kind.summary);
    let open = is_grave && total <= MAX_OPEN;
    Section { name: name(group.kind.id), ..folded(&title, open, "", items, total) }
}

/// The prompts that another skill fits better, by pair of skills.
fn pairs(report: &TriggerReport) -> Section {
    let pairs = competition::pairs(report);
    let prompt = |result: &&CaseResult| {
        let place = message(&format!("`{}:{}`", result.file, result.line));
        let words: String =
            competition::words(result).iter().map(|words| format!("<br>{}", text(words))).collect();
        format!("  - “{}” at {place}{words}\n", text(&result.prompt))
    };
    let item = |pair: &Pair| {
        let prompts: String = pair.cases.iter().take(MAX_NOTES).map(prompt).collect();
        format!("- **{}**\n{prompts}", text(&pair.title()))
    };
    let items = pairs.iter().take(MAX_WARNINGS).map(item).collect();
    folded(
        "Another skill fits the words better, by pair of skills",
        pairs.len() <= MAX_OPEN,
        "",
        items,
        pairs.len(),
    )
}

fn item(problem: &Problem) -> String {
    let place = problem.place.as_ref().map(|place| message(&format!("`{}`", place.text())));
    let lead = match (name(&problem.subject), place) {
        (subject, Some(place)) if !subject.is_empty() => format!("**{subject}** at {place}<br>"),
        (_, Some(place)) => format!("In {place}: "),
        (subject, None) if !subject.is_empty() => format!("**{subject}**<br>"),
        (_, None) => format!("**{}**: ", problem.weight.name()),
    };
    let prompt = problem.prompt.map(|prompt| format!("“{}”", text(prompt)));
    let notes = problem.notes().take(MAX_NOTES).map(|note| message(&note));
    let lines: Vec<_> =
        prompt.into_iter().chain([message(&problem.message)]).chain(notes).collect();
    // Joined by <br>, so that no user's text starts a line, where it could open a block.
    format!("- {lead}{}\n", lines.join("<br>"))
}
