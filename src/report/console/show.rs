//! Transcripts for a person to read: `show`, and the live part of `which`.

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, paint};
use crate::recap::{CaseRecap, Step, TrialRecap};
use crate::report::show::{ShowReport, command};
use crate::text::{count, one_line, printable, shorten};

const LABEL_WIDTH: usize = 7;
const LINE_WIDTH: usize = 90;

pub fn render(report: &ShowReport, verbose: bool) -> String {
    match &report.listed_from {
        Some((known, way)) => list(&report.cases, *known, way),
        None => report.cases.iter().map(|one| case(one, verbose)).collect::<Vec<_>>().join("\n"),
    }
}

fn verdict(case: &CaseRecap) -> String {
    paint(if case.passed { GOOD } else { BAD }, one_line(&case.verdict))
}

fn runtime(case: &CaseRecap) -> String {
    let model = case.model.as_ref().map(|model| format!(", {model}")).unwrap_or_default();
    one_line(&format!("{}{model}", case.runtime))
}

fn list(cases: &[CaseRecap], known: usize, way: &[String]) -> String {
    let is_mixed = cases.iter().any(|case| runtime(case) != runtime(&cases[0]));
    let mut table = Table::new(&[]);
    for case in cases {
        let (name, prompt) = (one_line(&case.name().full()), shorten(&case.prompt, 40));
        let cells =
            [verdict(case), one_line(&case.command), paint(BOLD, name), format!("\"{prompt}\"")];
        let outcome = paint(DIM, shorten(&case.outcome, LINE_WIDTH));
        table.row(cells.into_iter().chain(is_mixed.then(|| runtime(case))).chain([outcome]));
    }
    let total = failures(cases, known);
    let Some(first) = cases.iter().find(|case| !case.passed) else {
        return format!("{table}{total}\n");
    };
    let next = paint(NOTE, one_line(&command(first.name(), way)));
    format!("{table}\n{total}\n{next}  {}\n", paint(DIM, "# what the agent did and said"))
}

fn failures(cases: &[CaseRecap], known: usize) -> String {
    let known = count(known, "case");
    match cases.iter().filter(|case| !case.passed).count() {
        0 => format!("Nothing failed last time, of {known}."),
        failed => format!("{failed} of {known} did not pass last time"),
    }
}

pub fn summary(report: &ShowReport) -> String {
    let known = report.listed_from.as_ref().map_or(report.cases.len(), |(known, _)| *known);
    failures(&report.cases, known)
}

fn case(case: &CaseRecap, verbose: bool) -> String {
    let name = paint(BOLD, one_line(&case.name().full()));
    let place = format!("{}:{}, {}", case.file, case.line, case.timestamp);
    let mut text = format!(
        "{} {name}, from `{}` on {}  {}\n\n",
        verdict(case),
        one_line(&case.command),
        runtime(case),
        paint(DIM, one_line(&place))
    );
    text += &entry(DIM, "prompt", &case.prompt);
    let shows_verdict = |trial: &TrialRecap| trial.passed == Some(case.passed);
    text += &trials(&case.trials, case.trials.iter().position(shows_verdict).unwrap_or(0), verbose);
    text += "\n";
    text += &entry(BOLD, "result", &case.outcome);
    text.extend(case.cause.iter().map(|cause| entry(BOLD, "cause", cause)));
    text.extend(case.help.iter().map(|help| entry(NOTE, "help", help)));
    text.extend(case.rerun.iter().map(|command| entry(NOTE, "then", command)));
    text
}

/// In full: the trial at `telling`, and the first of each other label. The rest get a line each.
pub fn trials(trials: &[TrialRecap], telling: usize, verbose: bool) -> String {
    let mut labels = Vec::from_iter(trials.get(telling).map(|trial| &trial.label));
    let (mut text, mut others) = (String::new(), Table::new(&[]));
    for (at, trial) in trials.iter().enumerate() {
        let label = trial.label.as_ref().map(|label| format!(", {label}")).unwrap_or_default();
        let title = one_line(&format!("trial {} of {}{label}", at + 1, trials.len()));
        // An outcome run has its score in its label, and is not expected to pass without the skill.
        let mark = match trial.passed.filter(|_| trial.label.is_none()) {
            Some(true) => paint(GOOD, "as expected"),
            Some(false) => paint(BAD, "not as expected"),
            None => String::new(),
        };
        if !verbose && at != telling && labels.contains(&&trial.label) {
            others.row([paint(DIM, title), gist(trial), mark]);
            continue;
        }
        labels.push(&trial.label);
        if trials.len() > 1 {
            text += &format!("\n  {}\n", format!("{}  {mark}", paint(DIM, title)).trim_end());
        }
        text += &transcript(trial, verbose);
    }
    match others.to_string() {
        others if others.is_empty() => text,
        others => format!("{text}\n{others}"),
    }
}

fn gist(trial: &TrialRecap) -> String {
    let loads: Vec<_> = trial.loads().collect();
    let last_words = trial.steps.iter().rev().find_map(|step| match step {
        Step::Message { text } => Some(format!(", and said \"{}\"", shorten(text, 50))),
        _ => None,
    });
    match &trial.error {
        Some(error) => shorten(error, LINE_WIDTH),
        None if loads.is_empty() => format!("loaded no skill{}", last_words.unwrap_or_default()),
        None => shorten(&format!("loaded {}", loads.join(", ")), LINE_WIDTH),
    }
}

fn transcript(trial: &TrialRecap, verbose: bool) -> String {
    let mut text: String = trial.steps.iter().map(|one| step(one, verbose)).collect();
    match &trial.error {
        Some(error) => text += &entry(BAD, "error", error),
        None if trial.stopped => text += &entry(DIM, "end", "skillcue stopped the agent here"),
        None => {}
    }
    let trace = trial.trace.iter().filter(|_| verbose || trial.error.is_some());
    text.extend(trace.map(|trace| entry(DIM, "trace", trace)));
    text
}

fn step(step: &Step, verbose: bool) -> String {
    match step {
        Step::Message { text } => entry(NOTE, "agent", text),
        Step::Load { skill } => entry(GOOD, "loaded", skill),
        Step::Hook { label, blocked } => {
            entry(DIM, "hook", &format!("{label}{}", if *blocked { " (blocked)" } else { "" }))
        }
        Step::Call { tool, input, result, failed, denied } => {
            let call = entry(DIM, "tool", &format!("{tool}: {input}"));
            let result = if verbose { result.clone() } else { shorten(result, LINE_WIDTH) };
            call + &match (denied, failed) {
                (true, _) => entry(WARN, "", "→ not approved, so it did not run"),
                (_, true) => entry(WARN, "", &format!("→ failed: {result}")),
                _ if result.is_empty() => String::new(),
                _ => entry(DIM, "", &format!("→ {result}")),
            }
        }
    }
}

/// Every line of `text` is indented, so that none can pass for one of ours.
fn entry(style: anstyle::Style, label: &str, text: &str) -> String {
    let indent = format!("\n{}", " ".repeat(LABEL_WIDTH + 3));
    let text = printable(text.trim_end()).replace('\n', &indent);
    format!("  {} {text}\n", paint(style, format!("{label:LABEL_WIDTH$}")))
}
