//! Paid work is never lost or repeated.

use std::process::Stdio;

use super::*;
use crate::support::{ScriptedModel, agent_bin};

fn trials_run(command: &mut Command) -> u64 {
    Run::of(command).exits(0).json()["usage"]["trials_run"].as_u64().unwrap()
}

fn entries(project: &Project) -> Vec<std::path::PathBuf> {
    files_under(&project.path(".skillcue/trials"))
}

#[test]
fn only_what_could_change_the_outcome_is_paid_for_again() {
    let project = roster(json!([positive("load:pdf"), negative("quiet")]));
    let paid = |args: &[&str]| trials_run(&mut fake_command(&project, args));
    assert_eq!((paid(&[]), paid(&[]), paid(&["--trials", "2"])), (2, 0, 2));
    assert_eq!(project.read(".skillcue/.gitignore"), "*\n");

    project.write("skills/pdf/SKILL.md", project.read("skills/pdf/SKILL.md") + "A new step.\n");
    project.write("files/a.txt", "a");
    assert_eq!(paid(&["--timeout", "99", "-j", "1"]), 0);
    for flags in [
        &["--no-cache"][..],
        &["--no-stub"],
        &["--model", "opus"],
        &["--effort", "low"],
        &["--max-turns", "4"],
        &["--allowed-tools", "Bash"],
        &["--base-url", "http://127.0.0.1:9"],
        &["--fixture", "files"],
        &["--no-builtins"],
    ] {
        assert_eq!(paid(flags), 2, "{flags:?}");
    }
    assert_eq!(trials_run(fake_command(&project, &[]).env("FAKE_VERSION", "1.0.1")), 2);
    assert_eq!(trials_run(fake_command(&project, &[]).env("MAX_THINKING_TOKENS", "0")), 2);
    assert_eq!(trials_run(fake_command(&project, &[]).env("ANTHROPIC_API_KEY", "another-key")), 0);
    project.skill("pdf-tools", "A rival's new description.");
    assert_eq!(paid(&[]), 2);
}

#[test]
fn a_dry_run_counts_and_writes_nothing() {
    let project = roster(json!([positive("load:pdf"), negative("quiet")]));
    fake(&project, &["--dry-run", "-f", "console"])
        .exits(0)
        .says("2 new trials, 0 already stored, about $0.")
        .says("who pays: the API key");
    assert!(!project.path(".skillcue").exists());
    fake(&project, &[]).exits(0);
    let plan = &fake(&project, &["--dry-run", "--trials", "3"]).exits(0).json()["plans"][0];
    assert_eq!(
        (&plan["trials_new"], &plan["trials_cached"], started(&project)),
        (&json!(4), &json!(2), 2)
    );
}

#[test]
fn a_trial_that_was_cut_says_nothing_of_another_skill() {
    let prompt = "load:pdf load:pdf-tools";
    let project = roster(json!([positive(prompt)]));
    suite(&project, "pdf-tools", json!([positive(prompt)]));
    assert_eq!(trials_run(&mut fake_command(&project, &["--skill", "pdf"])), 1);
    assert_eq!(trials_run(&mut fake_command(&project, &["--skill", "pdf-tools"])), 1);
    // Together, the two cases share one trial.
    assert_eq!(trials_run(&mut fake_command(&project, &["--no-cache"])), 1);
}

#[test]
fn later_runs_prefer_what_was_measured_afresh() {
    let project = roster(json!([positive("first:load:pdf")]));
    fake(&project, &[]).exits(0);
    fake(&project, &["--no-cache"]).exits(1);
    fake(&project, &[]).exits(1);
    assert_eq!(started(&project), 2);
}

#[test]
fn errors_and_corrupt_entries_are_not_reused() {
    let project = roster(json!([negative("first:crash")]));
    fake(&project, &["--retries", "0"]).exits(3);
    fake(&project, &[]).exits(0);
    let entry = &entries(&project)[0];
    fs::write(entry, &fs::read(entry).unwrap()[..40]).unwrap();
    fake(&project, &[]).exits(0).says("dropped the corrupt stored trial");
    assert_eq!((started(&project), entries(&project).len()), (3, 1));
}

#[test]
fn a_killed_run_is_resumed_and_its_folders_are_swept() {
    let project = roster(json!([positive("load:pdf"), negative("quiet"), negative("first:hang")]));
    let mut child = fake_command(&project, &["-j", "1"])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until("the agent hangs", || !fake_log(&project, "hanging").is_empty());
    child.kill().unwrap();
    child.wait().unwrap();
    let usage = &fake(&project, &[]).exits(0).json()["usage"];
    assert_eq!((&usage["trials_cached"], &usage["trials_run"]), (&json!(2), &json!(1)));
    assert_eq!(fs::read_dir(project.tmp()).unwrap().count(), 0);
}

#[test]
fn prune_removes_only_old_trials() {
    let project = roster(json!([positive("load:pdf")]));
    fake(&project, &[]).exits(0);
    project.run(&["prune"]).exits(0).says("removed 0 trials");
    project.run(&["prune", "--older-than", "0"]).exits(0).says("removed 1 trial ");
    assert_eq!(files_under(&project.path(".skillcue")), [project.path(".skillcue/.gitignore")]);
}

/// Users' stores must open in every later release. Neither the key nor the entry may change.
#[test]
fn a_version_1_store_is_reused() {
    let project = roster(json!([positive("stored, and never sent")]));
    let key = "cedaaf6f21325d02ba379fd175187f93d8bff9c2";
    let entry = json!({"version": 1, "key": key, "trial": {
        "trace": {"loads": ["pdf"], "calls": [], "output": "", "hooks": [], "model": "claude-sonnet-5-5",
                  "tokens": {"input_tokens": 1, "output_tokens": 1, "cost_usd": null}, "events": 2},
        "ending": "cut", "exit_code": null, "files": []}});
    project.write(
        &format!(".skillcue/trials/{key}/0-00000000000001-00000001.json"),
        entry.to_string(),
    );
    let run = fake(&project, &[]);
    assert_eq!(run.json()["usage"]["trials_cached"], 1, "{:?}", entries(&project));
    run.exits(0);
}

/// Makes the summary in each entry say that nothing loaded, as a faulty reader would have left it.
fn spoil_summaries(project: &Project) {
    for file in entries(project) {
        let mut entry: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        entry["trial"]["trace"]["loads"] = json!([]);
        entry["trial"]["ending"] = "complete".into();
        fs::write(file, entry.to_string()).unwrap();
    }
}

#[test]
fn a_stored_trial_is_read_from_its_trace_and_from_its_summary_once_that_is_cut() {
    let project = roster(json!([positive("load:pdf")]));
    let report = fake(&project, &[]).exits(0).json();
    let trace = project.path(report["results"][0]["trace_path"].as_str().unwrap());
    spoil_summaries(&project);
    fake(&project, &["--max-runs", "0"]).exits(0);

    fs::write(trace, "{\"type\":\"system\"}\n").unwrap();
    fake(&project, &["--max-runs", "0"]).exits(1);
    assert_eq!(started(&project), 1);
}

#[test]
fn a_stored_trial_whose_trace_shows_a_failure_is_measured_again() {
    let project = roster(json!([negative("quiet")]));
    let report = fake(&project, &[]).exits(0).json();
    let trace = report["results"][0]["trace_path"].as_str().unwrap();
    project
        .write(trace, project.read(trace).replace(r#""success""#, r#""error_during_execution""#));
    assert_eq!(trials_run(&mut fake_command(&project, &[])), 1);
}

#[test]
fn a_load_that_only_codexs_session_file_shows_is_read_again_from_the_store() {
    let project = roster(json!([positive("please use $pdf")]));
    let model = ScriptedModel::start(json!([]));
    let run = || {
        let mut command = project.command(&["trigger", "-r", "codex", "-f", "json"]);
        command.arg("--agent-bin").arg(agent_bin("codex")).args(["--base-url", &model.url()]);
        Run::of(command.env("CODEX_API_KEY", KEY)).exits(0).json()
    };
    let first = run();
    spoil_summaries(&project);
    let second = run();
    assert_eq!((&second["usage"]["trials_cached"], model.requests().len()), (&json!(1), 1));
    assert!(first["runtimes"][0]["model"].is_string() && first["runtimes"] == second["runtimes"]);
}

#[test]
fn a_login_that_picks_another_model_is_paid_for_again() {
    let trace = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/traces/pi/fired.jsonl");
    let project = roster(json!([positive("read report.pdf")]));
    project.script("agent", &format!("#!/bin/sh\ncat '{trace}'\n"));
    let args = ["trigger", "-r", "pi", "--agent-bin", "./agent", "-f", "json"];
    let paid = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "OPENAI_API_KEY"]
        .map(|name| trials_run(project.command(&args).env(name, KEY)));
    assert_eq!(paid, [1, 1, 0]);
}
