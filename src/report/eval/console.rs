//! An outcome test for a terminal.

use anstyle::Style;

use super::words;
use crate::eval::report::{CaseOutcome, EvalReport, SkillOutcome, Verdict};
use crate::report::console::{BAD, BOLD, DIM, GOOD, Table, WARN, paint, skipped};
use crate::text::{one_line, shorten};

const MAX_LINES: usize = 8;

pub fn report(report: &EvalReport, verbose: bool) -> String {
    let mut sections: Vec<_> = report.skills.iter().map(|it| skill(report, it, verbose)).collect();
    if report.skills.len() > 1 {
        sections.push(overview(report));
    }
    sections.extend(
        Some(skipped::of_command("eval", &report.skipped, verbose)).filter(|text| !text.is_empty()),
    );
    sections
        .push(words::footer(report).iter().map(|line| paint(DIM, one_line(line)) + "\n").collect());
    sections.join("\n")
}

fn verdict(skill: &SkillOutcome) -> String {
    let style = match skill.verdict {
        Verdict::Helps => GOOD,
        Verdict::Hurts | Verdict::Error => BAD,
        Verdict::NoDifference | Verdict::Inconclusive => WARN,
    };
    paint(style, words::verdict(skill.verdict))
}

fn skill(report: &EvalReport, skill: &SkillOutcome, verbose: bool) -> String {
    let lines = |style: Style, lines: &[String]| -> String {
        let shown = if verbose { lines.len() } else { lines.len().min(MAX_LINES) };
        let rest = (shown < lines.len())
            .then(|| paint(DIM, format!("and {} more; --verbose shows all", lines.len() - shown)));
        let painted = lines[..shown].iter().map(|line| paint(style, one_line(line)));
        painted.chain(rest).map(|line| format!("  {line}\n")).collect()
    };
    let mut out =
        format!("{}: {}\n", paint(BOLD, one_line(&words::subject(skill))), verdict(skill));
    out += &lines(BOLD, &[words::scores(report, skill)]);
    out += &lines(BAD, &words::failed_gates(report, skill));
    out += &lines(Style::new(), &words::facts(report, skill));
    out += &format!("\n{}", cases(report, skill));
    let of_case = |case: &CaseOutcome| {
        let id = case.id.clone();
        words::mishaps(report, case).into_iter().map(move |line| format!("case {id}: {line}"))
    };
    let mishaps: Vec<_> = report.results_of(skill).flat_map(of_case).collect();
    if !mishaps.is_empty() {
        out += &format!("\n{}", lines(WARN, &mishaps));
    }
    for (title, list) in words::assertion_lists(report, skill) {
        out += &format!("\n{}\n{}", paint(BOLD, title), lines(Style::new(), &list));
    }
    if verbose {
        out.extend(report.results_of(skill).map(|case| assertions(report, case)));
    }
    out
}

fn cases(report: &EvalReport, skill: &SkillOutcome) -> Table {
    let [with, baseline] = words::arms(report);
    let has_baseline = report.against.as_deref() != Some("none");
    let header = ["case", &with, &baseline, "lift", "loaded", "prompt"];
    let is_shown = |column: usize| has_baseline || !matches!(column, 2 | 3);
    let mut table =
        Table::new(&(0..6).filter(|&at| is_shown(at)).map(|at| header[at]).collect::<Vec<_>>());
    for case in report.results_of(skill) {
        let cells = [
            shorten(&case.id, 28),
            words::score(case.with.score),
            words::score(case.baseline.as_ref().and_then(|arm| arm.score)),
            words::case_lift(case),
            format!("{} of {}", case.with.loaded, case.with.runs),
            paint(DIM, shorten(&case.prompt, 44)),
        ];
        table.row(
            cells.into_iter().enumerate().filter(|(at, _)| is_shown(*at)).map(|(_, cell)| cell),
        );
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
    format!("\n{}\n{table}", paint(BOLD, format!("Case {}", words::case(case))))
}

fn overview(report: &EvalReport) -> String {
    let mut table = Table::new(&["skill", "verdict", "score", "baseline", "lift", "95% interval"]);
    for skill in &report.skills {
        let lift = skill.lift.map(|it| {
            [
                words::points(it.value),
                format!("{} to {}", words::points(it.low), words::points(it.high)),
            ]
        });
        let cells = [
            one_line(&words::subject(skill)),
            verdict(skill),
            words::score(skill.with),
            words::score(skill.baseline),
        ];
        table.row(cells.into_iter().chain(lift.into_iter().flatten()));
    }
    table.to_string()
}
