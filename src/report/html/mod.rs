//! Any run as one HTML file that works offline.
//!
//! The cases and the confusion matrix are drawn by the script in `web/`, a page at a time. All else
//! is written here, and reads as well where scripts are forbidden.

mod cases;
mod changes;
mod competition;
mod findings;
mod listing;
mod outcomes;
mod page;
mod skills;
mod summary;
mod text;

pub(super) use outcomes::render as outcomes;
pub(super) use text::prose;

use super::{Parts, problem};
use crate::text::count;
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

pub fn render(parts: &Parts) -> String {
    let groups = problem::groups(parts);
    let headline = parts.headline(&groups);
    let trigger = parts.trigger.filter(|report| !report.results.is_empty());
    let sections = [
        Some(summary::section(parts, &headline, &groups)),
        trigger.and_then(changes::section),
        trigger.filter(|report| !report.is_prediction()).map(skills::section),
        trigger.and_then(competition::section),
        trigger.and_then(competition::gates),
        trigger.map(cases::matrix_section),
        trigger.map(cases::list_section),
        findings::section(&groups),
        listing::section(&parts.listings()),
        findings::look_alikes(parts.look_alikes()),
    ];
    let sections: Vec<_> = sections.into_iter().flatten().collect();
    let title =
        parts.subject().map_or(headline.clone(), |subject| format!("{subject}: {headline}"));
    page::render(&title, &sections, &trigger.map_or("null".into(), cases::data))
}

/// A word on a coloured ground. `tone` is a class of `base.css`.
fn badge(tone: &str, word: &str) -> String {
    format!(r#"<span class="badge {tone}">{word}</span>"#)
}

/// A table of rows that are already HTML, of which there would be `total` with no limit.
fn table(class: &str, header: &[&str], rows: &[String], total: usize) -> String {
    let header: String =
        header.iter().map(|title| format!(r#"<th scope="col">{title}</th>"#)).collect();
    format!(
        "<table class=\"list {class}\"><thead><tr>{header}</tr></thead><tbody>\n{}</tbody></table>{}",
        rows.concat(),
        more(total, rows.len())
    )
}

/// The line under a list that was cut short.
fn more(total: usize, shown: usize) -> String {
    match total.saturating_sub(shown) {
        0 => String::new(),
        rest => format!(
            "<p class=\"quiet\">{} left out. <code>--format json</code> has all.</p>",
            count(rest, "more row")
        ),
    }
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
