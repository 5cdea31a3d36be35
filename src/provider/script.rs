//! The stub's replies, in whichever of the four APIs it was asked in.

use serde_json::{Value, json};

use super::ApiKind;

/// How the id of each of the stub's tool calls starts.
const CALL_ID: &str = "call_skillcue_control";

/// What the stub's model does in one turn.
pub enum Turn {
    Say(&'static str),
    /// An `input` that is a string makes a free-form call, which only OpenAI's Responses API has.
    Call {
        tool: String,
        input: Value,
    },
}

/// The tools that a request offers, by name and with their declarations.
pub fn offered_tools(request: &Value) -> Vec<(&str, &Value)> {
    fn list(value: &Value) -> impl Iterator<Item = &Value> {
        value.as_array().into_iter().flatten()
    }
    // Codex sends some models their tools as an item of the input, and in groups.
    let mut pending: Vec<_> =
        list(&request["input"]).flat_map(|item| list(&item["tools"])).collect();
    pending.extend(list(&request["tools"]));
    let mut tools = Vec::new();
    while let Some(tool) = pending.pop() {
        pending.extend(list(&tool["tools"]).chain(list(&tool["functionDeclarations"])));
        let tool = tool.get("function").unwrap_or(tool);
        tools.extend(tool["name"].as_str().map(|name| (name, tool)));
    }
    tools
}

/// What the tool of the last [`Turn::Call`] returned, if this request carries that.
pub fn tool_output(request: &Value) -> Option<String> {
    fn text(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Array(parts) => parts.iter().map(text).collect::<Vec<_>>().join("\n"),
            _ => {
                let keys = ["text", "output", "content", "response", "error"];
                keys.iter().find_map(|&key| value.get(key)).map(text).unwrap_or_default()
            }
        }
    }
    let is_ours = |key: &str| request[key].as_str().is_some_and(|id| id.starts_with(CALL_ID));
    let answers_call = ["tool_use_id", "tool_call_id"].into_iter().any(is_ours)
        || (is_ours("call_id") && request.get("output").is_some());
    match request {
        _ if answers_call => Some(text(request)),
        Value::Array(items) => items.iter().rev().find_map(tool_output),
        Value::Object(fields) => fields
            .get("functionResponse")
            .map(text)
            .or_else(|| fields.values().find_map(tool_output)),
        _ => None,
    }
}

/// The API that `path` belongs to, if it asks a model for a reply.
pub(super) fn api_at(path: &str) -> Option<ApiKind> {
    let ends = [
        ("/messages", ApiKind::AnthropicMessages),
        ("/responses", ApiKind::OpenAiResponses),
        ("/chat/completions", ApiKind::OpenAiChat),
        (":generateContent", ApiKind::Gemini),
        (":streamGenerateContent", ApiKind::Gemini),
    ];
    ends.into_iter().find(|(end, _)| path.ends_with(end)).map(|(_, api)| api)
}

/// The body of the response: one JSON document, or server-sent events. Agents merge or drop
/// replies whose ids are equal, so each has its own `number`.
pub(super) fn reply(
    api: ApiKind,
    turn: &Turn,
    number: usize,
    model: &str,
    is_streamed: bool,
) -> String {
    let id = &format!("{CALL_ID}_{number}");
    let (whole, events) = match api {
        ApiKind::AnthropicMessages => anthropic(turn, id, model),
        ApiKind::OpenAiResponses => responses(turn, id, model),
        ApiKind::OpenAiChat => chat(turn, id, model),
        ApiKind::Gemini => gemini(turn, id),
    };
    if !is_streamed {
        return whole.to_string();
    }
    let frames = events.iter().map(|event| match event["type"].as_str() {
        Some(name) => format!("event: {name}\ndata: {event}\n\n"),
        None => format!("data: {event}\n\n"),
    });
    frames.chain((api == ApiKind::OpenAiChat).then(|| "data: [DONE]\n\n".into())).collect()
}

/// `object` with the fields of `changes`.
fn with(object: &Value, changes: Value) -> Value {
    let mut object = object.clone();
    if let (Some(fields), Value::Object(changes)) = (object.as_object_mut(), changes) {
        fields.extend(changes);
    }
    object
}

fn anthropic(turn: &Turn, id: &str, model: &str) -> (Value, Vec<Value>) {
    let (block, empty, delta, stop) = match turn {
        Turn::Say(text) => (
            json!({"type": "text", "text": text}),
            json!({"text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
        Turn::Call { tool, input } => (
            json!({"type": "tool_use", "id": id, "name": tool, "input": input}),
            json!({"input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
    };
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let opening = json!({
        "type": "message", "id": format!("msg_{id}"), "role": "assistant", "model": model,
        "content": [], "stop_reason": null, "stop_sequence": null, "usage": usage,
    });
    let ending = json!({"stop_reason": stop, "stop_sequence": null});
    let events = vec![
        json!({"type": "message_start", "message": opening}),
        json!({"type": "content_block_start", "index": 0, "content_block": with(&block, empty)}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": ending, "usage": usage}),
        json!({"type": "message_stop"}),
    ];
    (with(&opening, json!({"content": [block], "stop_reason": stop})), events)
}

fn responses(turn: &Turn, id: &str, model: &str) -> (Value, Vec<Value>) {
    let item = match turn {
        Turn::Say(text) => json!({
            "type": "message", "id": "msg_0", "role": "assistant",
            "content": [{"type": "output_text", "text": text, "annotations": []}],
        }),
        Turn::Call { tool, input } => {
            let call = json!({"id": format!("fc_{id}"), "call_id": id, "name": tool});
            match input {
                Value::String(_) => {
                    with(&call, json!({"type": "custom_tool_call", "input": input}))
                }
                _ => with(&call, json!({"type": "function_call", "arguments": input.to_string()})),
            }
        }
    };
    let item = with(&item, json!({"status": "completed"}));
    let opening = json!({
        "id": "resp_0", "object": "response", "created_at": 0, "model": model,
        "status": "in_progress", "output": [],
    });
    let usage = json!({"input_tokens": 1, "output_tokens": 1, "total_tokens": 2});
    let whole = with(&opening, json!({"status": "completed", "output": [item], "usage": usage}));
    let events = vec![
        json!({"type": "response.created", "response": opening}),
        json!({"type": "response.output_item.added", "output_index": 0, "item": item}),
        json!({"type": "response.output_item.done", "output_index": 0, "item": item}),
        json!({"type": "response.completed", "response": whole}),
    ];
    (whole, events)
}

fn chat(turn: &Turn, id: &str, model: &str) -> (Value, Vec<Value>) {
    let (message, finish) = match turn {
        Turn::Say(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Turn::Call { tool, input } => {
            let function = json!({"name": tool, "arguments": input.to_string()});
            let call = json!({"index": 0, "id": id, "type": "function", "function": function});
            (json!({"role": "assistant", "content": null, "tool_calls": [call]}), "tool_calls")
        }
    };
    let usage = json!({"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2});
    let completion = |object: &str, part: &str| {
        let choice = json!({"index": 0, part: message, "finish_reason": finish});
        json!({"id": "chatcmpl-0", "object": object, "created": 0, "model": model, "choices": [choice], "usage": usage})
    };
    (completion("chat.completion", "message"), vec![completion("chat.completion.chunk", "delta")])
}

fn gemini(turn: &Turn, id: &str) -> (Value, Vec<Value>) {
    let part = match turn {
        Turn::Say(text) => json!({"text": text}),
        Turn::Call { tool, input } => {
            json!({"functionCall": {"id": id, "name": tool, "args": input}})
        }
    };
    let content = json!({"role": "model", "parts": [part]});
    let whole = json!({
        "candidates": [{"index": 0, "content": content, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    });
    (whole.clone(), vec![whole])
}
