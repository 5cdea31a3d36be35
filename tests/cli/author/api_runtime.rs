//! `trigger --runtime api`.

use serde_json::{Value, json};

use super::{MERGE, SPLIT, SUITE, project};
use crate::support::{Project, Run, ScriptedModel};

const APIS: [&str; 2] = ["anthropic:m", "openai:m"];

fn with_suite(cases: &str) -> Project {
    let project = project();
    project.write(SUITE, format!("test_cases:\n{cases}"));
    project
}

fn two_cases() -> Project {
    with_suite(
        "- {id: a, prompt: staple these scans}\n\
         - {id: b, prompt: pull out page 3, expected: no_trigger, route_to: pdf-split}\n",
    )
}

fn choosing_well() -> ScriptedModel {
    ScriptedModel::start(json!([
        {"when": "staple", "steps": [[{"say": "On it."}, {"skill": "pdf-merge", "if_listed": MERGE}]]},
        {"when": "page 3", "steps": [{"skill": "pdf-split", "if_listed": SPLIT}]},
    ]))
}

fn trigger(project: &Project, api: &str, model: &ScriptedModel, more: &[&str]) -> Run {
    let args = ["trigger", "--runtime", "api", "--model", api, "--base-url", &model.url()];
    project.run(&[&args, more].concat())
}

fn verdicts(report: &Value) -> Vec<&str> {
    let results = report["results"].as_array().unwrap().iter();
    results.map(|result| result["verdict"].as_str().unwrap()).collect()
}

#[test]
fn each_trial_is_one_request_and_is_paid_for_once() {
    for api in APIS {
        let (project, model) = (two_cases(), choosing_well());
        let report =
            trigger(&project, api, &model, &["--trials", "2", "-f", "json"]).exits(0).json();
        assert_eq!(verdicts(&report), ["pass", "pass"]);
        assert_eq!(report["results"][1]["winner"], "pdf-split");
        assert_eq!(report["skills"][0]["recall"]["value"], 1.0);
        assert!(report["usage"]["input_tokens"].as_u64() > Some(0));

        trigger(&project, api, &model, &["--trials", "2"]).exits(0).says("outside any agent");
        assert_eq!(model.requests().len(), 4);
        project.skill("pdf-split", "Cut PDFs up.");
        trigger(&project, api, &model, &["--max-runs", "1"]).exits(3);
        assert_eq!(model.requests().len(), 5);
    }
}

#[test]
fn openais_newer_models_are_asked_through_the_responses_api() {
    let (project, model) = (two_cases(), choosing_well());
    let report = trigger(&project, "gpt-6.3-astra", &model, &["-f", "json"]).exits(0).json();
    assert_eq!(report["results"][1]["winner"], "pdf-split");
    let request = &model.requests()[0];
    assert_eq!(
        (&request["path"], &request["body"]["store"]),
        (&json!("/v1/responses"), &json!(false))
    );

    let long = ScriptedModel::start(json!([{"steps": [{"say": "Let me", "stop": "length"}]}]));
    trigger(&project, "gpt-5.6-sol", &long, &[]).exits(3).says("cut off");
}

#[test]
fn an_error_that_lasts_stops_the_run_after_one_request() {
    for (status, message, help) in [
        (400, "You have reached your specified API usage limits.", "out of credit"),
        (429, "enforced_spend_limit_reached", "out of credit"),
        (400, "API key not valid. Please pass a valid API key.", "SKILLCUE_API_KEY"),
        (
            400,
            "Function tools are not supported here. Use /v1/responses.",
            "needs the Responses API",
        ),
    ] {
        let model = ScriptedModel::start(json!([{"fail": {"status": status, "message": message}}]));
        trigger(&two_cases(), "openai:m", &model, &["-j", "1"]).exits(3).says(help);
        assert_eq!(model.requests().len(), 1, "{message}");
    }
}

#[test]
fn the_proxy_for_the_scheme_outranks_all_proxy_and_no_proxy_outranks_both() {
    for (no_proxy, is_used) in [("", true), (".invalid", false)] {
        let proxy = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let project = two_cases();
        let mut command =
            project.command(&["trigger", "-r", "api", "--model", "openai:m", "--retries", "0"]);
        command.args(["--base-url", "https://model.invalid", "--timeout", "2"]);
        command.env("https_proxy", format!("http://{}", proxy.local_addr().unwrap()));
        Run::of(command.env("all_proxy", "socks5://127.0.0.1:9").env("no_proxy", no_proxy))
            .exits(3);
        proxy.set_nonblocking(true).unwrap();
        assert_eq!(proxy.accept().is_ok(), is_used);
    }
}

#[test]
fn the_listing_comes_first_is_marked_for_caching_and_leaves_out_manual_skills() {
    let (project, model) = (two_cases(), choosing_well());
    let manual = "---\nname: deploy\ndescription: Ships.\ndisable-model-invocation: true\n---\n";
    project.write("skills/deploy/SKILL.md", manual);
    trigger(&project, "anthropic:m", &model, &[]).exits(0);
    let [first, second] = &model.requests()[..] else { panic!("two trials were planned") };
    assert_eq!(first["body"]["system"], second["body"]["system"]);
    let mut body = first["body"].clone();
    body["messages"][0]["content"] = "PROMPT".into();
    insta::assert_snapshot!(format!("{body:#}"));
}

#[test]
fn a_reply_that_shows_no_choice_never_passes_a_negative() {
    for step in [
        json!({"say": ""}),
        json!({"say": "Let me think about", "stop": "length"}),
        json!({"say": "No.", "stop": "refusal"}),
        json!({"tool": "Skill", "input": {"nonsense": 1}}),
        json!({"tool": "pdf-merge", "input": {}}),
        json!({"say": "<tool_call>{\"name\": \"Skill\", \"arguments\": {\"skill\": \"pdf-merge\"}}"}),
        json!({"raw": "<html>"}),
        json!({"fail": {"status": 401}}),
    ] {
        for api in APIS {
            let project = with_suite("- {id: b, prompt: pull out page 3, expected: no_trigger}\n");
            let model = ScriptedModel::start(json!([{"steps": [step]}]));
            let report =
                trigger(&project, api, &model, &["-f", "json", "--max-runs", "1"]).exits(3).json();
            assert_eq!(verdicts(&report), ["error"], "{step}");
        }
    }
}

#[test]
fn a_skill_that_the_model_made_up_loads_nothing() {
    let model = ScriptedModel::start(json!([{"steps": [{"skill": "pdf-magic"}]}]));
    let report = trigger(&two_cases(), "openai:m", &model, &["-f", "json"]).exits(1).json();
    assert_eq!(report["results"][0]["winner"], Value::Null);
}

#[test]
fn a_model_that_never_loads_a_skill_puts_its_tool_calls_in_doubt() {
    let doubt = "can call tools";
    trigger(&two_cases(), "openai:m", &ScriptedModel::start(json!([])), &[]).exits(1).says(doubt);
    assert!(!trigger(&two_cases(), "openai:m", &choosing_well(), &[]).to_string().contains(doubt));
}

#[test]
fn a_rate_limit_is_waited_out() {
    let fail = json!({"status": 429, "first": 1, "retry_after": 1});
    let model = ScriptedModel::start(json!([{"fail": fail, "steps": [{"skill": "pdf-merge"}]}]));
    trigger(&with_suite("- prompt: staple these\n"), "openai:m", &model, &[]).exits(0);
    let times: Vec<_> =
        model.requests().iter().map(|request| request["time"].as_f64().unwrap()).collect();
    assert!(times[1] - times[0] >= 1.0);
}

#[test]
fn it_needs_a_model_and_its_key() {
    let project = two_cases();
    project.run(&["trigger", "--runtime", "api"]).exits(2).says("--model anthropic:MODEL");
    project.run(&["trigger", "--runtime", "api", "--model", "codex:m"]).exits(2).says("not an API");
}
