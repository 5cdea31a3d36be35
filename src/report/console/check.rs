//! `check` for a terminal: diagnostics in the manner of rustc, with what repeats folded to a line.

use anstyle::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, paint};
use crate::check::{CheckReport, Finding, Rule, Severity, Snippet};
use crate::report::annotation::RuleHelp;
use crate::report::check::{
    Group, asides, failed_skills, findings, grading, message, only_old, passed_and_old,
    severity_title, silenced,
};
use crate::report::grades;
use crate::text::{count, one_line, shorten, visible};

/// How many findings of a rule that is not folded are shown in full.
const IN_FULL: usize = 3;
/// How many more get a line each. Beyond that, each file gets one.
const IN_BRIEF: usize = 10;
/// The columns that a source line may take.
const SOURCE_WIDTH: usize = 92;

pub fn check(report: &CheckReport, verbose: bool) -> String {
    let groups = Group::all(report, verbose);
    let is_folded = |group: &Group| !verbose && group.is_folded();
    let in_full = if verbose { usize::MAX } else { IN_FULL };
    let is_abridged = groups.iter().any(|group| is_folded(group) || group.findings.len() > in_full);
    let mut out = String::new();
    let is_alike = |a: &Group, b: &Group| {
        (is_folded(a), a.first().severity) == (is_folded(b), b.first().severity)
    };
    for run in groups.chunk_by(is_alike) {
        if is_folded(&run[0]) {
            out += &folded(run, report.skills.len() > 1);
            continue;
        }
        for group in run {
            let (first, rest) = group.findings.split_at(in_full.min(group.findings.len()));
            out.extend(first.iter().map(|finding| diagnostic(finding)));
            out += &in_brief(rest);
        }
    }
    let silenced: String = silenced(report, verbose).map(in_one_line).collect();
    out += &(silenced.clone() + if silenced.is_empty() { "" } else { "\n" });

    out.extend(asides(report).iter().map(|aside| one_line(aside) + "\n"));
    if report.summary.fixable > 0 {
        out += &format!(
            "--fix repairs {}; --diff shows how.\n",
            count(report.summary.fixable, "finding")
        );
    }
    if is_abridged {
        let hint = "--verbose shows every finding, --rule RULE those of one rule, and --explain RULE why it matters.";
        out += &(paint(DIM, hint) + "\n");
    } else if !verbose && report.summary.notes > 0 {
        let hint = format!("--verbose shows {}.", count(report.summary.notes, "note"));
        out += &(paint(DIM, hint) + "\n");
    }
    out + &check_summary(report) + "\n"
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

pub(super) fn in_one_line(finding: &Finding) -> String {
    format!("{} {}: {}\n", label(finding), one_line(&finding.place()), one_line(&message(finding)))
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
        let [before, marked, after] = window(snippet);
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

/// The parts of a source line, clipped around the mark so that a terminal does not wrap them.
fn window(snippet: &Snippet) -> [String; 3] {
    const CONTEXT: usize = 16;
    let [before, marked, after] = [&snippet.before, &snippet.marked, &snippet.after]
        .map(|part| visible(part).replace(['\t', '\n'], " "));
    let kept_of = |part: &str| part.width().min(CONTEXT);
    let shown: String = clip(marked.chars(), SOURCE_WIDTH - kept_of(&before) - kept_of(&after));
    let after = if shown == marked { after.trim_end() } else { "" };
    let room = SOURCE_WIDTH.saturating_sub(shown.width());
    let before = clip(before.chars().rev(), room - after.width().min(room / 2));
    let before: String = before.chars().rev().collect();
    let after = clip(after.chars(), room.saturating_sub(before.width()));
    [before, shown, after]
}

/// As many characters as fit in `columns`, the last being `…` if any are left out.
fn clip(characters: impl Iterator<Item = char> + Clone, columns: usize) -> String {
    let width = |c: char| c.width().unwrap_or(0);
    if characters.clone().map(width).sum::<usize>() <= columns {
        return characters.collect();
    }
    let mut used = 0;
    let kept = characters.take_while(|&c| {
        used += width(c);
        used < columns
    });
    kept.chain(['…']).collect()
}

/// The rest of a rule's findings, a line each or else a line a file.
fn in_brief(findings: &[&Finding]) -> String {
    let Some(first) = findings.first() else { return String::new() };
    let mut out = format!("{}: {} more\n", label(first), findings.len());
    for shared in findings.chunk_by(|a, b| findings.len() > IN_BRIEF && a.file == b.file) {
        let (place, message) = (one_line(&shared[0].place()), shorten(&shared[0].message, 200));
        let more = match shared.len() - 1 {
            0 => String::new(),
            more => paint(DIM, format!(" (and {more} more in this file)")),
        };
        out += &format!("  {place}: {message}{more}\n");
    }
    out + "\n"
}

fn folded(groups: &[Group], names_file: bool) -> String {
    let mut table = Table::new(&[]);
    groups.iter().for_each(|group| table.row(fold(group, names_file)));
    let table = table.to_string();
    table.lines().map(|line| format!("{}\n", line.trim_start())).collect::<String>() + "\n"
}

fn fold(group: &Group, names_file: bool) -> [String; 3] {
    let first = group.first();
    let place = one_line(&first.place());
    let gist = if first.severity == Severity::Failure {
        // A failure must be fixed, and a real case says more of that than the rule's summary.
        format!("{} {}", paint(DIM, format!("such as {place}:")), shorten(&first.message, 200))
    } else if names_file && group.files == 1 {
        format!("{} {}", shorten(group.gist(), 200), paint(DIM, format!("({place})")))
    } else {
        let agents = group.agents().map(|agents| format!(" ({agents})"));
        shorten(group.gist(), 200) + &agents.unwrap_or_default()
    };
    let size = if names_file || group.findings.len() > 1 { group.size() } else { String::new() };
    [label(first), size, gist]
}

/// Such as `Checked 6 skills: 1 does not load, 5 passed (2 failures)`.
pub fn check_summary(report: &CheckReport) -> String {
    let (summary, failed) = (&report.summary, failed_skills(report));
    let (passed, old) = passed_and_old(report);
    let others = [
        (summary.warned, "with warnings", WARN),
        (old, only_old(old), Style::new()),
        (passed, "passed", GOOD),
    ];
    let failed = failed.iter().map(|(number, words)| (*number, words.as_str(), BAD));
    let skills = failed.chain(others).filter(|(number, ..)| *number > 0);
    let skills: Vec<_> =
        skills.map(|(number, word, style)| paint(style, format!("{number} {word}"))).collect();
    let checked = paint(BOLD, format!("Checked {}", count(summary.evaluated, "skill")));
    let colon = if skills.is_empty() { "" } else { ": " };
    let findings = findings(summary).map(|findings| format!(" ({findings})"));
    format!("{checked}{colon}{}{}", skills.join(", "), findings.unwrap_or_default())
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

/// The ids that other commands print.
pub fn kinds(kinds: &[RuleHelp]) -> String {
    let sections = kinds.iter().map(|RuleHelp { id, summary, help }| {
        let grading = match grades::is_error(id) {
            true => {
                "It means that a result is missing, so the settings cannot change how it counts."
            }
            false => "A grade under [check.rules] changes how `skillcue test` counts it.",
        };
        format!("{}: {summary}\n\n{help}\n\n{grading}\n", paint(BOLD, id))
    });
    sections.collect::<Vec<_>>().join("\n")
}
