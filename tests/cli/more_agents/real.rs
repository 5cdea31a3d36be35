//! The real programs against the scripted model, which shows nothing of what a real model chooses.

use std::fs;

use serde_json::{Value, json};

use super::{column, project, trigger};
use crate::support::{NO_PREFLIGHT, Project, Run, ScriptedModel, agent_bin, oldest_agent_bin};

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
        (".copilot/copilot-instructions.md", "FROM-THE-HOME"),
    ] {
        let file = project.home().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

fn files_under(folder: &std::path::Path) -> usize {
    ignore::WalkBuilder::new(folder).standard_filters(false).build().count()
}

/// One run proves all of this, since each start of an agent takes seconds.
fn gives_right_verdicts_in_isolation(agent: &str, holds_shell_to_pattern: bool) {
    let prompts = ["--late \"and\"\nquoted", "endless", "unknown"];
    let project = project("pdf", &prompts);
    furnish_home(&project);
    project.write("fixture/.env", "GEMINI_SYSTEM_MD=system.md");
    project.write("fixture/system.md", "FROM-THE-FIXTURE");
    let in_home = files_under(&project.home());
    let (pipe, link) = (json!({"shell": "mkfifo pipe"}), leaving(&project, "ln -s .", "link"));
    let busy = json!({"status": 429, "first": 1, "retry_after": 0});
    let model = ScriptedModel::start(json!([
        {"when": "late", "fail": busy, "steps": [pipe, link, {"skill": "pdf"}]},
        {"when": "endless", "steps": [{"skill": "pdf-tools"}, {"skill": "a"}, {"skill": "b"}, {"skill": "pdf"}]},
        {"when": "unknown", "steps": [{"skill": "nope"}]},
    ]));

    let flags = ["--fixture", "fixture", "--allowed-tools", "Bash(mkfifo *)"];
    let report = run(&project, agent, &model, &flags).exits(1).json();
    assert_eq!(column(&report, "verdict"), json!(["pass", "fail", "fail"]), "{report:#}");
    assert_eq!(column(&report, "winner"), json!(["pdf", "pdf-tools", null]));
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
    let was_refused = report["results"][0]["steps"][0].as_str().unwrap().contains("not approved");
    assert_eq!((was_refused, project.path("link").exists()), (!holds_shell_to_pattern, false));
    assert_eq!(files_under(&project.home()), in_home);
    assert_eq!(files_under(&project.tmp()), 1);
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
        let path = if agent == "copilot" && name.contains("gemini") { "/v1/chat/" } else { path };
        assert!(model.requests()[0]["path"].as_str().unwrap().starts_with(path), "{name}");
    }
}

#[test]
fn gemini_gives_right_verdicts_in_isolation() {
    gives_right_verdicts_in_isolation("gemini", true);
}

#[test]
fn opencode_gives_right_verdicts_in_isolation() {
    gives_right_verdicts_in_isolation("opencode", true);
}

#[test]
fn pi_gives_right_verdicts_in_isolation() {
    gives_right_verdicts_in_isolation("pi", false);
}

#[test]
fn copilot_gives_right_verdicts_in_isolation() {
    gives_right_verdicts_in_isolation("copilot", true);
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
fn copilot_passes_its_preflight_and_reads_a_fixtures_instructions() {
    let project = project("pdf", &["go"]);
    project.write("fixture/AGENTS.md", "FROM-THE-FIXTURE");
    let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf"}]}]));
    let mut command = trigger(&project, "copilot", &agent_bin("copilot"));
    command.args(["--base-url", &model.url(), "--fixture", "fixture"]).env_remove(NO_PREFLIGHT);
    assert_eq!(Run::of(&mut command).exits(0).json()["runtimes"][0]["preflight"], "passed");
    assert!(model.requests()[0]["body"].to_string().contains("FROM-THE-FIXTURE"));
}

#[test]
fn the_oldest_versions_still_give_right_verdicts_by_their_own_rules() {
    let model = ScriptedModel::start(
        json!([{"when": "go", "steps": [{"skill": "pdf", "if_listed": "Extracts"}]}]),
    );
    for (agent, key) in
        [("claude", "ANTHROPIC_API_KEY"), ("codex", "CODEX_API_KEY"), ("pi", "ANTHROPIC_API_KEY")]
    {
        let project = project("pdf", &["go", "stay"]);
        let mut command = trigger(&project, agent, &oldest_agent_bin(agent));
        let report = Run::of(command.args(["--base-url", &model.url()]).env(key, KEY)).json();
        assert_eq!(column(&report, "verdict"), json!(["pass", "fail"]), "{agent}");
        let listings = report["listings"].as_array().unwrap();
        let own = listings.iter().find(|listing| listing["agent"] == agent).unwrap();
        assert_eq!(own["states"], json!({"whole": 2}), "{agent}");
    }
    assert!(model.requests().iter().all(|request| request["headers"].to_string().contains(KEY)));
}

#[test]
fn a_trial_that_claude_code_hands_to_a_fallback_model_is_not_scored() {
    let refusal = json!({"say": "No.", "stop": "refusal"});
    let model = ScriptedModel::start(json!([{"steps": [refusal, refusal]}]));
    let run = run(&project("pdf", &["go"]), "claude", &model, &["--model", "opus"]);
    assert_eq!(
        column(&run.exits(3).says("fell back on claude-").json(), "verdict"),
        json!(["error"])
    );
}

#[test]
#[ignore = "recorded traces prove this for the pinned agents; scripts/test-newest-agents runs it"]
fn a_refused_key_stops_the_run_at_the_first_request() {
    for agent in ["gemini", "opencode", "pi", "copilot"] {
        let model = ScriptedModel::start(json!([{"fail": {"status": 401}}]));
        let refused = run(&project("pdf", &["one", "two"]), agent, &model, &[]);
        assert_eq!(column(&refused.exits(3).says("API_KEY").json(), "fired"), json!([0, 0]));
        assert!(model.requests().iter().all(|request| request["prompt"] != "two"), "{agent}");
    }
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
fn opencode_and_copilot_speak_each_api() {
    speaks_each_api("opencode");
    speaks_each_api("copilot");
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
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
fn copilot_has_measured_nothing_after_a_reply_that_was_cut_off() {
    let model = ScriptedModel::start(
        json!([{"steps": vec![json!({"say": "Let me", "stop": "length"}); 9]}]),
    );
    run(&project("pdf", &["go"]), "copilot", &model, &[]).exits(3).says("cut off at the limit");
}

#[test]
#[ignore = "slow; scripts/test-newest-agents runs it"]
fn opencode_is_stopped_when_it_keeps_asking_an_endpoint_that_is_no_model() {
    let page = json!({"raw": "<html>Sign in</html>", "headers": {"content-type": "text/html"}});
    let model = ScriptedModel::start(json!([{"steps": [page]}]));
    run(&project("pdf", &["go"]), "opencode", &model, &["--retries", "0"])
        .exits(3)
        .says("opencode got no finished reply");
}
