//! Each skill's rates, with their intervals drawn.

use std::collections::HashMap;

use super::text::Text;
use super::{Section, table, verdict_bar};
use crate::report::figures::{self, percent};
use crate::stats::Rate;
use crate::trigger::{GateResult, SkillRates, TriggerReport};

const LEAD: &str =
    "Recall is how often a skill fires when it should, and precision how often a firing is wanted.";
const MAX_ROWS: usize = 500;

/// By skill, runtime and flag.
type Gates<'a> = HashMap<(&'a str, String, &'a str), &'a GateResult>;

pub fn section(report: &TriggerReport) -> Section {
    let gates: Gates =
        report.gates.iter().map(|gate| ((&*gate.skill, gate.label(), &*gate.gate), gate)).collect();
    let skills = figures::worst_skills_first(report);
    let several = report.runtimes.len() > 1;
    let rows: Vec<_> = skills.iter().take(MAX_ROWS).map(|one| row(one, &gates, several)).collect();
    let mut header = vec!["Skill", "Recall", "False positives", "Precision", "Cases that pass"];
    if several {
        header.insert(1, "Runtime");
    }
    let keys = [
        (true, interval(50.0, 5.0, 95.0, None), "measured, with its 95% interval"),
        (!gates.is_empty(), drawing(&gate_line(50.0)), "a gate"),
    ];
    let keys = keys.iter().filter(|(shown, ..)| *shown);
    let keys: String = keys
        .map(|(_, sign, meaning)| format!(r#"<li class="measured">{sign}{meaning}</li>"#))
        .collect();
    let table = table("rates sortable", &header, &rows, skills.len());
    Section::new("skills", "Skills", LEAD, &format!("<ul class=\"signs\">{keys}</ul>\n{table}"))
}

fn row(skill: &SkillRates, gates: &Gates, name_runtime: bool) -> String {
    let cell = |label, rate, flag| {
        let gate = gates.get(&(&*skill.name, skill.label(), flag)).copied();
        cell(label, rate, gate)
    };
    let cells = [
        cell("Recall", skill.recall, "min-recall"),
        cell("False positives", skill.false_positive_rate, "max-false-positive"),
        cell("Precision", skill.precision, "min-precision"),
    ];
    let (name, cases) = (Text(&skill.name), skill.cases);
    let runtime = match name_runtime {
        true => format!(r#"<td class="runtime">{}</td>"#, Text(skill.label())),
        false => String::new(),
    };
    format!(
        r##"<tr class="measured"><th scope="row" class="name"><a href="#cases" data-skill="{name}">{name}</a></th>{runtime}{}<td class="cases" data-label="Cases that pass" data-sort="{:.3}" title="{}"><div class="rate"><span><b>{}</b> <small>of {}</small></span>{}</div></td></tr>
"##,
        cells.concat(),
        cases.passed as f64 / cases.total.max(1) as f64,
        figures::totals_of(cases),
        cases.passed,
        cases.total,
        verdict_bar(cases),
    )
}

fn cell(label: &str, rate: Option<Rate>, gate: Option<&GateResult>) -> String {
    let missed = gate.filter(|gate| !gate.passed);
    let missed = missed.map(|gate| format!(r#" class="missed" title="{}""#, Text(&gate.message)));
    let missed = missed.unwrap_or_default();
    let Some(rate) = rate else {
        return format!(r#"<td data-label="{label}"{missed}><span class="quiet">–</span></td>"#);
    };
    let [value, low, high] = [rate.value, rate.low, rate.high].map(|share| share * 100.0);
    format!(
        r#"<td data-label="{label}" data-sort="{value:.1}"{missed}><div class="rate"><span><b>{}</b> <small>{low:.0}–{high:.0}</small></span>{}</div></td>"#,
        percent(rate.value),
        interval(value, low, high, gate.map(|gate| gate.bound * 100.0)),
    )
}

/// All are percentages.
fn interval(value: f64, low: f64, high: f64, gate: Option<f64>) -> String {
    let gate = gate.map(gate_line).unwrap_or_default();
    drawing(&format!(
        r#"<line class="range" x1="{low:.1}%" x2="{high:.1}%" y1="8" y2="8"/>{gate}<circle cx="{value:.1}%" cy="8" r="4"/>"#
    ))
}

fn gate_line(at: f64) -> String {
    format!(r#"<line class="gate" x1="{at:.1}%" x2="{at:.1}%" y2="16"/>"#)
}

fn drawing(shapes: &str) -> String {
    format!(r#"<svg class="interval" aria-hidden="true">{shapes}</svg>"#)
}
