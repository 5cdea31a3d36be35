//! The example skills, served by their own programs.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Project, Run};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/flows");

fn flow(project: &Project, args: &[&str]) -> Run {
    let built = Path::new(env!("CARGO_BIN_EXE_skillcue")).with_file_name("examples");
    assert!(
        built.join("doctor").exists() && built.join("interview").exists(),
        "the examples are not built: run `cargo test` without `--test`, or add `cargo build --examples`"
    );
    Run::of(project.command(&["flow", "-f", "json"]).args(args).env("EXAMPLES_DIR", built))
}

#[test]
fn their_cases_pass_and_cover_everything() {
    let report = flow(&Project::new(), &[EXAMPLES, "--strict"]).exits(0).json();
    assert_eq!(report["summary"]["passed"], 8);
    for coverage in [&report["coverage"][0], &report["coverage"][1]] {
        assert_eq!([&coverage["missed_steps"], &coverage["missed_transitions"]], [&json!([]); 2]);
    }
}

#[test]
fn a_served_skill_tells_what_was_missed() {
    let report = flow(&Project::new(), &[EXAMPLES, "--case", "healthy"]).exits(0).json();
    let missed = json!(["choose", "doctor/offer", "doctor/treat"]);
    assert_eq!(report["coverage"][0]["missed_steps"], missed);
}

/// A project whose skill is the interview, with a case of this model.
fn interviewing(project: &Project, model: &str) -> Run {
    let case =
        format!("cases:\n- name: new\n  expect: {{validation_failures: 0}}\n  model:\n{model}");
    project.skill("interview", "A copy.").write("skills/interview/tests/flows.yaml", case);
    let script = fs::canonicalize(format!("{EXAMPLES}/interview/scripts/run")).unwrap();
    flow(project, &["--run", &shlex::try_quote(script.to_str().unwrap()).unwrap()])
}

#[test]
fn a_case_can_be_written_by_pasting_each_suggestion() {
    let (project, mut model) = (Project::new(), String::new());
    for step in ["greet", "ask-role", "ask-hobby", "report"] {
        let report = interviewing(&project, &model).exits(1).json();
        let unanswered = &report["results"][0]["unanswered"];
        assert_eq!(unanswered["step"], step);
        model += &format!("    {}\n", unanswered["suggestion"].as_str().unwrap());
    }
    interviewing(&project, &model).exits(0);
}

#[test]
fn a_history_too_long_for_an_argument_goes_through_standard_input() {
    let model = format!(
        "    greet: {{reply: {{name: {}}}}}
    ask-role: {{reply: {{role: other}}}}
    ask-hobby: {{reply: {{hobby: chess, more: false}}}}
    report: {{reply: {{summary: long}}}}",
        "x".repeat(200_000)
    );
    let report = interviewing(&Project::new(), &model).exits(0).json();
    assert_eq!(report["results"][0]["output"], json!({"summary": "long"}));
}
