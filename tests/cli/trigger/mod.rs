//! `trigger` and `report`. No test here says anything of what a real model would choose.

mod agents;
mod baseline;
mod cached;
mod daily;
mod faults;
mod installing;
mod library;
mod misses;
mod money;
mod offline;
mod preflight;
mod rates;
mod recordings;
mod shards;
mod store;
mod verdicts;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{FAKE_AGENT, Project, Run, wait_until};

const KEY: &str = "dummy-key-0123456789";

/// A roster of `pdf` and `pdf-tools`, with these cases for `pdf`.
fn roster(cases: Value) -> Project {
    let project = Project::new();
    project.skill("pdf", "Extract text and tables from PDF files.");
    project.skill("pdf-tools", "Merge, split and rotate PDF files.");
    suite(&project, "pdf", cases);
    project
}

fn suite(project: &Project, skill: &str, cases: Value) {
    let suite = json!({"skill": skill, "test_cases": cases});
    project.write(&format!("skills/{skill}/evals/triggers.yaml"), format!("{suite:#}"));
}

fn positive(prompt: &str) -> Value {
    json!({"prompt": prompt, "type": "implicit", "expected": "trigger"})
}

fn negative(prompt: &str) -> Value {
    json!({"prompt": prompt, "type": "negative", "expected": "no_trigger"})
}

/// `case` with more fields.
fn with(mut case: Value, fields: Value) -> Value {
    case.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    case
}

/// `trigger` on the fake agent, with a JSON report unless `args` choose a format.
fn fake_command(project: &Project, args: &[&str]) -> Command {
    let mut command = project.command(&["trigger", "--agent-bin", FAKE_AGENT]);
    if !args.contains(&"-f") {
        command.args(["-f", "json"]);
    }
    command.args(args).env("FAKE_DIR", project.home()).env("ANTHROPIC_API_KEY", KEY);
    command
}

fn fake(project: &Project, args: &[&str]) -> Run {
    Run::of(&mut fake_command(project, args))
}

/// The lines of one of the fake agent's logs.
fn fake_log(project: &Project, name: &str) -> Vec<String> {
    let log = fs::read_to_string(project.home().join(name)).unwrap_or_default();
    log.lines().map(str::to_owned).collect()
}

fn started(project: &Project) -> usize {
    fake_log(project, "started").len()
}

/// One field of every result.
fn column(report: &Value, field: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}

/// Every file under `folder`.
fn files_under(folder: &std::path::Path) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}
