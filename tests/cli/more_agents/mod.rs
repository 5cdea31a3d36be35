//! Gemini CLI, opencode and pi as live runtimes.

mod real;
mod recorded;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::Project;

/// Two skills with similar names, and a suite in which each of these prompts must load `tested`.
fn project(tested: &str, prompts: &[&str]) -> Project {
    let project = Project::new();
    project.skill("pdf", "Extracts text from PDF files.").skill("pdf-tools", "Merges PDF files.");
    // Without one in the user's cache, opencode would try to download ripgrep.
    project.script("../home/.cache/opencode/bin/rg", "#!/bin/sh\nexit 1\n");
    let cases = prompts.iter().map(|prompt| json!({"query": prompt, "should_trigger": true}));
    project.write(
        &format!("skills/{tested}/evals/triggers.json"),
        cases.collect::<Value>().to_string(),
    );
    project
}

fn trigger(project: &Project, agent: &str, program: &std::path::Path) -> Command {
    let mut command = project.command(&["trigger", "--runtime", agent, "--yes", "-f", "json"]);
    command.args(["--concurrency", "1", "--agent-bin"]).arg(program);
    command
}

/// One field of each result.
fn column(report: &Value, field: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}
