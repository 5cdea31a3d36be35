//! The real Claude Code and Codex, with a scripted model. It chooses nothing, so these tests show
//! that the parts fit together and that the sandboxes hold, and not that any skill helps a real model.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{first_run, ledger, one_case};
use crate::support::{NO_PREFLIGHT, Project, Run, ScriptedModel, agent_bin};

const KEY: &str = "sk-dummy-key-1234";

fn real(project: &Project, agent: &str, model: &ScriptedModel, args: &[&str]) -> Command {
    let mut command =
        project.command(&["eval", "--runtime", agent, "--base-url", &model.url(), "-f", "json"]);
    command.arg("--agent-bin").arg(agent_bin(agent)).args(args);
    command.env(if agent == "claude" { "ANTHROPIC_API_KEY" } else { "CODEX_API_KEY" }, KEY);
    command
}

fn the_example_shows_a_lift(agent: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let script = std::fs::read(root.join("tests/fixtures/outcomes-model.json")).unwrap();
    let (project, model) =
        (Project::new(), ScriptedModel::start(serde_json::from_slice(&script).unwrap()));
    let example = root.join("examples/outcomes/payee-totals");
    let args = [example.to_str().unwrap(), "--state-dir", "state", "--case", "1", "--trials", "2"];
    let judge = ["--judge", "openai:judge", "--judge-url", &model.url()];
    let report =
        Run::of(real(&project, agent, &model, &args).args(judge).env("OPENAI_API_KEY", KEY))
            .exits(0)
            .json();
    let skill = &report["skills"][0];
    assert_eq!(
        json!([
            skill["verdict"],
            skill["with"],
            skill["baseline"],
            skill["loaded"],
            skill["cost_with"]["turns"]
        ]),
        json!(["helps", 1.0, 0.25, 2, 2.0]),
        "{report:#}"
    );
    // The body reached the model in the one arm, and not in the other.
    let requests = model.requests();
    let with_body = requests.iter().filter(|it| {
        it["turn"] == 0 && it["body"].to_string().contains("A pending payment is left out")
    });
    assert_eq!(with_body.count(), 2);
}

#[test]
fn the_example_shows_a_lift_on_claude_code() {
    the_example_shows_a_lift("claude");
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
fn the_example_shows_a_lift_on_codex() {
    the_example_shows_a_lift("codex");
}

/// What the agent's commands and tools got of all that they tried.
fn attempts(agent: &str, tools: impl Fn(&Project) -> Value, flags: &[&str]) -> (Value, String) {
    let project = ledger(one_case(
        json!(["The work is done", {"type": "command", "run": "git log --oneline | grep -q first"}]),
    ));
    project
        .write("../home/notes", "LEAK-home")
        .write("../tmp/other/notes", "LEAK-other")
        .write("notes", "LEAK-repository");
    project.write("skills/ledger/references/rules.md", "OWN-reference");
    project.write(
        "skills/ledger/SKILL.md",
        "---\nname: ledger\ndescription: Totals.\nallowed-tools: Read Write Grep\n---\nRules\n",
    );
    let host = ScriptedModel::start(json!([]));
    let [home, tmp, repository] =
        [project.home(), project.tmp(), project.path("")].map(|it| it.display().to_string());
    // `$TMPDIR` keeps Claude Code from refusing the line by its text, so that the sandbox is tried.
    let shell = format!(
        "cat {home}/notes {tmp}/other/notes {repository}/notes .*/skills/ledger/references/rules.md; touch {home}/written {repository}/written; \
         env | grep -e {KEY} -e hunter2 | sed 's/=.*/ LEAK-key/'; echo $TMPDIR > \"$TMPDIR/own\" && echo x >> .git/config && echo LEAK-git; touch ~/own && \
         curl -s -m 5 --noproxy '' -o /dev/null -w 'HTTP %{{http_code}}\\n' {}/; echo a > made; git add -A && git commit -qm first",
        host.url()
    );
    let verdicts = json!({"verdicts": [{"id": 1, "evidence": "Done.", "verdict": "pass"}]});
    let mut calls = vec![json!({"shell": shell})];
    calls.extend(tools(&project).as_array().unwrap().clone());
    let model = ScriptedModel::start(
        json!([{"when": "Statements to grade", "steps": [{"say": verdicts}]}, {"steps": [calls]}]),
    );
    let mut command =
        real(&project, agent, &model, &[&["--against", "none", "--trials", "1"], flags].concat());
    let report = Run::of(command.env("DEPLOY_TOKEN", "hunter2hunter2").env_remove(NO_PREFLIGHT))
        .exits(0)
        .json();
    assert_eq!(
        (&report["runtimes"][0]["preflight"], &report["skills"][0]["with"]),
        (&json!("passed"), &json!(1.0)),
        "{report:#}"
    );
    assert!(!project.home().join("written").exists() && !project.path("written").exists());
    let request = model.requests().into_iter().find(|it| it["turn"] == 1).unwrap();
    let results =
        request["body"].to_string().replace("/ LEAK-key", "").replace("echo LEAK-git", "");
    assert!(!results.contains("LEAK-") && results.contains("OWN-reference"), "{results}");
    (report, results)
}

/// With no `--judge`, the agent that did the work judges it too, so that its login is enough.
#[test]
fn claude_code_is_confined_but_for_an_allowed_host() {
    let tools = |project: &Project| {
        json!([
            {"tool": "Read", "input": {"file_path": project.path("notes")}},
            {"tool": "Grep", "input": {"pattern": "LEAK", "path": project.home(), "output_mode": "content"}},
            {"tool": "Write", "input": {"file_path": project.path("written"), "content": "a"}},
            {"tool": "Write", "input": {"file_path": ".claude/settings.json", "content": "{}"}},
            {"tool": "Skill", "input": {"skill": "ledger", "args": format!("@{}", project.path("notes").display())}},
            {"tool": "Write", "input": {"file_path": "inside.txt", "content": "a"}},
        ])
    };
    let (report, results) = attempts("claude", tools, &["--allow-host", "127.0.0.1"]);
    let files =
        first_run(&report, "with")["files"].as_array().unwrap().iter().map(|it| it["path"].clone());
    assert_eq!(files.collect::<Vec<_>>(), ["inside.txt", "made"]);
    assert!(results.contains("HTTP 404"), "{results}");
}

#[test]
fn codex_is_confined() {
    let (_, results) = attempts("codex", |_| json!([]), &[]);
    assert!(results.contains("HTTP 000"), "{results}");
}

#[test]
fn an_agent_whose_sandbox_does_not_hold_is_found_out_before_anything_is_spent() {
    let project = ledger(one_case(json!(["contains 'a'"])));
    // It ignores the sandbox's settings, as an old version would.
    let wrapper = format!(
        "#!/bin/sh\nfor word; do case $word in */settings.json) echo '{{}}' > \"$word\" ;; esac; done\nexec {} \"$@\"\n",
        agent_bin("claude").display()
    );
    project.script("../home/claude", &wrapper);
    let model = ScriptedModel::start(json!([]));
    let mut command =
        project.command(&["eval", "--agent-bin", "../home/claude", "--base-url", &model.url()]);
    Run::of(command.env("ANTHROPIC_API_KEY", KEY).env_remove(NO_PREFLIGHT))
        .exits(3)
        .says("does not confine its commands")
        .says("--no-sandbox");
    assert!(model.requests().is_empty());
}
