//! Cases, skills and prompt types as tables.

use std::collections::BTreeMap;

use super::verdict;
use crate::report::console::{BAD, DIM, Table, WARN, paint};
use crate::report::figures::{case_name, firing, percent, rate};
use crate::text::{one_line, shorten};
use crate::trigger::{CaseResult, SkillRates, TriggerReport, TypeCounts};

/// A table without the columns whose title is `None`.
fn table<const N: usize>(
    titles: [Option<&str>; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new(&titles.into_iter().flatten().collect::<Vec<_>>());
    for row in rows {
        table.row(
            row.into_iter().zip(titles).filter(|(_, title)| title.is_some()).map(|(cell, _)| cell),
        );
    }
    table.to_string()
}

pub fn cases(report: &TriggerReport) -> String {
    let titles = [
        (report.skill_paths.len() > 1).then_some("skill"),
        Some("case"),
        report.results.iter().find_map(case_name).map(|_| "name"),
        (report.runtimes.len() > 1).then_some("runtime"),
        Some("type"),
        Some("verdict"),
        Some("fired"),
        Some("prompt"),
    ];
    let row = |result: &CaseResult| {
        let (skill, id, prompt) =
            (shorten(&result.skill, 40), shorten(&result.test_id, 28), shorten(&result.prompt, 50));
        [
            skill,
            id,
            shorten(case_name(result).unwrap_or_default(), 40),
            one_line(&result.label()),
            result.trigger_type.name().into(),
            verdict(result),
            firing(result),
            prompt,
        ]
    };
    table(titles, report.measured().map(row))
}

pub fn skills(report: &TriggerReport) -> String {
    let titles = [
        Some("skill"),
        (report.runtimes.len() > 1).then_some("runtime"),
        Some("recall"),
        Some("false positives"),
        Some("precision"),
        Some("cases"),
    ];
    let row = |skill: &SkillRates| {
        let [recall, false_positives, precision] =
            [skill.recall, skill.false_positive_rate, skill.precision].map(rate);
        [
            shorten(&skill.name, 48),
            one_line(&skill.label()),
            recall,
            false_positives,
            precision,
            counts(skill.cases),
        ]
    };
    let legend =
        "recall is how often a skill fires when it should; (brackets) hold the 95% interval";
    table(titles, report.skills.iter().filter(|skill| !skill.predicted).map(row))
        + &format!("  {}\n", paint(DIM, legend))
}

/// How many of each skill's cases pass on each agent or model, where there are several.
pub fn skills_by_runtime(report: &TriggerReport) -> String {
    let runtimes: Vec<_> = report
        .runtimes
        .iter()
        .filter(|runtime| !runtime.is_offline())
        .map(|runtime| report.label(runtime))
        .collect();
    if runtimes.len() < 2 {
        return String::new();
    }
    let mut by_skill: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for skill in &report.skills {
        by_skill.entry(&skill.name).or_default().push(skill);
    }
    let titles: Vec<_> =
        ["passed"].into_iter().chain(runtimes.iter().map(String::as_str)).collect();
    let mut table = Table::new(&titles);
    for (name, rates) in by_skill {
        let cell = |runtime: &String| {
            let cases =
                rates.iter().find(|skill| skill.label() == *runtime).map(|skill| skill.cases);
            cases.map_or("–".into(), |cases| format!("{}/{}", cases.passed, cases.total))
        };
        table.row([shorten(name, 48)].into_iter().chain(runtimes.iter().map(cell)));
    }
    table.to_string()
}

/// A row for each type of prompt on each runtime and model. Nothing where all are of one type.
pub fn types(report: &TriggerReport) -> String {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in report.measured() {
        groups.entry((result.trigger_type, result.label())).or_default().push(result);
    }
    let mut kinds = groups.keys().map(|(kind, _)| kind);
    let first = kinds.next();
    if kinds.all(|kind| Some(kind) == first) {
        return String::new();
    }
    let rows = groups.into_iter().map(|((kind, runtime), results)| {
        let cases = TypeCounts::of(results);
        let judged = cases.total - cases.errored;
        let share =
            if judged == 0 { "–".into() } else { percent(cases.passed as f64 / judged as f64) };
        [kind.name().into(), one_line(&runtime), share, counts(cases)]
    });
    let runtime = (report.runtimes.len() > 1).then_some("runtime");
    table([Some("type of prompt"), runtime, Some("pass rate"), Some("cases")], rows)
}

fn counts(cases: TypeCounts) -> String {
    let others = [
        (cases.failed, "failed", BAD),
        (cases.inconclusive, "inconclusive", WARN),
        (cases.errored, if cases.errored == 1 { "error" } else { "errors" }, BAD),
    ];
    let others = others
        .into_iter()
        .filter(|(number, ..)| *number > 0)
        .map(|(number, word, style)| format!(", {}", paint(style, format!("{number} {word}"))));
    format!("{} passed{}", cases.passed, others.collect::<String>())
}
