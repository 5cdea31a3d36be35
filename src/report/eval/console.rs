//! An outcome test for a terminal.

use anstyle::Style;

use super::words;
use crate::eval::report::{CaseOutcome, EvalReport, SkillOutcome, Verdict};
use crate::report::console::{BAD, BOLD, DIM, GOOD, Table, WARN, paint, skipped};
use crate::text::{count, one_line, shorten};

const MAX_LINES: usize = 8;

pub fn report(report: &EvalReport, verbose: bool) -> String {
    let mut sections: Vec<_> =
        report.skills.iter().flat_map(|it| skill(report, it, verbose)).collect();
    if report.skills.len() > 1 {
        sections.push(overview(report));
    }
    sections.push(skipped::of_command("eval", &report.skipped, verbose));
    sections.retain(|section| !section.is_empty());
    let footer: String =
        words::footer(report).iter().map(|line| paint(DIM, one_line(line)) + "\n").collect();
    let worst = [BAD, WARN, GOOD]
        .into_iter()
        .find(|it| report.skills.iter().any(|skill| style(skill) == *it));
    sections.push(footer + &paint(worst.unwrap_or(BOLD), one_line(&words::summary(report))) + "\n");
    sections.join("\n")
}

fn style(skill: &SkillOutcome) -> Style {
    match skill.verdict {
        _ if skill.has_failed() => BAD,
        Verdict::Helps => GOOD,
        Verdict::Hurts | Verdict::Error => BAD,
        Verdict::NoDifference | Verdict::Inconclusive => WARN,
    }
}

/// Its sections: what went wrong, and then the scores. Some may be empty.
fn skill(report: &EvalReport, skill: &SkillOutcome, verbose: bool) -> Vec<String> {
    let subject = one_line(&words::subject(skill));
    let owner = if report.skills.len() > 1 { format!("{subject}: ") } else { String::new() };
    let section = |title: &str, style: Style, lines: &[String]| {
        if lines.is_empty() {
            return String::new();
        }
        let shown = if verbose { lines.len() } else { lines.len().min(MAX_LINES) };
        let rest = (shown < lines.len())
            .then(|| paint(DIM, format!("and {} more; --verbose shows all", lines.len() - shown)));
        let painted = lines[..shown].iter().map(|line| paint(style, one_line(line)));
        let body: String = painted.chain(rest).map(|line| format!("  {line}\n")).collect();
        format!("{}\n{body}", paint(BOLD, format!("{owner}{title}")))
    };
    let of_case = |case: &CaseOutcome| {
        let id = case.id.clone();
        words::mishaps(report, case).into_iter().map(move |line| format!("case {id}: {line}"))
    };
    let (unfinished, finished): (Vec<_>, Vec<_>) =
        report.results_of(skill).partition(|it| it.is_unfinished());
    let mut mishaps: Vec<_> = finished.into_iter().flat_map(of_case).collect();
    if !unfinished.is_empty() {
        mishaps.push(format!(
            "the command was stopped before it had finished {}",
            count(unfinished.len(), "case")
        ));
    }
    let mut sections = vec![
        section("Trials with no score", WARN, &mishaps),
        section("Failed gates", BAD, &words::failed_gates(report, skill)),
    ];
    let lists = words::assertion_lists(report, skill);
    sections.extend(lists.iter().map(|(title, lines)| section(title, Style::new(), lines)));
    sections
        .extend(report.results_of(skill).filter(|_| verbose).map(|case| assertions(report, case)));
    sections.push(format!(
        "{}\n{}",
        paint(BOLD, format!("Scores of {subject}")),
        cases(report, skill)
    ));
    sections.push(
        words::facts(report, skill).iter().map(|it| format!("  {}\n", one_line(it))).collect(),
    );
    sections
}

fn cases(report: &EvalReport, skill: &SkillOutcome) -> Table {
    let [with, baseline] = words::arms(report);
    let has_baseline = report.against.as_deref() != Some("none");
    let header = ["case", &with, &baseline, "lift", "loaded", "prompt"];
    let is_shown = |column: usize| has_baseline || !matches!(column, 2 | 3);
    let mut table =
        Table::new(&(0..6).filter(|&at| is_shown(at)).map(|at| header[at]).collect::<Vec<_>>());
    let mut add = |cells: [String; 6]| {
        table.row(
            cells.into_iter().enumerate().filter(|(at, _)| is_shown(*at)).map(|(_, cell)| cell),
        );
    };
    for case in report.results_of(skill) {
        add([
            shorten(&case.id, 28),
            words::score(case.with.score),
            words::score(case.baseline.as_ref().and_then(|arm| arm.score)),
            words::case_lift(case),
            format!("{} of {}", case.with.loaded, case.with.runs),
            paint(DIM, shorten(&case.prompt, 44)),
        ]);
    }
    if skill.cases_scored > 1 {
        let lift = skill.lift.map(|lift| words::points(lift.value)).unwrap_or_default();
        let (with, baseline) = (words::score(skill.with), words::score(skill.baseline));
        add(["mean".into(), with, baseline, lift, String::new(), String::new()]);
    }
    table
}

/// How often each passed, and the evidence where one failed with the skill.
fn assertions(report: &EvalReport, case: &CaseOutcome) -> String {
    let names = words::arms(report);
    let mut header: Vec<_> = names.iter().map(String::as_str).take(case.arms().count()).collect();
    header.push("assertion");
    let mut table = Table::new(&header);
    for (at, assertion) in case.assertions.iter().enumerate() {
        let failure =
            case.with.scored().filter_map(|run| run.grades.get(at)).find(|grade| !grade.passed());
        let evidence =
            failure.map(|grade| paint(DIM, format!(" ({})", shorten(&grade.evidence, 120))));
        let text = shorten(&assertion.text, 100) + &evidence.unwrap_or_default();
        table.row(case.arms().map(|arm| words::passes(arm, at)).chain([text]));
    }
    format!("{}\n{table}", paint(BOLD, format!("Case {}", words::case(case))))
}

fn overview(report: &EvalReport) -> String {
    let [with, baseline] = words::arms(report);
    let header = ["skill", "verdict", &with, &baseline, "lift", "95% interval"];
    let columns = if report.against.as_deref() == Some("none") { 3 } else { header.len() };
    let mut table = Table::new(&header[..columns]);
    for skill in &report.skills {
        let lift = skill.lift.map(|it| {
            [
                words::points(it.value),
                format!("{} to {}", words::points(it.low), words::points(it.high)),
            ]
        });
        let cells = [
            one_line(&words::subject(skill)),
            paint(style(skill), words::status(report, skill)),
            words::score(skill.with),
            words::score(skill.baseline),
        ];
        table.row(cells.into_iter().chain(lift.into_iter().flatten()).take(columns));
    }
    table.to_string()
}
