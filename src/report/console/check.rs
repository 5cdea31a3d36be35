//! `check` for a terminal: diagnostics in the manner of rustc, with what repeats folded to a line.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, paint};
use crate::check::{CheckReport, Finding, Rule, Severity, Summary};
use crate::report::check::{Group, grading, severity_title};
use crate::text::{count, one_line, shorten, visible};

/// How many findings of a rule that is not folded are shown in full.
const SHOWN: usize = 10;

pub fn check(report: &CheckReport, verbose: bool) -> String {
    let groups = Group::all(report);
    let mut out = String::new();
    let mut is_abridged = false;
    for of_severity in groups.chunk_by(|a, b| a.first().severity == b.first().severity) {
        let mut folded = Table::new(&[]);
        for group in of_severity {
            let shown = match (verbose, group.is_folded()) {
                (true, _) => usize::MAX,
                (false, true) => 0,
                (false, false) => SHOWN,
            };
            out.extend(group.findings.iter().take(shown).map(|finding| diagnostic(finding)));
            if group.findings.len() > shown {
                folded.row(fold(group, report.skills.len() > 1));
                is_abridged = true;
            }
        }
        let folded = folded.to_string();
        out.extend(folded.lines().map(|line| format!("{}\n", line.trim_start())));
        out += if folded.is_empty() { "" } else { "\n" };
    }
    out += &totals(&report.summary);
    if report.summary.fixable > 0 {
        out += &format!(
            "--fix repairs {}; --diff shows how.\n",
            count(report.summary.fixable, "finding")
        );
    }
    if is_abridged {
        let hint =
            "--rule RULE unfolds a rule, and --verbose all; --explain RULE says why it matters.";
        out += &(paint(DIM, hint) + "\n");
    }
    out
}

fn style(finding: &Finding) -> Style {
    match finding.severity {
        Severity::Failure => BAD,
        Severity::Warning => WARN,
        Severity::Note => NOTE,
    }
}

fn label(finding: &Finding) -> String {
    paint(
        style(finding),
        format!("{}[{}]", severity_title(finding.severity), one_line(&finding.check)),
    )
}

fn diagnostic(finding: &Finding) -> String {
    let number = finding.line.to_string();
    let margin = " ".repeat(number.len());
    let [arrow, bar, equals] = ["-->", "|", "="].map(|mark| paint(NOTE, mark));
    let mut out = format!(
        "{}: {}\n{margin}{arrow} {}\n",
        label(finding),
        paint(BOLD, one_line(&finding.message)),
        one_line(&finding.place())
    );
    if let Some(snippet) = &finding.snippet {
        let [before, marked, after] = [&snippet.before, &snippet.marked, &snippet.after]
            .map(|part| visible(part).replace(['\t', '\n'], " "));
        let line = format!("{before}{marked}{after}");
        let carets =
            " ".repeat(before.width()) + &paint(style(finding), "^".repeat(marked.width().max(1)));
        out += &format!(
            "{margin} {bar}\n{} {bar} {}\n{margin} {bar} {carets}\n",
            paint(NOTE, number),
            line.trim_end()
        );
    } else if let Some(output) = finding.evidence.as_ref().filter(|text| text.contains('\n')) {
        out.extend(output.lines().map(|line| format!("{margin} {bar} {}\n", visible(line))));
    }
    let fix = if finding.fixable { " (--fix does it)" } else { "" };
    out + &format!(
        "{margin} {equals} {}: {}{fix}\n\n",
        paint(BOLD, "help"),
        one_line(&finding.recommendation)
    )
}

fn fold(group: &Group, names_file: bool) -> [String; 3] {
    let first = group.first();
    let mut gist = shorten(group.gist(), 200);
    if first.severity == Severity::Failure || (names_file && group.files == 1) {
        let which = if group.findings.len() > 1 { "first: " } else { "" };
        gist += &paint(DIM, format!(" ({which}{})", one_line(&first.place())));
    }
    let size = if names_file || group.findings.len() > 1 { group.size() } else { String::new() };
    [label(first), size, gist]
}

fn totals(summary: &Summary) -> String {
    let part = |number: usize, word: &str, style| match number {
        0 => format!("0 {word}"),
        _ => paint(style, format!("{number} {word}")),
    };
    format!(
        "{}: {}, {}, {} ({}, {})\n",
        paint(BOLD, format!("Checked {}", count(summary.evaluated, "skill"))),
        part(summary.failed, "failed", BAD),
        part(summary.warned, "warned", WARN),
        part(summary.passed, "passed", GOOD),
        count(summary.hard_failures, "error"),
        count(summary.warnings, "warning"),
    )
}

pub fn rules(rules: &[&Rule]) -> String {
    let sections = rules.iter().map(|rule| {
        let fixes = if rule.fixes { " --fix repairs what it safely can." } else { "" };
        format!(
            "{}: {}\n{}\nIt {}.{fixes}\n",
            paint(BOLD, rule.id),
            rule.summary,
            rule.explanation,
            grading(rule)
        )
    });
    sections.collect::<Vec<_>>().join("\n")
}
