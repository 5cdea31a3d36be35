//! What Codex's events leave out, and its session file has.

use std::process::Command;

use serde_json::{Value, json};

use super::{column, project, scripted, trigger};
use crate::support::{Project, Run, ScriptedModel, agent_bin};

fn codex(project: &Project, model: &ScriptedModel) -> Command {
    let mut command = trigger(project, "codex", &agent_bin("codex"));
    command.args(["--base-url", &model.url()]);
    command
}

#[test]
fn a_read_with_no_event_counts_when_it_is_made_and_when_it_is_stored() {
    let read = json!({"shell": "cat .agents/skills/pdf/SKILL.md && mkdir out"});
    let model = ScriptedModel::start(json!([{"steps": [{"shell": "ls"}, read]}]));
    let project = project("pdf", &["go"]);
    for cached in [0, 1] {
        // This model calls the shell itself, and not through JavaScript.
        let report = Run::of(codex(&project, &model).args(["--model", "gpt-5.5"])).exits(0).json();
        let steps = report["results"][0]["steps"].as_array().unwrap();
        let commands = steps.iter().filter(|step| step.as_str().unwrap().starts_with("Bash"));
        assert_eq!(
            (commands.count(), &report["usage"]["trials_cached"]),
            (2, &json!(cached)),
            "{steps:?}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_sandbox_that_cannot_start_stops_the_run_and_fails_no_case() {
    let project = project("pdf", &["one", "two"]);
    let refusal = "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted";
    let options =
        "case \"$*\" in *--help*) echo --argv0 --perms --as-pid-1 --ro-bind-fd; exit;; esac";
    project.script("bin/bwrap", &format!("#!/bin/sh\n{options}\necho '{refusal}' >&2; exit 1\n"));
    let model = ScriptedModel::start(json!([{"steps": [{"shell": "ls"}]}]));
    let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
    let run = Run::of(codex(&project, &model).env("PATH", path)).exits(3).says(refusal);
    assert_eq!(column(&run.says("apparmor_restrict").json(), "verdict"), json!(["error", "error"]));
}

/// A Codex that prints no event for these entries of its session file, and then finishes.
fn with_session(entries: &[Value]) -> Run {
    let project = project("pdf", &["go"]);
    let prompt = json!({"type": "event_msg", "payload": {"type": "item_completed", "item": {}}});
    let items = entries
        .iter()
        .map(|entry| format!("{}\n", json!({"type": "response_item", "payload": entry})));
    project.write("session.jsonl", format!("{prompt}\n{}", items.collect::<String>()));
    let script = format!(
        r#"mkdir "$CODEX_HOME/sessions"; cp '{}' "$CODEX_HOME/sessions"; echo '{{"type":"turn.completed"}}'"#,
        project.path("session.jsonl").display()
    );
    Run::of(&mut scripted(&project, "codex", &script))
}

#[test]
fn a_call_with_no_outcome_is_never_a_miss() {
    let call = |code: &str| json!({"type": "custom_tool_call", "name": "exec", "call_id": "a", "input": code});
    let output =
        |text: &str| json!({"type": "custom_tool_call_output", "call_id": "a", "output": text});
    let list = call("tools.exec_command({cmd: 'ls'})");
    with_session(&[list.clone(), output("notes.txt")]).exits(1);
    with_session(std::slice::from_ref(&list)).exits(3).says("no outcome");
    with_session(&[list, output("`ls` rejected: blocked by policy")])
        .exits(3)
        .says("refused every command");

    let skill = "---\nname: pdf\ndescription: \"Extracts text from PDF files.\"\n---\n";
    let printed = json!({"exit_code": 1, "output": skill}).to_string();
    with_session(&[call("tools.exec_command({cmd: computed})"), output(&printed)]).exits(0);
}
