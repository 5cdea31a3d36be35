//! The report of `skillcue flow`, in Markdown.

use super::{escape, table};
use crate::flow::cases::{CaseResult, CaseVerdict, FlowReport};
use crate::report::flow::{coverage_lists, coverage_totals, details, short_path, totals};
use crate::text::printable;

pub fn flow(report: &FlowReport) -> String {
    let mut out = format!("## skillcue flow\n\n{}\n", totals(report));
    for error in &report.errors {
        out += &format!("\n**Error** in {}\n", escape(&error.to_string()));
    }
    for coverage in &report.coverage {
        let results = || report.results_of(&coverage.skill);
        out += &format!("\n### {}\n\n", escape(&coverage.skill));
        out += &table(["Case", "Verdict", "Path"], results().map(row));
        out += &format!("\nCovered {}.\n\n", coverage_totals(coverage));
        for (title, items) in coverage_lists(coverage) {
            out += &format!("- {title}: {}\n", escape(&items));
        }
        let notable =
            results().filter(|result| result.message.is_some() || !result.warnings.is_empty());
        out.extend(notable.map(case));
    }
    out
}

fn row(result: &CaseResult) -> [String; 3] {
    let verdict = match result.verdict {
        CaseVerdict::Pass => "pass",
        CaseVerdict::Fail => "**fail**",
        CaseVerdict::Error => "**error**",
    };
    [escape(&result.name), verdict.into(), escape(&short_path(&result.path))]
}

fn case(result: &CaseResult) -> String {
    let (name, file) = (escape(&result.name), escape(&result.file));
    let mut out = format!("\n#### {name}\n\nIn {file}:{}\n\n", result.line);
    let reasons = result.message.iter().flat_map(|message| message.lines());
    out.extend(reasons.map(|reason| format!("- {}\n", escape(reason))));
    out.extend(result.help.iter().map(|help| format!("- help: {}\n", escape(help))));
    out.extend(result.warnings.iter().map(|warning| format!("- warning: {}\n", escape(warning))));
    if let Some(divergence) = &result.divergence {
        let rows = divergence.rows(&result.path).map(|(number, expected, actual)| {
            let stress = if number == divergence.shared + 1 { "**" } else { "" };
            let cell = |step| format!("{stress}{}{stress}", escape(step));
            [number.to_string(), cell(expected), cell(actual)]
        });
        out += &format!("\n{}", table(["Visit", "Expected", "Actual"], rows));
    }
    for detail in details(result) {
        out += &format!("\n{}:\n\n{}", escape(&detail.title), fenced(&detail.text));
    }
    out
}

/// A code block whose fence is longer than any run of backticks inside it.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", printable(text))
}
