//! Records in the shapes that older versions wrote.

use serde_json::{Value, json};

/// Each line is a second after the one before, unless it has a time of its own.
fn time(line: usize) -> String {
    format!("2026-03-01T10:{:02}:{:02}.000Z", line / 60, line % 60)
}

pub fn with(mut record: Value, more: Value) -> Value {
    record.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    record
}

/// Adds the fields that Claude Code 2.0 starts every record with. It has no `promptId`.
pub fn claude_file(session: &str, records: &[Value]) -> String {
    let line = |(at, record): (usize, &Value)| {
        let start = json!({"parentUuid": null, "isSidechain": false, "cwd": "/work", "sessionId": session, "version": "2.0.76"});
        let end = json!({"uuid": format!("{session}-{at}-{}", record.to_string().len()), "timestamp": time(at)});
        format!("{}\n", with(with(with(start, record.clone()), end), record.clone()))
    };
    records.iter().enumerate().map(line).collect()
}

pub fn user(content: impl Into<Value>) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": content.into()}})
}

pub fn meta(text: &str) -> Value {
    with(user(json!([{"type": "text", "text": text}])), json!({"isMeta": true}))
}

pub fn body(skill: &str) -> Value {
    meta(&format!("Base directory for this skill: /work/.claude/skills/{skill}\n\nSteps."))
}

pub fn command(name: &str, arguments: &str) -> Value {
    user(format!(
        "<command-name>/{name}</command-name>\n<command-message>{name}</command-message>\n<command-args>{arguments}</command-args>"
    ))
}

fn assistant(block: Value) -> Value {
    json!({"message": {"model": "claude-opus-4-5", "role": "assistant", "content": [block]}, "type": "assistant"})
}

pub fn reply() -> Value {
    assistant(json!({"type": "text", "text": "Done."}))
}

pub fn tool(id: &str, name: &str, input: Value) -> Value {
    assistant(json!({"type": "tool_use", "id": id, "name": name, "input": input}))
}

/// The call's id is the skill's name.
pub fn skill(name: &str) -> Value {
    tool(name, "Skill", json!({"skill": name}))
}

pub fn result(id: &str, text: &str, is_error: bool) -> Value {
    user(json!([{"tool_use_id": id, "type": "tool_result", "content": text, "is_error": is_error}]))
}

pub fn attachment(fields: Value) -> Value {
    json!({"attachment": fields, "type": "attachment"})
}

/// From before `names`.
pub fn listing(content: &str) -> Value {
    attachment(json!({"type": "skill_listing", "content": content, "isInitial": true}))
}

pub fn codex_file(records: &[Value]) -> String {
    let line = |(at, record): (usize, &Value)| {
        format!("{}\n", with(json!({"timestamp": time(at)}), record.clone()))
    };
    records.iter().enumerate().map(line).collect()
}

pub fn header(id: &str, more: Value) -> Value {
    let fields = json!({"id": id, "cwd": "/work", "cli_version": "0.118.0", "source": "cli"});
    json!({"type": "session_meta", "payload": with(fields, more)})
}

pub fn event(kind: &str, fields: Value) -> Value {
    json!({"type": "event_msg", "payload": with(json!({"type": kind}), fields)})
}

pub fn started(turn: &str) -> Value {
    event("task_started", json!({"turn_id": turn}))
}

pub fn asked(prompt: &str) -> Value {
    event("user_message", json!({"message": prompt, "images": []}))
}

pub fn response(kind: &str, fields: Value) -> Value {
    json!({"type": "response_item", "payload": with(json!({"type": kind}), fields)})
}

pub fn message(role: &str, text: &str) -> Value {
    response("message", json!({"role": role, "content": [{"type": "input_text", "text": text}]}))
}

pub fn injected(skill: &str) -> Value {
    let path = format!("/work/.agents/skills/{skill}/SKILL.md");
    message(
        "user",
        &format!("<skill>\n<name>{skill}</name>\n<path>{path}</path>\nSteps.\n</skill>"),
    )
}

pub fn function(id: &str, name: &str, arguments: Value) -> Value {
    response(
        "function_call",
        json!({"name": name, "arguments": arguments.to_string(), "call_id": id}),
    )
}

pub fn exec(id: &str, script: &str) -> Value {
    function(id, "exec_command", json!({"cmd": script}))
}

pub fn output(id: &str, text: &str) -> Value {
    response("function_call_output", json!({"call_id": id, "output": text}))
}
