//! Any run as one HTML file that works offline.
//!
//! The cases and their matrix are drawn by the script in `web/`, a page at a time. All else is
//! written here in full, and reads as well where scripts are forbidden. The script folds and filters
//! the children of each `data-list` element, by their text and by the skills that they are about.

mod cases;
mod changes;
mod competition;
mod findings;
mod first;
mod listing;
mod outcomes;
mod page;
mod skills;
mod summary;
mod text;

use std::path::Path;

pub(super) use outcomes::render as outcomes;
pub(super) use text::prose;

use self::skills::Skills;
use self::text::Text;
use super::{Parts, problem};
use crate::project::Conclusion;
use crate::text::repository_name;
use crate::trigger::TypeCounts;

struct Section {
    id: &'static str,
    /// Its name in the navigation bar.
    label: &'static str,
    body: String,
}

impl Section {
    /// `lead` and `body` are HTML.
    fn new(id: &'static str, label: &'static str, lead: &str, body: &str) -> Self {
        Self {
            id,
            label,
            body: format!("<h2>{label}</h2>\n<p class=\"lead\">{lead}</p>\n{body}\n"),
        }
    }
}

/// `exit` is how the command ends. A report of `test` holds that itself.
pub fn render(parts: &Parts, exit: Conclusion) -> String {
    let exit = parts.test.map_or(exit, |report| report.outcome);
    let groups = problem::groups(parts);
    let skills = Skills::of(parts);
    let trigger = parts.trigger.filter(|report| !report.results.is_empty());
    let pairs = trigger.map(competition::pairs).unwrap_or_default();
    let opening = summary::Opening::of(parts, exit, &groups, repository(parts, &groups));
    let sections = [
        Some(summary::section(parts, &opening, &groups, &skills)),
        trigger.and_then(changes::section),
        skills::section(&skills, parts, &groups, &pairs),
        findings::section(&groups, &skills),
        trigger.and_then(|report| competition::section(report, &pairs)),
        trigger.map(cases::matrix_section),
        trigger.map(cases::list_section),
        trigger.and_then(competition::gates),
        listing::section(&parts.listings()),
        findings::look_alikes(parts.look_alikes()),
    ];
    let sections: Vec<_> = sections.into_iter().flatten().collect();
    page::render(&opening.title(), &sections, &cases::data(trigger, &skills))
}

/// As the report has it, or else as the disk does, if a file that the report names is there.
fn repository(parts: &Parts, groups: &[problem::Group]) -> Option<String> {
    let saved = parts.test.and_then(|report| report.repository.clone());
    saved.or_else(|| parts.trigger?.repository.clone()).or_else(|| {
        let checked = parts.check.and_then(|report| Some(&*report.skills.first()?.skill_path));
        let run = parts.trigger.and_then(|report| Some(&*report.results.first()?.file));
        let problems = groups.iter().flat_map(|group| &group.problems);
        let mut files = problems.filter_map(|problem| Some(&*problem.place.as_ref()?.file));
        repository_name(Path::new(checked.or(run).or(files.next()).unwrap_or(".")))
    })
}

/// A word on a coloured ground. `tone` is a class of `base.css`.
fn badge(tone: &str, word: &str) -> String {
    format!(r#"<span class="badge {tone}">{word}</span>"#)
}

/// The attributes that tell the filters which one or two skills a row is about.
fn about(skills: &[&str]) -> String {
    let named = ["skill", "other"].into_iter().zip(skills);
    named.map(|(key, skill)| format!(r#" data-{key}="{}""#, Text(skill))).collect()
}

/// A skill's name, which leads to all that the page has on it.
fn skill_link(skill: &str) -> String {
    format!(r#"<a href="{}">{}</a>"#, text::address("summary", &[("skill", skill)]), Text(skill))
}

/// `rows` is HTML. With a `noun` for them, the script folds and filters them.
fn table(class: &str, header: &[&str], noun: Option<&str>, rows: &str) -> String {
    let header: String =
        header.iter().map(|title| format!(r#"<th scope="col">{title}</th>"#)).collect();
    let list = noun.map(|noun| format!(r#" data-list="{noun}""#)).unwrap_or_default();
    format!(
        "<table class=\"list {class}\"><thead><tr>{header}</tr></thead><tbody{list}>\n{rows}</tbody></table>"
    )
}

fn verdict_bar(counts: TypeCounts) -> String {
    let shares = [
        ("pass", counts.passed),
        ("inconclusive", counts.inconclusive),
        ("fail", counts.failed),
        ("error", counts.errored),
    ];
    bar(&shares, counts.total)
}

/// Shares of a whole, side by side. Each has a class of `base.css`, and a size.
fn bar(shares: &[(&str, usize)], whole: usize) -> String {
    let mut start = 0.0;
    let shares = shares.iter().filter(|(_, size)| *size > 0).map(|&(class, size)| {
        let width = 100.0 * size as f64 / whole.max(1) as f64;
        let x = start;
        start += width;
        format!(r#"<rect class="{class}" x="{x:.2}%" width="{width:.2}%" height="100%"/>"#)
    });
    let shares: String = shares.collect();
    format!(r#"<svg class="shares" aria-hidden="true">{shares}</svg>"#)
}
