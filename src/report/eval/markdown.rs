//! An outcome test as a pull request comment.

use super::words;
use crate::eval::report::{CaseOutcome, EvalReport, SkillOutcome};
use crate::report::figures;
use crate::report::markdown::{escape, table};

/// By this, a saved report is known again and kept from the agent.
const MARK: &str = "<!-- skillcue eval -->\n";
/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;

pub fn report(report: &EvalReport, verbose: bool) -> String {
    let row = |skill: &SkillOutcome| {
        let verdict = format!("**{}**", words::status(report, skill));
        [escape(&words::subject(skill)), verdict, escape(&words::scores(report, skill))]
    };
    let mut out = format!(
        "{MARK}## Does the skill help?\n\n{}",
        table(["Skill", "Verdict", "Result"], report.skills.iter().map(row))
    );
    let stop = report.stopped.iter().map(|stop| format!("the run was cut short: {}", stop.message));
    let errors = report.errors.iter().map(|error| format!("{}: {}", error.place(), error.message));
    let notes: Vec<_> = stop
        .chain(errors)
        .chain(figures::skipped(&report.skipped))
        .chain(words::footer(report))
        .collect();
    let notes = bullets(&notes);
    for skill in &report.skills {
        let section = section(report, skill);
        if !verbose && out.len() + section.len() + notes.len() > MAX_BYTES {
            out += "\nThe rest is too long for a comment; `--format html` has all.\n";
            break;
        }
        out += &section;
    }
    format!("{out}\n---\n\n{notes}")
}

fn bullets(lines: &[String]) -> String {
    lines.iter().map(|line| format!("- {}\n", escape(line))).collect()
}

fn section(report: &EvalReport, skill: &SkillOutcome) -> String {
    let [with, baseline] = words::arms(report).map(|name| escape(&name));
    let row = |case: &CaseOutcome| {
        [
            escape(&words::case(case)),
            words::score(case.with.score),
            words::score(case.baseline.as_ref().and_then(|arm| arm.score)),
            words::case_lift(case),
            escape(&words::mishaps(report, case).join("; ")),
        ]
    };
    let facts =
        bullets(&[words::failed_gates(report, skill), words::facts(report, skill)].concat());
    let cases =
        table(["Case", &with, &baseline, "Lift", "Notes"], report.results_of(skill).map(row));
    let mut out = format!("\n### {}\n\n{facts}\n{cases}", escape(&words::subject(skill)));
    for (title, lines) in words::assertion_lists(report, skill) {
        out += &format!(
            "\n<details><summary>{title} ({})</summary>\n\n{}\n</details>\n",
            lines.len(),
            bullets(&lines)
        );
    }
    out
}
