//! A run's results as the folders that skill-creator's viewer and aggregator read.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::outputs::kept_content;
use super::report::{
    Arm, AssertionOutcome, CaseOutcome, EvalReport, Grade, RunOutcome, SkillOutcome, Status,
    WholeRun,
};
use super::results::iteration_number;
use crate::error::Result;
use crate::files::write_atomic;
use crate::stats::{Lift, mean};
use crate::suite::confine;
use crate::text::shorten;

const ANSWER_FILE: &str = "answer.md";
/// The viewer hides files of these names.
const RESERVED: [&str; 4] = [ANSWER_FILE, "metrics.json", "transcript.md", "user_notes.md"];

/// Adds an iteration to `dir`, or to a folder in it for each of several skills. Returns them.
pub fn write_workspace(report: &EvalReport, dir: &Path) -> Result<Vec<PathBuf>> {
    let write = |skill: &SkillOutcome| {
        let parts = [Some(&skill.name), Some(&skill.runtime), skill.model.as_ref()];
        let name = parts.into_iter().flatten().map(|part| slug(part)).collect::<Vec<_>>().join("-");
        let home = if report.skills.len() == 1 { dir.to_owned() } else { dir.join(name) };
        let number = |entry: fs::DirEntry| iteration_number(entry.file_name().to_str()?);
        let last = fs::read_dir(&home).into_iter().flatten().flatten().filter_map(number).max();
        let folder = home.join(format!("iteration-{}", u64::from(last.unwrap_or(0)) + 1));
        write_iteration(report, skill, &folder).map(|()| folder)
    };
    report.skills.iter().map(write).collect()
}

fn write_iteration(report: &EvalReport, skill: &SkillOutcome, folder: &Path) -> Result<()> {
    // The aggregator takes the arm whose name sorts first for the treatment.
    let names = match report.against.as_deref() {
        None | Some("none") => ["with_skill", "without_skill"],
        Some(_) => ["new_skill", "old_skill"],
    };
    let cases: Vec<_> = report.results_of(skill).collect();
    let own_ids: Option<Vec<usize>> = cases.iter().map(|case| case.id.parse().ok()).collect();
    let ids = own_ids.unwrap_or_else(|| (1..=cases.len()).collect());
    let (mut runs, mut notes) = (Vec::new(), Vec::new());
    for (case, &id) in cases.iter().zip(&ids) {
        // The viewer has it for a heading, where a number would say nothing.
        let unnamed = if case.id.parse::<usize>().is_ok() { &case.prompt } else { &case.id };
        let name = shorten(case.name.as_ref().unwrap_or(unnamed), 60);
        let case_folder = folder.join(format!("eval-{id}-{}", slug(&name)));
        let texts: Vec<_> = case.assertions.iter().map(|it| &it.text).collect();
        let metadata =
            json!({"eval_id": id, "eval_name": name, "prompt": case.prompt, "assertions": texts});
        write_json(&case_folder.join("eval_metadata.json"), &metadata)?;
        for (arm, arm_name) in case.arms().zip(names) {
            // The viewer looks for it only one level above a run.
            write_json(&case_folder.join(arm_name).join("eval_metadata.json"), &metadata)?;
            for (run, number) in arm.details.iter().zip(1..) {
                let run_folder = case_folder.join(arm_name).join(format!("run-{number}"));
                write_outputs(run, &run_folder)?;
                if run.status == Status::Scored {
                    let (result, expectations) = write_grades(case, run, &run_folder)?;
                    runs.push(json!({
                        "eval_id": id, "eval_name": name, "configuration": arm_name,
                        "run_number": number, "result": result, "expectations": expectations,
                    }));
                } else {
                    let why = run.error.as_deref().unwrap_or("the agent stopped to ask");
                    notes.push(format!("Run {number} of {name} in {arm_name} has no score: {why}"));
                }
            }
        }
    }
    if let Some(Lift { value, low, high }) = skill.lift {
        notes.push(format!(
            "The lift is {value:+.2}, with a 95% interval from {low:+.2} to {high:+.2} for the noise \
             between runs of these cases."
        ));
    }
    let metadata = json!({
        "skill_name": skill.name, "timestamp": report.timestamp,
        "evals_run": ids, "runs_per_configuration": skill.runs,
    });
    let benchmark = json!({
        "metadata": metadata, "runs": runs, "run_summary": summary(&cases, names), "notes": notes,
    });
    write_json(&folder.join("benchmark.json"), &benchmark)
}

/// The viewer shows only the top of `outputs/`, and a `</script>` in a file breaks its page. A file
/// that had to be changed for that is under `files/` too, as it was.
fn write_outputs(run: &RunOutcome, folder: &Path) -> Result<()> {
    let WholeRun { answer, files } = &run.whole;
    let answer = run.error.as_ref().filter(|_| answer.is_empty()).unwrap_or(answer);
    write_atomic(&folder.join("outputs").join(ANSWER_FILE), inert(answer).as_bytes())?;
    let kept = run.trace.as_ref().map(|trace| kept_content(trace.as_ref())).unwrap_or_default();
    let mut taken: HashSet<_> = RESERVED.map(String::from).into();
    for (path, range) in files {
        let (Some(bytes), Some(path)) = (kept.get(range.clone()), confine(path)) else { continue };
        let mut name = path.replace('/', "__");
        name = name[name.ceil_char_boundary(name.len().saturating_sub(200))..].into();
        while !taken.insert(name.clone()) {
            name.insert(0, '_');
        }
        let shown =
            str::from_utf8(bytes).map_or_else(|_| bytes.to_vec(), |text| inert(text).into());
        write_atomic(&folder.join("outputs").join(&name), &shown)?;
        if shown != bytes {
            write_atomic(&folder.join("files").join(path), bytes)?;
        }
    }
    Ok(())
}

/// Returns the run's `result` and `expectations` for benchmark.json.
fn write_grades(
    case: &CaseOutcome,
    run: &RunOutcome,
    folder: &Path,
) -> Result<(Value, Vec<Value>)> {
    let counted =
        || case.assertions.iter().zip(&run.grades).filter(|(assertion, _)| assertion.counts());
    let expectation = |(assertion, grade): (&AssertionOutcome, &Grade)| {
        let reason = grade.reason.as_ref().map(|reason| format!(" ({reason})"));
        let evidence = grade.evidence.clone() + &reason.unwrap_or_default();
        json!({"text": assertion.text, "passed": grade.passed(), "evidence": evidence})
    };
    let expectations: Vec<_> = counted().map(expectation).collect();
    let (passed, total) =
        (counted().filter(|(_, grade)| grade.passed()).count(), expectations.len());
    let mut result =
        json!({"passed": passed, "failed": total - passed, "total": total, "pass_rate": run.score});
    let metrics = json!({"total_tool_calls": run.tool_calls});
    write_json(
        &folder.join("grading.json"),
        &json!({"expectations": expectations, "summary": result, "execution_metrics": metrics}),
    )?;
    let (tokens, seconds) = (run.cost.tokens as u64, run.cost.seconds);
    let timing = json!({"total_tokens": tokens, "duration_ms": (seconds * 1000.0).round() as u64, "total_duration_seconds": seconds});
    write_json(&folder.join("timing.json"), &timing)?;
    for (key, value) in [
        ("time_seconds", json!(seconds)),
        ("tokens", json!(tokens)),
        ("tool_calls", json!(run.tool_calls)),
        ("errors", json!(0)),
    ] {
        result[key] = value;
    }
    Ok((result, expectations))
}

fn summary(cases: &[&CaseOutcome], names: [&str; 2]) -> Value {
    type Measure = fn(&RunOutcome) -> f64;
    let measures: [(&str, Measure, usize); 3] = [
        ("pass_rate", |run| run.score.unwrap_or(0.0), 2),
        ("time_seconds", |run| run.cost.seconds, 1),
        ("tokens", |run| run.cost.tokens, 0),
    ];
    let (mut summary, mut delta) = (json!({}), json!({}));
    for (key, measure, places) in measures {
        let mut means = Vec::new();
        for (at, name) in names.into_iter().enumerate() {
            let arms =
                cases.iter().filter(|case| case.is_scored()).filter_map(|case| case.arms().nth(at));
            let values: Vec<_> = arms.flat_map(Arm::scored).map(measure).collect();
            let Some(centre) = mean(&values) else { continue };
            let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
            let [min, max] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick));
            summary[name][key] = json!({"mean": centre, "stddev": (squares / (values.len().max(2) - 1) as f64).sqrt(), "min": min, "max": max});
            means.push(centre);
        }
        if let [with, baseline] = means[..] {
            delta[key] = format!("{:+.places$}", with - baseline).into();
        }
    }
    summary["delta"] = delta;
    summary
}

/// The viewer decodes JSON and puts it in its page again, so no JSON escape would do.
fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        safe.push(c);
        if c == '<'
            && text.get(at + 1..at + 8).is_some_and(|next| next.eq_ignore_ascii_case("/script"))
        {
            safe.push(' ');
        }
    }
    safe
}

fn write_json(file: &Path, value: &Value) -> Result<()> {
    write_atomic(file, inert(&format!("{value:#}\n")).as_bytes())
}

fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(40).collect()
}
