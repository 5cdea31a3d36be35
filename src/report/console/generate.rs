//! What `generate` wrote.

use super::{BOLD, DIM, GOOD, Table, WARN, paint};
use crate::author::WriterUsage;
use crate::author::generate::{GateNeeds, GenerateReport};
use crate::report::money;
use crate::report::next_steps::step;
use crate::suite::PromptType;
use crate::text::{count, one_line, shorten};

const PROMPT_WIDTH: usize = 72;
const REJECTS_SHOWN: usize = 10;

pub fn generate(report: &GenerateReport) -> String {
    let file = one_line(&report.file);
    if report.cases.is_empty() {
        return format!("{file} has every case that a scaffold would add.\n");
    }
    let mut table = Table::new(&[]);
    for case in &report.cases {
        let route =
            case.route_to.as_ref().map(|rival| paint(DIM, format!("→ {}", one_line(rival))));
        table.row(
            [paint(BOLD, &case.id), shorten(&case.prompt, PROMPT_WIDTH)].into_iter().chain(route),
        );
    }
    let written = written(report);
    let next = match &report.writer {
        Some(usage) => read_them(usage),
        None => scaffold_advice(report),
    };
    let others = match &report.other_suites[..] {
        [] => String::new(),
        files => format!("The cases in {} stay, and still run.\n", shorten(&files.join(", "), 200)),
    };
    let gate = gate_advice(report, "");
    format!("{table}\n{}{written}\n{others}{}{next}\n{gate}", rejected(report), missing(report))
}

/// A line for each skill: the cases themselves are in the files.
pub fn generate_several(reports: &[GenerateReport], writer: Option<&WriterUsage>) -> String {
    let lines = reports.iter().map(|report| match report.cases.is_empty() {
        true => generate(report),
        false => format!("{}\n{}", written(report), missing(report)),
    });
    let next = writer.map_or(
        "Now add prompts that do not name the skills, with `skillcue add`.".into(),
        read_them,
    );
    let neediest = reports.iter().max_by_key(|it| it.gate_needs.map(|needs| needs.count_to_append));
    let gate = neediest.map(|it| gate_advice(it, &format!(" for {}", one_line(&it.skill))));
    let gate = gate.unwrap_or_default();
    format!("{}\n{next}\n{gate}", lines.collect::<String>())
}

fn written(report: &GenerateReport) -> String {
    let (verb, file) = (if report.appended { "Added" } else { "Wrote" }, one_line(&report.file));
    paint(GOOD, format!("{verb} {} to {file}", count(report.cases.len(), "case")))
}

fn read_them(usage: &WriterUsage) -> String {
    let usage = writer_usage(usage);
    format!("{usage}\nThe cases are model-written: read them, then run `skillcue trigger`.")
}

fn gate_advice(report: &GenerateReport, for_skill: &str) -> String {
    let Some(GateNeeds { min_prompts, count_to_append, .. }) = report.gate_needs else {
        return String::new();
    };
    let rest = count_to_append.to_string();
    let words = vec!["generate", &report.skill_dir, "--append", "--count", &rest];
    let command = one_line(&step(words, "").command);
    format!(
        "To fail CI on a rate, as --min-recall does, a skill needs {min_prompts} prompts that should fire and {min_prompts} that should not.\n\
         To pay a model to write the rest{for_skill}, run `{command}`.\n"
    )
}

fn scaffold_advice(report: &GenerateReport) -> String {
    let has_borrowed = report.cases.iter().any(|case| case.prompt_type == PromptType::Negative);
    let lack = if has_borrowed { "" } else { "No other skill had a prompt to borrow.\n" };
    format!("{lack}Now add prompts that do not name the skill, with `skillcue add`.")
}

fn rejected(report: &GenerateReport) -> String {
    if report.rejected.is_empty() {
        return String::new();
    }
    let mut table = Table::new(&[]);
    for rejected in report.rejected.iter().take(REJECTS_SHOWN) {
        table.row([shorten(&rejected.prompt, 48), paint(DIM, one_line(&rejected.reason))]);
    }
    let rest = match report.rejected.len().saturating_sub(REJECTS_SHOWN) {
        0 => String::new(),
        rest => format!("  and {rest} more; `--format json` lists all\n"),
    };
    format!("Rejected {}\n{table}{rest}\n", count(report.rejected.len(), "prompt"))
}

fn missing(report: &GenerateReport) -> String {
    let missing = report.missing;
    if missing == 0 {
        return String::new();
    }
    let why = report.error.as_deref().unwrap_or("the writer gave too few usable ones");
    let short = paint(WARN, format!("{missing} fewer than asked for: {}", one_line(why)));
    format!("{short}\n  help: run it again with `--append --count {missing}`\n")
}

pub fn writer_usage(usage: &WriterUsage) -> String {
    let WriterUsage { model, requests, reused, tokens } = usage;
    let reused = match reused {
        0 => String::new(),
        reused => format!(", {reused} reused"),
    };
    let requests = count(*requests, "request");
    format!("Writer {}: {requests}{reused}, {}", one_line(model), money::spent(*tokens, false))
}
