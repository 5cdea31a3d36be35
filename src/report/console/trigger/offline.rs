//! What words show: who competes for which prompt, and which skills the model cannot see whole.

use super::more;
use crate::report::competition::{self, Fit};
use crate::report::console::{BOLD, DIM, Table, WARN, paint};
use crate::report::figures::{case_label, outcome};
use crate::text::{one_line, shorten};
use crate::trigger::{CaseResult, TriggerReport};

const MAX_PAIRS: usize = 8;
const MAX_PROMPTS_OF_A_PAIR: usize = 3;
const MAX_UNSEEN: usize = 8;
const MAX_OTHERS: usize = 3;
const MAX_STRICT: usize = 8;

pub fn render(report: &TriggerReport, verbose: bool) -> String {
    let limit = |usual| if verbose { usize::MAX } else { usual };
    let mut sections = vec![
        pairs(report, limit(MAX_PAIRS), limit(MAX_PROMPTS_OF_A_PAIR)),
        unseen(report, limit(MAX_UNSEEN)),
        others(
            report,
            Fit::Overlaps,
            "Prompts that should not fire a skill, but share its words",
            limit(MAX_OTHERS),
        ),
        others(
            report,
            Fit::Apart,
            "Prompts that share few words with their skill",
            limit(MAX_OTHERS),
        ),
        if verbose { every_case(report) } else { String::new() },
        strict_hints(&competition::strict_hints(report), limit(MAX_STRICT)),
    ];
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

pub fn pairs(report: &TriggerReport, most_pairs: usize, most_prompts: usize) -> String {
    let pairs = competition::pairs(report);
    let entries = pairs.iter().take(most_pairs).map(|pair| {
        let prompts: String =
            pair.cases.iter().take(most_prompts).map(|result| prompt(result)).collect();
        format!("  {}\n{prompts}", paint(WARN, one_line(&pair.title())))
    });
    let all = pairs.iter().map(|pair| pair.cases.len());
    let shown = all.clone().take(most_pairs).map(|prompts| prompts.min(most_prompts)).sum();
    section("Another skill fits the words better", entries.collect(), all.sum(), shown)
}

pub fn strict_hints(cases: &[&CaseResult], shown: usize) -> String {
    let entries = cases.iter().take(shown).map(|result| entry(result, &outcome(result)));
    let title = "Offline hints that are clear enough to fail strict mode";
    section(title, entries.collect(), cases.len(), shown)
}

fn prompt(result: &CaseResult) -> String {
    let words = Some(competition::words(result).join("; ")).filter(|words| !words.is_empty());
    entry(result, &words.unwrap_or_else(|| competition::describe(result)))
}

fn entry(result: &CaseResult, remark: &str) -> String {
    let place =
        paint(DIM, one_line(&format!("{} at {}:{}", case_label(result), result.file, result.line)));
    format!("    \"{}\" {place}\n      {}\n", shorten(&result.prompt, 100), one_line(remark))
}

fn unseen(report: &TriggerReport, shown: usize) -> String {
    let unseen = competition::unseen(report);
    let mut table = Table::new(&[]);
    for (skill, cause) in unseen.iter().take(shown) {
        table.row([paint(WARN, shorten(skill, 48)), one_line(cause)]);
    }
    section(
        "Descriptions that the model does not see in full",
        table.to_string(),
        unseen.len(),
        shown,
    )
}

fn others(report: &TriggerReport, fit: Fit, title: &str, shown: usize) -> String {
    let cases = competition::cases_that(report, fit);
    let prompts = cases.iter().take(shown).map(|result| prompt(result)).collect();
    section(title, prompts, cases.len(), shown)
}

fn every_case(report: &TriggerReport) -> String {
    let mut table = Table::new(&["skill", "case", "should", "best fit", "prompt", "words"]);
    let predicted: Vec<_> = report.results.iter().filter(|result| result.predicted).collect();
    for result in &predicted {
        table.row([
            shorten(&result.skill, 40),
            shorten(&case_label(result), 48),
            if result.expected_trigger { "fire" } else { "not fire" }.into(),
            shorten(result.winner.as_deref().unwrap_or("–"), 40),
            shorten(&result.prompt, 50),
            paint(DIM, shorten(&competition::words(result).join("; "), 80)),
        ]);
    }
    if predicted.is_empty() { String::new() } else { table.to_string() }
}

/// Nothing for a list with no entries.
fn section(title: &str, entries: String, total: usize, shown: usize) -> String {
    match total {
        0 => String::new(),
        _ => format!("{}\n{entries}{}", paint(BOLD, title), more(total, shown)),
    }
}
