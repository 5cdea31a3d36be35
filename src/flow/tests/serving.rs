use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::*;
use crate::flow::serve::respond;

fn text(skill: &Skill, args: &[&str]) -> Result<String, String> {
    let args = args.iter().map(|&arg| arg.into()).collect();
    respond(skill, args, false).map_err(|fault| fault.to_string())
}

fn call(skill: &Skill, args: &[&str]) -> Value {
    serde_json::from_str(&text(skill, args).unwrap()).unwrap()
}

fn advance(skill: &Skill, step: &str, answer: &str, history: &Value) -> Value {
    call(skill, &["advance", "--step", step, "--output", answer, "--history", &history.to_string()])
}

#[test]
fn a_replay_keeps_action_results_and_runs_no_action_twice() {
    let runs = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&runs);
    let skill = skill([
        ask("a").action(move |_, _| Ok(counter.fetch_add(1, SeqCst) + 40)).next("g"),
        Step::new("g").next("b"),
        ask("b").next("c"),
        Step::new("c").prompt_with(|cx| json!(cx.store().latest("a")).to_string()).next(Next::End),
    ]);
    let first = advance(&skill, "a", "{}", &json!([]));
    assert_eq!(
        first["completed"],
        json!({"step": "a", "response": {}, "actionResult": 40, "result": 40})
    );
    assert_eq!(first["autoAdvanced"], json!([{"step": "g", "response": {}, "result": {}}]));

    let second = advance(&skill, "b", "{}", &json!([first["completed"], first["autoAdvanced"][0]]));
    let completed = json!({"step": "b", "response": {}, "result": {}});
    let prompt = "<prompt>\n40\n</prompt>";
    assert_eq!(
        second,
        json!({"kind": "prompt", "step": "c", "prompt": prompt, "schema": null, "completed": completed})
    );
    assert_eq!(runs.load(SeqCst), 1);
}

#[test]
fn a_sub_skill_keeps_its_params_after_a_redirect() {
    let skill = composite().build().unwrap();
    let first = advance(&skill, "choose", r#"{"to": "subskill:doc", "id": "x1"}"#, &json!([]));
    assert!(first["preamble"].is_string());
    let history = json!([first["completed"], first["autoAdvanced"][0]]);
    assert_eq!(
        advance(&skill, "doc/d1", "{}", &history)["prompt"],
        "<prompt>\nd2 \"x1\"\n</prompt>"
    );
}

#[test]
fn a_bad_answer_may_be_retried_but_a_step_out_of_turn_may_not() {
    let skill = skill([ask("a").next("b"), ask("b").next(Next::End)]);
    let message = r#"-1 is not of type "object""#;
    assert_eq!(
        advance(&skill, "a", "-1", &json!([])),
        json!({"kind": "error", "error": "validation", "step": "a", "message": message, "retry": true})
    );
    for step in ["b", "unknown"] {
        assert_eq!(advance(&skill, step, "{}", &json!([]))["retry"], false);
    }
    let done = advance(&skill, "b", r#"{"x": 1}"#, &json!([{"step": "a", "response": {}}]));
    assert_eq!((&done["done"], &done["finalOutput"]), (&json!(true), &json!({"x": 1})));
}

#[test]
fn help_topics_and_bad_calls() {
    let skill = composite().build().unwrap();
    assert!(text(&skill, &[]).unwrap().ends_with("Sub-skills: doc"));
    assert_eq!(text(&skill, &["topics"]).unwrap(), "faq: Questions");
    assert_eq!(text(&skill, &["topic", "faq"]).unwrap(), "text");
    let start = call(&skill, &["start", "--host", "cursor", "--tools", "Bash, Agent"]);
    assert!(start["preamble"].as_str().unwrap().contains("| Agent |"));
    assert_eq!(start.get("skillcueGraph"), None);

    let out_of_order = r#"[{"step": "doc/d1", "response": {}}]"#;
    let bad: [(&[&str], &str); 7] = [
        (&["topic", "fqa"], "no topic is named `fqa`"),
        (&["begin"], "begin"),
        (&["start", "--params", "{"], "--params"),
        (&["doc", "start"], "invalid params for the skill `doc`"),
        (&["advance", "--step", "choose"], "--output"),
        (
            &["advance", "--step", "choose", "--output", "{}", "--history", "{}"],
            "invalid --history",
        ),
        (&["advance", "--step", "x", "--output", "{}", "--history", out_of_order], "entry 1"),
    ];
    for (args, expected) in bad {
        let error = text(&skill, args).unwrap_err();
        assert!(error.contains(expected), "{args:?}: {error}");
    }
}

#[test]
fn a_store_that_does_not_fit_is_told_once_and_not_again_on_replay() {
    let steps = [ask("a").save("s", |_, _| 7).next("b"), ask("b").next(Next::End)];
    let skill = builder(steps).store_schema("s", json!({"type": "object"})).build().unwrap();
    let first = advance(&skill, "a", "{}", &json!([]));
    assert!(first["skillcueWarnings"][0].as_str().unwrap().contains("the store `s`"), "{first}");
    let second = advance(&skill, "b", "{}", &json!([first["completed"]]));
    assert_eq!((&second["kind"], second.get("skillcueWarnings")), (&json!("done"), None));
}
