//! The tables of a comment.

use super::{MAX_OPEN, Section, folded, name, text};
use crate::agent::ListingSummary;
use crate::predict::LookAlike;
use crate::report::markdown::table;
use crate::report::problem::Group;
use crate::report::{figures, listing};
use crate::trigger::{Comparison, TriggerReport};

pub const MAX_ROWS: usize = 200;
const MAX_PAIRS: usize = 20;

pub fn rows<const N: usize>(
    title: &str,
    open: bool,
    header: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
    most: usize,
) -> Section {
    let total = rows.len();
    let rows = rows.take(most).map(|row| format!("| {} |\n", row.join(" | ")));
    folded(title, open, &table(header, []), rows.collect(), total)
}

pub fn of_trigger(report: &TriggerReport) -> Vec<Section> {
    let mut sections: Vec<_> =
        report.baseline.iter().map(|baseline| changes(baseline, false)).collect();
    sections.extend([skills(report), offline_gates(report)]);
    sections
}

pub fn changes(baseline: &Comparison, open: bool) -> Section {
    let cases = baseline.cases.iter().map(|case| {
        let which = name(&format!("{} {}", case.skill, case.test_id));
        [
            which,
            name(&figures::basis(&case.label())),
            text(&figures::change(case)),
            text(&case.prompt),
        ]
    });
    let header = ["Case", "How", "Change", "Prompt"];
    rows("Cases that changed since the baseline", open, header, cases, MAX_ROWS)
}

/// Offline there is no table of rates, so the gates have one.
fn offline_gates(report: &TriggerReport) -> Section {
    let gates = figures::offline_gates(report);
    let cells = gates.iter().map(|gate| {
        let result = if gate.passed { "holds" } else { "**fails**" };
        [name(&gate.skill), name(&gate.gate), text(&gate.message), result.into()]
    });
    rows(
        "Gates, judged offline",
        gates.len() <= MAX_OPEN,
        ["Skill", "Gate", "Figure", "Result"],
        cells,
        MAX_ROWS,
    )
}

fn skills(report: &TriggerReport) -> Section {
    let skills = figures::worst_skills_first(report);
    let cells = skills.iter().map(|skill| {
        let on = format!(" on {}", skill.label());
        let [recall, false_positives, precision] =
            [skill.recall, skill.false_positive_rate, skill.precision].map(figures::rate);
        let cases = figures::totals_of(skill.cases);
        [name(&format!("{}{on}", skill.name)), recall, false_positives, precision, cases]
    });
    let header = ["Skill", "Recall (95% interval)", "False positives", "Precision", "Cases"];
    rows("Measured rates", skills.len() <= MAX_OPEN, header, cells, MAX_ROWS)
}

pub fn kinds(groups: &[&Group]) -> Section {
    let cells = groups.iter().map(|group| {
        let place = group.problems.iter().find_map(|problem| problem.place.as_ref());
        let place = place.map(|place| text(&place.text())).unwrap_or_default();
        [group.size().to_string(), text(group.kind.summary), name(group.kind.id), place]
    });
    let header = ["Times", "What", "Rule", "First at"];
    rows("Other kinds of warning and note", false, header, cells, MAX_ROWS)
}

pub fn listings(listings: &[ListingSummary]) -> Section {
    let cells = listings.iter().map(|summary| {
        [name(&listing::agent(summary)), listing::fit(summary), listing::states(summary)]
    });
    let is_over = listings.iter().any(|summary| summary.excess() > 0);
    rows("Listing budgets", is_over, ["Agent", "Size", "Descriptions"], cells, MAX_ROWS)
}

pub fn look_alikes(pairs: &[LookAlike]) -> Section {
    let cells = pairs.iter().map(|pair| {
        let [first, second] = pair.skills.each_ref().map(|skill| name(skill));
        [figures::similarity(pair), first, second, text(&pair.shared_words.join(", "))]
    });
    let header = ["Alike", "Skill", "And", "Shared words"];
    rows("Skills that are hard to tell apart", false, header, cells, MAX_PAIRS)
}
