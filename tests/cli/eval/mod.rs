//! `skillcue eval`.

mod arms;
mod fairness;
mod generate;
mod grading;
mod judge;
mod real;
mod reports;
mod suites;
mod verdicts;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, Run};

const WORKER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake_worker");
/// Good work with the skill, and poor work without it.
const HELPED: &str =
    r#"if [ -n "$loaded" ]; then say "Total 40, net of refunds."; else say "Total 70."; fi"#;

/// A repository with the skill `ledger`, whose suite has these cases.
fn ledger(cases: Value) -> Project {
    let project = Project::new();
    project.skill("ledger", "Totals bank statements by payee.");
    write_suite(&project, cases);
    project
}

fn write_suite(project: &Project, cases: Value) {
    let suite = json!({"skill_name": "ledger", "evals": cases});
    project.write("skills/ledger/evals/evals.json", format!("{suite:#}"));
}

fn one_case(assertions: Value) -> Value {
    json!([{"id": 1, "prompt": "total the statement", "assertions": assertions}])
}

/// Three cases that [`HELPED`] passes with the skill, and fails in part without it.
fn three_cases() -> Value {
    let case = |id| json!({"id": id, "prompt": format!("total statement {id}"), "assertions": ["contains 'Total'", "contains '40'", "contains 'refunds'", "does not contain '70'"]});
    json!([case(1), case(2), case(3)])
}

/// `eval` on tests/fake_worker, which does `work`.
fn command(project: &Project, work: &str, args: &[&str]) -> Command {
    let mut command = project.command(&["eval", "--agent-bin", WORKER]);
    command
        .args(args)
        .env("FAKE_WORK", work)
        .env("FAKE_DIR", project.home())
        .env("ANTHROPIC_API_KEY", "sk-dummy-key-1234");
    command
}

fn eval(project: &Project, work: &str, args: &[&str]) -> Run {
    Run::of(&mut command(project, work, args))
}

/// The JSON report of one run of each case in each arm.
fn once(project: &Project, work: &str, args: &[&str]) -> Value {
    eval(project, work, &[&["--trials", "1", "--retries", "0", "-f", "json"], args].concat()).json()
}

/// The prompts that the worker has been started with.
fn started(project: &Project) -> Vec<String> {
    let log = fs::read_to_string(project.home().join("started")).unwrap_or_default();
    log.lines().map(str::to_owned).collect()
}

/// The first run of the first case, in the arm `with` or `baseline`.
fn first_run<'a>(report: &'a Value, arm: &str) -> &'a Value {
    &report["results"][0][arm]["details"][0]
}

/// The score of each assertion in that run.
fn scores(report: &Value, arm: &str) -> Value {
    first_run(report, arm)["grades"]
        .as_array()
        .unwrap()
        .iter()
        .map(|grade| grade["score"].clone())
        .collect()
}

#[track_caller]
fn assert_has(text: &Value, part: &str) {
    let text = text.as_str().map_or_else(|| text.to_string(), str::to_owned);
    assert!(text.contains(part), "no {part:?} in {text}");
}
