//! The report of `skillcue flow`, for a terminal.

use anstyle::Style;

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, paint};
use crate::flow::cases::{CaseResult, CaseVerdict, Divergence, FlowReport, SkillCoverage};
use crate::report::flow::{Detail, coverage_lists, coverage_totals, details, short_path, totals};
use crate::text::{Order, count, one_line, printable};

const INDENT: &str = "        ";
const MAX_BLOCK_LINES: usize = 40;
const MAX_LINE_BYTES: usize = 4096;

pub fn flow(report: &FlowReport) -> String {
    let mut out = String::new();
    let has_passed = |result: &CaseResult| result.verdict == CaseVerdict::Pass;
    let mut skills: Vec<_> = report.coverage.iter().collect();
    skills.order_by_key(|coverage| report.results_of(&coverage.skill).all(has_passed));
    for coverage in skills {
        out += &format!("{}\n", paint(BOLD, one_line(&coverage.skill)));
        let results = || report.results_of(&coverage.skill);
        out.extend(results().filter(|result| !has_passed(result)).map(case));
        out.extend(results().filter(|result| has_passed(result)).map(case));
        out += &covered(coverage);
    }
    let is_clean = report.summary.passed == report.summary.cases && report.errors.is_empty();
    out + &paint(if is_clean { GOOD } else { BAD }, totals(report)) + "\n"
}

fn case(result: &CaseResult) -> String {
    let (verdict, note) = match result.verdict {
        CaseVerdict::Pass => (paint(GOOD, "pass "), count(result.path.len(), "step")),
        CaseVerdict::Fail => (paint(BAD, "fail "), format!("{}:{}", result.file, result.line)),
        CaseVerdict::Error => (paint(WARN, "error"), format!("{}:{}", result.file, result.line)),
    };
    let mut out =
        format!("  {verdict} {}  {}\n", one_line(&result.name), paint(DIM, one_line(&note)));
    for line in result.message.iter().flat_map(|message| message.lines()) {
        out += &format!("{INDENT}{}\n", printable(line));
    }
    if let Some(divergence) = &result.divergence {
        out += &side_by_side(divergence, &result.path);
    } else if result.message.is_some() && !result.path.is_empty() {
        out += &labelled(DIM, "path", &short_path(&result.path));
    }
    out.extend(details(result).iter().map(block));
    out.extend(result.help.iter().map(|help| labelled(NOTE, "help", help)));
    out.extend(result.warnings.iter().map(|warning| labelled(WARN, "warning", warning)));
    out
}

fn side_by_side(divergence: &Divergence, actual: &[String]) -> String {
    let mut table = Table::new(&["", "expected", "actual"]);
    for (number, expected, actual) in divergence.rows(actual) {
        let parts_here = number == divergence.shared + 1;
        let cell =
            |style, step| if parts_here { paint(style, one_line(step)) } else { one_line(step) };
        let mark = if parts_here { "← they diverge here" } else { "" };
        table.row([
            paint(DIM, number.to_string()),
            cell(GOOD, expected),
            cell(BAD, actual),
            mark.into(),
        ]);
    }
    table.to_string().lines().map(|line| format!("{INDENT}{line}\n")).collect()
}

/// A long block keeps both its ends: a prompt's task comes first, and an error's cause last.
fn block(Detail { title, text }: &Detail) -> String {
    let mut lines: Vec<_> = text.lines().map(clipped).collect();
    if let Some(excess @ 1..) = lines.len().checked_sub(MAX_BLOCK_LINES) {
        let gap = paint(DIM, format!("… {} left out; see -f json", count(excess, "line")));
        lines.splice(MAX_BLOCK_LINES / 2..MAX_BLOCK_LINES / 2 + excess, [gap]);
    }
    let lines = lines.iter().map(|line| format!("{INDENT}  {line}").trim_end().to_owned() + "\n");
    format!("{INDENT}{}\n{}", paint(DIM, one_line(title) + ":"), lines.collect::<String>())
}

fn clipped(line: &str) -> String {
    let kept = &line[..line.floor_char_boundary(MAX_LINE_BYTES)];
    format!("{}{}", printable(kept), if kept.len() < line.len() { "…" } else { "" })
}

fn labelled(style: Style, label: &str, text: &str) -> String {
    format!("{INDENT}{}: {}\n", paint(style, label), one_line(text))
}

fn covered(coverage: &SkillCoverage) -> String {
    let mut out = format!("  covered {}\n", coverage_totals(coverage));
    for (title, items) in coverage_lists(coverage) {
        out += &format!("    {}: {}\n", paint(DIM, title), one_line(&items));
    }
    out + "\n"
}
