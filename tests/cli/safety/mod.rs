//! A cloned repository can do no harm, and no paid work is lost.

mod agents;
mod code;
mod edits;
mod fixtures;
mod links;
mod paid;
mod scale;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{FAKE_AGENT, Project, Run};

const KEY: &str = "dummy-key-0123456789";
/// What the user's own files and variables hold.
const CANARY: &str = "CANARY-0123456789";
const SUITE: &str = "skills/pdf/evals/triggers.yaml";

/// A repository whose skill `pdf` should fire on each of `prompts`.
fn clone_with(prompts: &[&str]) -> Project {
    let project = Project::new();
    project.skill("pdf", "Merges PDF files. Use when the user asks to join scans.");
    let cases: Value =
        prompts.iter().map(|prompt| json!({"prompt": prompt, "expected": "trigger"})).collect();
    project.write(SUITE, json!({"test_cases": cases}).to_string());
    project
}

/// Writes a file of the user's, beside the repository.
fn private(project: &Project, name: &str, text: &str) -> PathBuf {
    project
        .write(&format!("../outside/{name}"), text)
        .path("../outside")
        .canonicalize()
        .unwrap()
        .join(name)
}

fn link(project: &Project, at: &str, target: impl AsRef<std::path::Path>) {
    let path = project.path(at);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let _ = fs::remove_file(&path);
    std::os::unix::fs::symlink(target, path).unwrap();
}

/// Makes git track all that is in the repository, as it does after a clone.
fn track(project: &Project) {
    for args in [&["init", "--quiet"][..], &["add", "--force", "."]] {
        let mut git = Command::new("git");
        git.args(args).current_dir(project.path("")).env_clear().env("PATH", env!("PATH"));
        assert!(git.status().unwrap().success());
    }
}

fn trigger_command(project: &Project, args: &[&str]) -> Command {
    let mut command = project.command(&["trigger", "--agent-bin", FAKE_AGENT]);
    command.args(args).env("FAKE_DIR", project.home()).env("ANTHROPIC_API_KEY", KEY);
    command
}

fn trigger(project: &Project, args: &[&str]) -> Run {
    Run::of(&mut trigger_command(project, args))
}

/// An agent that runs `script`, and then goes on as the fake one does.
fn agent_that(project: &Project, script: &str) {
    let text = format!(
        "#!/bin/sh\nif [ \"$1\" != --version ]; then\n{script}\nfi\nexec {FAKE_AGENT} \"$@\"\n"
    );
    project.script("../agent", &text);
}
const OWN_AGENT: [&str; 2] = ["--agent-bin", "../agent"];

/// `command` as the last arguments of another.
fn started_by(words: &[&str], command: &Command) -> Command {
    let mut outer = Command::new(words[0]);
    outer.args(&words[1..]).arg(command.get_program()).args(command.get_args());
    outer.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    outer.current_dir(command.get_current_dir().unwrap());
    outer
}

/// How many trials the fake agent has been started for.
fn started(project: &Project) -> usize {
    fs::read_to_string(project.home().join("started")).unwrap_or_default().lines().count()
}

#[track_caller]
fn without_canary(run: Run) -> Run {
    assert!(!run.stdout.contains("CANARY") && !run.stderr.contains("CANARY"), "{run}");
    run
}
