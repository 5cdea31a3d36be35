//! The back ends, as `generate` uses them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{SUITE, project, two_cases};
use crate::support::{Project, Run, ScriptedModel, agent_bin};

const APIS: [&str; 2] = ["anthropic:m", "openai:m"];
const ANTHROPIC_KEY: &str = "dummy-anthropic-0123456789";
const OPENAI_KEY: &str = "dummy-openai-0123456789";

fn command(project: &Project, writer: &str, model: &ScriptedModel) -> Command {
    let mut command = project.command(&["generate", "skills/pdf-merge", "--count", "2"]);
    command.args(["--writer", writer, "--writer-url", &model.url()]);
    command.env("ANTHROPIC_API_KEY", ANTHROPIC_KEY).env("OPENAI_API_KEY", OPENAI_KEY);
    command
}

/// Runs each API against a server of its own that follows `rule`.
fn on_each_api(rule: Value, check: impl Fn(Run, &[Value])) {
    for api in APIS {
        let (project, model) = (project(), ScriptedModel::start(json!([rule])));
        let run = Run::of(&mut command(&project, api, &model));
        assert_eq!(project.path(SUITE).exists(), run.code == Some(0), "{run}");
        check(run, &model.requests());
    }
}

#[test]
fn each_api_gets_its_own_key_and_no_other() {
    on_each_api(json!({"steps": [two_cases()]}), |run, requests| {
        let (headers, whole) = (&requests[0]["headers"], requests[0].to_string());
        if requests[0]["path"] == "/v1/messages" {
            assert!(headers["x-api-key"] == ANTHROPIC_KEY && !whole.contains(OPENAI_KEY));
        } else {
            assert_eq!(headers["authorization"], format!("Bearer {OPENAI_KEY}"));
            assert!(!whole.contains(ANTHROPIC_KEY));
        }
        assert!(!run.exits(0).to_string().contains("dummy-"));
    });
}

#[test]
fn a_refused_key_is_not_retried_or_shown() {
    let echo = json!({"error": {"message": "Bad key."}});
    on_each_api(json!({"steps": [{"raw": echo, "status": 401}]}), |run, requests| {
        run.exits(3).says("401: Bad key.").says("check the key in");
        assert_eq!(requests.len(), 1);
    });
    let script = json!([{"fail": {"status": 401, "message": format!("Bad key {OPENAI_KEY}.")}}]);
    Run::of(&mut command(&project(), "openai:m", &ScriptedModel::start(script)))
        .says("Bad key [OPENAI_API_KEY].");
}

#[test]
fn retry_after_is_waited_for() {
    let fail = json!({"status": 429, "first": 1, "retry_after": 1});
    on_each_api(json!({"fail": fail, "steps": [two_cases()]}), |run, requests| {
        run.exits(0);
        let time = |request: usize| requests[request]["time"].as_f64().unwrap();
        assert!(time(1) - time(0) >= 1.0);
    });
}

#[test]
fn transient_failures_get_two_retries_and_others_none() {
    let unwanted = json!({"raw": "", "status": 500, "headers": {"x-should-retry": "false"}});
    for (step, attempts, said) in [
        (json!({"fail": {"status": 529, "retry_after": 0}}), 3, "tried 3 times"),
        (json!({"fail": {"status": "hang_up"}}), 3, "no answer from"),
        (json!({"fail": {"status": 429, "retry_after": 3600}}), 1, "a wait of 1h"),
        (json!({"fail": {"status": "no_credit"}}), 1, "add credit"),
        (json!({"fail": {"status": 404}}), 1, "check the model's name"),
        (json!({"raw": "<html>Sign in</html>"}), 1, "the base of that backend's API"),
        (unwanted, 1, "500: no reason given"),
    ] {
        on_each_api(json!({"steps": [step]}), |run, requests| {
            run.exits(3).says(said);
            assert_eq!(requests.len(), attempts, "{said}");
        });
    }
}

#[test]
fn empty_cut_off_and_refused_replies_write_nothing() {
    for (step, attempts, said) in [
        (json!({"say": ""}), 3, "it was empty"),
        (json!({"say": two_cases()["say"], "stop": "length"}), 3, "raise --writer-max-tokens"),
        (json!({"say": "Not this.", "stop": "refusal"}), 1, "refused: Not this."),
    ] {
        on_each_api(json!({"steps": [step]}), |run, requests| {
            run.exits(3).says(said);
            assert_eq!(requests.len(), attempts, "{said}");
        });
    }
}

#[test]
fn a_slow_reply_times_out() {
    let model = ScriptedModel::start(json!([{"delay": 600}]));
    let project = project();
    let mut command = command(&project, "openai:m", &model);
    Run::of(command.args(["--writer-timeout", "0.2"])).exits(3).says("no reply within 200ms");
}

#[test]
fn neither_a_redirect_nor_a_proxy_leads_the_key_elsewhere() {
    let elsewhere = ScriptedModel::start(json!([{"steps": [two_cases()]}]));
    let location = format!("{}/v1/messages", elsewhere.url());
    let redirect = json!({"raw": "", "status": 307, "headers": {"location": location}});
    let (project, model) = (project(), ScriptedModel::start(json!([{"steps": [redirect]}])));
    let mut command = command(&project, "anthropic:m", &model);
    Run::of(command.env("ALL_PROXY", elsewhere.url())).exits(3).says("a redirect");
    assert_eq!((model.requests().len(), elsewhere.requests().len()), (1, 0));
}

fn writes_through(agent: &str) {
    let (project, model) = (project(), ScriptedModel::start(json!([{"steps": [two_cases()]}])));
    let mut command = command(&project, agent, &model);
    Run::of(command.arg("--writer-bin").arg(agent_bin(agent))).exits(0).says("Wrote 2 cases");

    let [request] = &model.requests()[..] else { panic!("one request is enough") };
    assert!(request["prompt"].to_string().contains("1 contextual, 1 negative"));
    for folder in [project.home(), project.tmp()] {
        assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
    }
}

#[test]
fn real_claude_code_writes() {
    writes_through("claude");
}

#[test]
fn real_codex_writes() {
    writes_through("codex");
}

#[test]
fn a_real_agents_refused_login_says_how_to_log_in() {
    let model = ScriptedModel::start(json!([{"fail": {"status": 401}}]));
    for (agent, help) in [("claude", "claude setup-token"), ("codex", "codex login")] {
        let project = project();
        let mut command = command(&project, agent, &model);
        Run::of(command.arg("--writer-bin").arg(agent_bin(agent))).exits(3).says(help);
    }
}
