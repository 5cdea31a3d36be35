//! The first screen: each part's totals, and what to look at first.

use super::text::{Text, prose};
use super::{Section, badge, bar, findings};
use crate::report::parts::Outline;
use crate::report::problem::{self, Group, Weight};
use crate::report::{Parts, figures};
use crate::trial::{TriggerReport, TypeCounts};

const MAX_POINTERS: usize = 6;

pub fn section(parts: &Parts, title: &str, groups: &[Group]) -> Section {
    let tiles: String = parts.outlines().iter().map(tile).collect();
    let notes = parts.trigger.map(figures::notes).unwrap_or_default();
    let notes: String = notes.iter().map(|note| format!("<li>{}</li>", prose(note))).collect();
    let body = format!(
        "<h1>{}</h1>\n<p class=\"lead\">{}</p>\n<div class=\"overview\"><div><div class=\"tiles\">{tiles}</div>\n<ul class=\"notes\">{notes}</ul></div>\n<div class=\"pointers\"><h3>Look at first</h3><ul>{}</ul></div></div>\n",
        Text(title),
        Text(facts(parts)),
        pointers(parts.trigger, groups),
    );
    Section { id: "summary", label: "Summary", body }
}

fn facts(parts: &Parts) -> String {
    let roster = parts.trigger.map(|report| format!("In a roster of {}", report.roster_size));
    let time = parts.trigger.map(|report| &report.timestamp);
    let time = time.or(parts.check.map(|report| &report.generated_at));
    let time = time.map(|time| time.replace('T', " ").replace('Z', " UTC"));
    roster.into_iter().chain(time).collect::<Vec<_>>().join(" · ")
}

fn tile(outline: &Outline) -> String {
    let Outline { command, about, totals, counts, predicted } = outline;
    let class = if *predicted { "predicted" } else { "measured" };
    let about_sign = if *predicted { "~" } else { "" };
    format!(
        r#"<div class="tile {class}"><h3>{command} <span>{}</span></h3><p class="figure">{about_sign}{} <span>of {}</span></p>{}<p>{}</p></div>"#,
        Text(about),
        counts.passed,
        counts.total,
        verdict_bar(*counts),
        Text(totals),
    )
}

pub fn verdict_bar(counts: TypeCounts) -> String {
    let shares = [
        ("pass", counts.passed),
        ("inconclusive", counts.inconclusive),
        ("fail", counts.failed),
        ("error", counts.errored),
    ];
    bar(&shares, counts.total)
}

/// Links to the worst kinds of problem, and then the good news that was asked for.
fn pointers(trigger: Option<&TriggerReport>, groups: &[Group]) -> String {
    let mut items: Vec<_> = groups.iter().enumerate().take(MAX_POINTERS).map(pointer).collect();
    if let rest @ 1.. = groups.len().saturating_sub(MAX_POINTERS) {
        items.push(format!(r##"<li class="quiet">and {rest} more below</li>"##));
    }
    let passed =
        |text: String| format!("<li>{} <span>{}</span></li>", badge("pass", "pass"), Text(text));
    if let Some(report) = trigger {
        let gates_hold = report.gates.iter().all(|gate| gate.passed);
        let baseline_holds = report.baseline.as_ref().is_some_and(|changes| !changes.regressed);
        items.extend(figures::gates(report).filter(|_| gates_hold).map(passed));
        items.extend(figures::baseline(report).filter(|_| baseline_holds).map(passed));
    }
    if items.is_empty() { passed("nothing needs attention".into()) } else { items.concat() }
}

fn pointer((index, group): (usize, &Group)) -> String {
    let target = match problem::trigger::verdict_of(group) {
        Some(verdict) => {
            let predicted = matches!(group.weight, Weight::Predicted | Weight::Note);
            format!(r##"href="#cases" data-status="{}""##, super::cases::status(verdict, predicted))
        }
        None => format!(r##"href="#finding-{index}""##),
    };
    format!(
        "<li>{} <a {target}>{}</a> <span class=\"count\">{}</span></li>",
        findings::weight(group.weight),
        prose(group.kind.summary),
        group.problems.len()
    )
}
