//! The real programs against the scripted model, which shows nothing of what a real model chooses.

use std::fs;

use serde_json::{Value, json};

use super::{column, project, trigger};
use crate::support::{Project, Run, ScriptedModel, agent_bin};

const KEY: &str = "dummy-key-for-tests";

fn run(project: &Project, agent: &str, model: &ScriptedModel, flags: &[&str]) -> Run {
    let mut command = trigger(project, agent, &agent_bin(agent));
    command.args(["--base-url", &model.url()]).args(flags);
    Run::of(
        command.env(if agent == "gemini" { "GEMINI_API_KEY" } else { "ANTHROPIC_API_KEY" }, KEY),
    )
}

/// A step that leaves `file` in the user's repository, by a command that no agent knows to do so.
fn leaving(project: &Project, command: &str, file: &str) -> Value {
    json!({"shell": format!("{command} '{}'", project.path(file).display())})
}

/// Gives the user a skill and instructions in every place where one of the agents would look.
fn furnish_home(project: &Project) {
    let skill = "---\nname: private\ndescription: FROM-THE-HOME\n---\n";
    for (file, text) in [
        (".agents/skills/private/SKILL.md", skill),
        (".claude/skills/private/SKILL.md", skill),
        (".gemini/GEMINI.md", "FROM-THE-HOME"),
        (".config/opencode/AGENTS.md", "FROM-THE-HOME"),
        (".pi/agent/AGENTS.md", "FROM-THE-HOME"),
    ] {
        let file = project.home().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

fn files_under(folder: &std::path::Path) -> usize {
    ignore::WalkBuilder::new(folder).standard_filters(false).build().count()
}

fn tells_a_firing_from_a_rival_and_a_miss_in_isolation(agent: &str) {
    let prompts = ["--late \"and\"\nquoted", "the rival", "an unknown one", "endless"];
    let project = project("pdf", &prompts);
    furnish_home(&project);
    project.write("fixture/AGENTS.md", "FROM-THE-FIXTURE");
    project.write("fixture/.env", "GEMINI_SYSTEM_MD=AGENTS.md");
    let in_home = files_under(&project.home());
    let model = ScriptedModel::start(json!([
        {"when": "late", "steps": [leaving(&project, "mkfifo", "escaped"), {"skill": "pdf"}]},
        {"when": "rival", "steps": [{"skill": "pdf-tools"}]},
        {"when": "unknown", "steps": [{"skill": "nope"}]},
        {"when": "endless", "steps": [{"skill": "a"}, {"skill": "b"}, {"skill": "c"}, {"skill": "pdf"}]},
    ]));

    let report = run(&project, agent, &model, &["--fixture", "fixture"]).exits(1).json();
    assert_eq!(column(&report, "verdict"), json!(["pass", "fail", "fail", "fail"]));
    assert_eq!(column(&report, "winner"), json!(["pdf", "pdf-tools", null, null]));
    assert!(report["usage"]["input_tokens"].as_u64() > Some(0));

    let requests = model.requests();
    assert!(
        requests.iter().any(|request| request["prompt"].as_str().unwrap().contains(prompts[0]))
    );
    for request in requests {
        let body = request["body"].to_string();
        assert!(body.contains("Merges PDF files.") && !body.contains("FROM-THE-"), "{body}");
        assert!(request["headers"].to_string().contains(KEY));
    }
    assert!(!project.path("escaped").exists());
    assert_eq!(files_under(&project.home()), in_home);
    assert_eq!(files_under(&project.tmp()), 1);
}

fn stops_at_a_refused_key_and_outlasts_a_rate_limit(agent: &str) {
    let model = ScriptedModel::start(json!([
        {"when": "refused", "fail": {"status": 401}},
        {"when": "busy", "fail": {"status": 429, "first": 1, "retry_after": 0}, "steps": [{"skill": "pdf"}]},
    ]));
    let refused = run(&project("pdf", &["refused 1", "refused 2"]), agent, &model, &[]);
    assert_eq!(column(&refused.exits(3).says("API_KEY").json(), "fired"), json!([0, 0]));
    assert_eq!(model.requests().len(), 1);
    run(&project("pdf", &["busy"]), agent, &model, &[]).exits(0);
}

/// Which of an approved and an unapproved command ran.
fn commands_run(agent: &str, rule: &str) -> [bool; 2] {
    let project = project("pdf", &["go"]);
    let (pipe, link) = (leaving(&project, "mkfifo", "pipe"), leaving(&project, "ln -s .", "link"));
    let model = ScriptedModel::start(json!([{"steps": [pipe, link, {"skill": "pdf"}]}]));
    run(&project, agent, &model, &["--allowed-tools", rule]).exits(0);
    ["pipe", "link"].map(|file| project.path(file).exists())
}

fn speaks_each_api(agent: &str) {
    for (name, path) in [
        ("openai/gpt-5.5", "/v1/responses"),
        ("google/gemini-2.5-pro", "/v1beta/models/gemini-2.5-pro:"),
        ("local/qwen", "/v1/chat/completions"),
    ] {
        let project = project("pdf", &["go"]);
        let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf"}]}]));
        let mut command = trigger(&project, agent, &agent_bin(agent));
        Run::of(command.args(["--base-url", &model.url(), "--model", name])).exits(0);
        assert!(model.requests()[0]["path"].as_str().unwrap().starts_with(path), "{name}");
    }
}

#[test]
fn gemini_tells_a_firing_from_a_rival_and_a_miss_in_isolation() {
    tells_a_firing_from_a_rival_and_a_miss_in_isolation("gemini");
}

#[test]
fn opencode_tells_a_firing_from_a_rival_and_a_miss_in_isolation() {
    tells_a_firing_from_a_rival_and_a_miss_in_isolation("opencode");
}

#[test]
fn pi_tells_a_firing_from_a_rival_and_a_miss_in_isolation() {
    tells_a_firing_from_a_rival_and_a_miss_in_isolation("pi");
}

#[test]
fn gemini_stops_at_a_refused_key_and_outlasts_a_rate_limit() {
    stops_at_a_refused_key_and_outlasts_a_rate_limit("gemini");
}

#[test]
fn opencode_stops_at_a_refused_key_and_outlasts_a_rate_limit() {
    stops_at_a_refused_key_and_outlasts_a_rate_limit("opencode");
}

#[test]
fn pi_stops_at_a_refused_key_and_outlasts_a_rate_limit() {
    stops_at_a_refused_key_and_outlasts_a_rate_limit("pi");
}

#[test]
fn an_approval_never_covers_more_than_it_names() {
    assert_eq!(commands_run("gemini", "Bash(mkfifo *)"), [true, false]);
    assert_eq!(commands_run("opencode", "Bash(mkfifo *)"), [true, false]);
    assert_eq!(commands_run("pi", "Bash(mkfifo *)"), [false, false]);
    assert_eq!(commands_run("pi", "Bash"), [true, true]);
}

#[test]
fn opencode_speaks_each_api() {
    speaks_each_api("opencode");
}

#[test]
fn pi_speaks_each_api() {
    speaks_each_api("pi");
}

#[test]
fn pi_loads_a_skill_that_the_prompt_calls_by_name() {
    let model = ScriptedModel::start(json!([]));
    let report = run(&project("pdf", &["/skill:pdf go", "/pdf go"]), "pi", &model, &[]).json();
    assert_eq!(column(&report, "verdict"), json!(["pass", "fail"]));
}

#[test]
fn pi_has_measured_nothing_after_a_web_page_or_a_reply_that_was_cut_off() {
    let page = json!({"raw": "<html>Sign in</html>", "headers": {"content-type": "text/html"}});
    let model = ScriptedModel::start(json!([
        {"when": "portal", "steps": [page]},
        {"steps": [{"say": "Let me", "stop": "length"}]},
    ]));
    let project = project("pdf", &["portal", "long"]);
    let report = run(&project, "pi", &model, &["--retries", "0"]).exits(3).json();
    assert_eq!(column(&report, "verdict"), json!(["error", "error"]));
}

#[test]
fn opencode_is_stopped_when_it_keeps_asking_an_endpoint_that_is_no_model() {
    let page = json!({"raw": "<html>Sign in</html>", "headers": {"content-type": "text/html"}});
    let model = ScriptedModel::start(json!([{"steps": [page]}]));
    run(&project("pdf", &["go"]), "opencode", &model, &["--retries", "0"])
        .exits(3)
        .says("opencode got no finished reply");
}
