//! Each recording holds the calls made to a skill built with skill-kit 1.10.1, and its replies.

use serde_json::{Value, json};

use super::project;

/// Notes its arguments, and gives the next recorded reply.
const PLAYER: &str = r#"
n=0; while [ -e "args.$n" ]; do n=$((n + 1)); done
printf '%s\n' "$@" >"args.$n"
cat "stdout.$n"; cat "stderr.$n" >&2; exit "$(cat "exit.$n")"
"#;

/// Runs one case, checks that its calls were the recorded ones, and returns its result.
fn replay(recording: &str, case: &str) -> Value {
    let project = project(PLAYER, &format!("cases: [{{name: recorded, {case}}}]"));
    let file = |name: &str, n: usize| format!("skills/demo/{name}.{n}");
    let calls: Vec<Value> = recording.lines().map(|line| line.parse().unwrap()).collect();
    for (n, call) in calls.iter().enumerate() {
        for name in ["stdout", "stderr", "exit"] {
            let text = call[name].as_str().map_or_else(|| call[name].to_string(), str::to_owned);
            project.write(&file(name, n), text);
        }
    }
    let report = project.run(&["flow", "-f", "json"]).json();

    let meaning = |arg: &str| arg.parse().unwrap_or_else(|_| json!(arg));
    for (n, call) in calls.iter().enumerate() {
        let made: Vec<_> = project.read(&file("args", n)).lines().map(meaning).collect();
        let recorded = call["args"].as_array().unwrap().iter();
        assert_eq!(made, recorded.map(|arg| meaning(arg.as_str().unwrap())).collect::<Vec<_>>());
    }
    assert!(!project.path(file("args", calls.len())).exists(), "one call too many");
    report["results"][0].clone()
}

fn outcome(result: &Value) -> Value {
    json!([result["verdict"], result["path"], result["output"], result["redirected_to"]])
}

#[test]
fn two_steps_with_a_retry() {
    let result = replay(
        include_str!("recordings/two-steps-with-retry.jsonl"),
        "model: {
           ask: {rules: [{prompt_contains: validation, reply: {name: Al}}, {reply: {name: 5}}]},
           bye: {reply: {msg: Hi}}},
         expect: {validation_failures: 1, prompt_contains: {ask: must be a string, bye: Greet Al}}",
    );
    assert_eq!(outcome(&result), json!(["pass", ["ask", "bye"], {"msg": "Hi"}, null]));
}

#[test]
fn a_step_without_a_prompt() {
    let result = replay(
        include_str!("recordings/promptless-step.jsonl"),
        "model: {a: {reply: {v: 1}}, b: {reply: {v: 2}}, c: {reply: {v: 3}}},
         expect: {output: {v: 3.0}}",
    );
    assert_eq!(outcome(&result), json!(["pass", ["a", "g", "b", "c"], {"v": 3}, null]));
}

#[test]
fn a_topic() {
    let result = replay(
        include_str!("recordings/composite-topic.jsonl"),
        "model: {choose: {reply: {c: 'topic:faq'}}},
         expect: {redirected_to: {kind: topic, name: faq}}",
    );
    let (output, to) =
        (json!({"topic": "faq", "content": "text"}), json!({"kind": "topic", "name": "faq"}));
    assert_eq!(outcome(&result), json!(["pass", ["choose"], output, to]));
}

#[test]
fn a_sub_skill_entered_directly() {
    let result = replay(
        include_str!("recordings/composite-direct.jsonl"),
        "subskill: doc, params: {id: x9},
         model: {doc/d1: {reply: {ok: true}}, doc/d2: {reply: {s: x}}},
         expect: {redirected_to: null}",
    );
    assert_eq!(
        outcome(&result),
        json!(["pass", ["doc/d1", "doc/gate", "doc/d2"], {"s": "x"}, null])
    );
}

#[test]
fn lost_params_are_explained() {
    let result = replay(
        include_str!("recordings/composite-redirect-loses-params.jsonl"),
        "model: {choose: {reply: {c: 'subskill:doc'}}, doc/d1: {reply: {ok: true}}},
         expect: {path: [choose, doc/d1, doc/gate, doc/d2]}",
    );
    let to = json!({"kind": "subskill", "name": "doc"});
    assert_eq!(outcome(&result), json!(["fail", ["choose", "doc/d1"], null, to]));
    let message = result["message"].as_str().unwrap();
    for part in ["id must be a string", "lost the params", "`subskill: doc`"] {
        assert!(message.contains(part), "{message}");
    }
}
