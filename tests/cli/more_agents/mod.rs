//! Gemini CLI, opencode, pi and Copilot CLI as live runtimes, and what all agents do about logins.

mod accounts;
mod codex;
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

/// [`trigger`] with a shell script for the agent, which is tried once.
fn scripted(project: &Project, agent: &str, script: &str) -> Command {
    let version = r#"[ "$1" = --version ] && echo 1.0.0 && exit"#;
    project.script("agent", &format!("#!/bin/sh\n{version}\n{script}\n"));
    let mut command = trigger(project, agent, &project.path("agent"));
    command.args(["--retries", "0"]);
    command
}

fn write_in_home(project: &Project, file: &str, text: impl ToString) {
    project.write(&format!("../home/{file}"), text.to_string());
}

/// One field of each result.
fn column(report: &Value, field: &str) -> Value {
    report["results"].as_array().unwrap().iter().map(|result| result[field].clone()).collect()
}
