//! The GitHub Action: its own steps, the real binary, real git repositories and a mock of the API.

mod baseline;
mod comment;
mod github;
mod inputs;
mod live;
mod outcomes;
mod runner;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, Run};
use runner::Runner;

const SPLITTING: &str = "Split a PDF into separate pages or chapters, or extract a page range.";
const SPLIT_PROMPT: &str = "extract a page range into separate chapters";

fn git(project: &Project, args: &[&str]) -> String {
    let mut git = Command::new("git");
    git.current_dir(project.path("")).env_clear().env("HOME", project.home());
    git.env("PATH", std::env::var_os("PATH").unwrap_or_default());
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    Run::of(git.args(args)).exits(0).stdout.trim().into()
}

fn commit(project: &Project) -> String {
    git(project, &["add", "--all"]);
    git(project, &["commit", "--allow-empty", "--message", "Change"]);
    git(project, &["rev-parse", "HEAD"])
}

fn suite(project: &Project, skill: &str, prompts: &[&str]) {
    let cases: Vec<_> = prompts.iter().map(|prompt| json!({"prompt": prompt})).collect();
    let suite = json!({"skill": skill, "test_cases": cases});
    project.write(&format!("skills/{skill}/evals/triggers.yaml"), format!("{suite:#}"));
}

/// A repository whose `main` has `pdf-split` with these prompts, and `dinner` with no suite.
fn origin(prompts: &[&str]) -> Project {
    let project = Project::new();
    git(&project, &["init", "--initial-branch=main"]);
    project.skill("pdf-split", SPLITTING);
    project.skill("dinner", "Plan weekly meals and write a grocery list.");
    suite(&project, "pdf-split", prompts);
    commit(&project);
    project
}

/// What actions/checkout leaves: one commit, with no history and no branch.
fn checkout(origin: &Project, name: &str) -> Project {
    let clone = Project::new();
    git(&clone, &["init"]);
    git(&clone, &["remote", "add", "origin", &format!("file://{}", origin.path("").display())]);
    git(&clone, &["fetch", "--depth=1", "origin", name]);
    git(&clone, &["checkout", "--detach", "FETCH_HEAD"]);
    clone
}

/// The checkout and the event of a pull request with this change.
fn pull_request(origin: &Project, change: impl FnOnce(&Project)) -> (Project, Value) {
    let base = git(origin, &["rev-parse", "main"]);
    git(origin, &["checkout", "-B", "topic", "main"]);
    change(origin);
    let head = commit(origin);
    git(origin, &["checkout", "-B", "trial-merge", "main"]);
    git(origin, &["merge", "--no-ff", "--message", "Merge", "topic"]);
    git(origin, &["checkout", "main"]);
    let head = json!({"sha": head, "repo": {"full_name": github::REPOSITORY}});
    let event = json!({"pull_request": {"number": 7, "base": {"sha": base}, "head": head}});
    (checkout(origin, "trial-merge"), event)
}

fn runner_for(event: Value) -> Runner {
    let mut runner = Runner::default();
    runner.event = event;
    runner
}

#[test]
fn a_sound_repository_passes_with_a_summary_and_every_format() {
    let project = checkout(&origin(&[SPLIT_PROMPT]), "main");
    let job = Runner::default().job(&project, &[]).exits(0);
    assert_eq!(job.outputs["exit-code"], "0");
    assert_eq!(job.report()["trigger"]["tests_passed"], 1);
    assert!(job.summary.contains("not measured"), "{}", job.summary);
    for (file, mark) in [("html", "<html"), ("xml", "<testsuites"), ("sarif", "\"runs\"")] {
        let text = fs::read_to_string(job.results().join(format!("report.{file}"))).unwrap();
        assert!(text.contains(mark), "{file}");
    }
    assert_eq!(git(&project, &["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_broken_skill_fails_the_job_and_is_annotated_where_it_lies() {
    let project = origin(&[SPLIT_PROMPT]);
    project
        .write("skills/dinner/SKILL.md", "---\nname: dinner\ndescription: Use: meals\n---\nHi\n");
    let job = Runner::default().job(&project, &[]).exits(1);
    assert_eq!(job.outputs["exit-code"], "1");
    assert!(job.summary.contains("skills/dinner/SKILL.md:3"), "{}", job.summary);
    job.annotates(&["::error file=skills/dinner/SKILL.md,line=3,", "frontmatter.yaml"]);
}

#[test]
fn a_run_with_no_report_says_why() {
    Runner::default().job(&Project::new(), &[]).exits(2).annotates(&["::error ", "no skill"]);
}

#[test]
fn a_skill_cannot_give_the_runner_commands() {
    let project = origin(&["bake bread\n::error::forged"]);
    project.write("skills/::error::forged/SKILL.md", "::error::forged\n");
    let job = Runner::default().job(&project, &[]).exits(1);
    assert!(job.run.stdout.contains("::error::forged"), "{}", job.run);
    assert!(job.commands().iter().all(|command| command.contains(" file=")), "{}", job.run);
}

#[test]
fn the_program_is_built_once_even_when_the_tests_fail() {
    let project = origin(&[SPLIT_PROMPT]);
    project.write("skills/dinner/SKILL.md", "no frontmatter");
    // Stands in for minutes of compiling. scripts/prove-install runs the real `cargo install`.
    let cargo = r#"#!/bin/sh
        [ "$1 $2 $3 $5" = "install --locked --path --root" ] && [ -f "$4/Cargo.lock" ] || exit 9
        echo built >>"$HOME/builds" && mkdir -p "$6/bin" && ln -s "$BUILT" "$6/bin/skillcue""#;
    project.script("../home/bin/cargo", cargo);
    let mut runner = Runner::default();
    let path = format!("{}/bin:{}", project.home().display(), std::env::var("PATH").unwrap());
    runner.variables = vec![("PATH", path), ("BUILT", env!("CARGO_BIN_EXE_skillcue").into())];
    for _ in 0..2 {
        runner.job(&project, &[("program", "")]).exits(1).annotates(&["frontmatter.exists"]);
    }
    assert_eq!(project.read("../home/builds"), "built\n");
}
