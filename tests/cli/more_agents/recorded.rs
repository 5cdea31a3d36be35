//! Scripts that stand in for the agents, to replay traces and to see how they are started.

use std::fs;

use serde_json::json;

use super::{column, project, scripted};
use crate::support::{Project, Run};

const TRACES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/traces");

fn run_script(project: &Project, agent: &str, script: &str) -> Run {
    Run::of(&mut scripted(project, agent, script))
}

#[test]
fn recorded_traces_get_their_verdicts() {
    for (agent, failing_code) in [("gemini", 145), ("opencode", 1), ("pi", 0), ("copilot", 1)] {
        for (trace, skill, code, verdict, exit) in [
            ("fired", "pdf", 0, "pass", 0),
            ("similar-name", "pdf", 0, "fail", 1),
            ("similar-name", "pdf-tools", 0, "pass", 0),
            ("auth-error", "pdf", failing_code, "error", 3),
        ] {
            let script = format!("cat '{TRACES}/{agent}/{trace}.jsonl'; exit {code}");
            let report = run_script(&project(skill, &["go"]), agent, &script).exits(exit).json();
            assert_eq!(column(&report, "verdict"), json!([verdict]), "{agent} {trace} {skill}");
        }
    }
}

#[test]
fn copilot_loads_by_viewing_and_not_by_a_mention_or_a_failed_call() {
    for (trace, exit) in [("read-skill-md", 0), ("mention-only", 1), ("unknown-skill", 1)] {
        let script = format!("cat '{TRACES}/copilot/{trace}.jsonl'");
        run_script(&project("pdf", &["go"]), "copilot", &script).exits(exit);
    }
}

#[test]
fn opencode_2_is_refused_before_any_trial() {
    let project = project("pdf", &["go"]);
    let mut command = scripted(&project, "opencode", "");
    project.script(
        "agent",
        "#!/bin/sh\n[ \"$1\" = --version ] && echo 'opencode v2.2.5' || touch \"$0.ran\"\n",
    );
    Run::of(&mut command).exits(3).says("opencode 2.2.5 is not supported").says("opencode-ai@1.");
    assert!(!project.path("agent.ran").exists());
}

#[test]
fn a_trace_that_stops_short_is_an_error_and_not_a_miss() {
    for agent in ["gemini", "opencode", "pi", "copilot"] {
        let script = format!("head -n 1 '{TRACES}/{agent}/fired.jsonl'");
        run_script(&project("pdf", &["go"]), agent, &script)
            .exits(3)
            .says("ended before its output");
    }
}

#[test]
fn a_stored_login_is_lent_by_a_link_and_kept_out_of_traces() {
    for (agent, file) in [
        ("gemini", ".gemini/oauth_creds.json"),
        ("opencode", ".local/share/opencode/auth.json"),
        ("pi", ".pi/agent/auth.json"),
    ] {
        let project = project("pdf", &["go"]);
        let login = project.home().join(file);
        fs::create_dir_all(login.parent().unwrap()).unwrap();
        fs::write(&login, r#"{"provider":{"refresh":"a-long-secret"}}"#).unwrap();
        let script = format!(
            "cat \"$HOME/{file}\" >&2; echo refreshed >\"$HOME/{file}\"; [ \"$HOME\" != '{}' ] && exit 7",
            project.home().display()
        );
        let run = run_script(&project, agent, &script).says("code 7").says("[redacted]");
        assert!(!run.to_string().contains("a-long-secret"), "{run}");
        assert_eq!(fs::read_to_string(login).unwrap(), "refreshed\n");
    }
}

#[test]
fn opencode_failing_to_list_a_skills_files_is_still_a_load() {
    let state =
        json!({"status": "error", "input": {"name": "pdf"}, "error": "ripgrep execution failed"});
    let event = json!({"type": "tool_use", "part": {"tool": "skill", "state": state}});
    run_script(&project("pdf", &["go"]), "opencode", &format!("echo '{event}'")).exits(0);
}

#[test]
fn opencode_running_out_of_tokens_is_an_error_and_not_a_miss() {
    let event = json!({"type": "step_finish", "part": {"reason": "length"}});
    run_script(&project("pdf", &["go"]), "opencode", &format!("echo '{event}'"))
        .exits(3)
        .says("cut off at the limit on tokens");
}
