//! OpenAI's chat completions, as OpenAI, Gemini, Ollama, llama.cpp and vLLM speak them.

use serde_json::{Value, json};

use super::api::Protocol;
use super::endpoint::Endpoint;
use super::http::reason_in;
use super::{Failure, FailureKind, FinishReason, Reply, Request, ToolUse};
use crate::text::version_key;
use crate::transcript::Tokens;

pub struct ChatCompletions;

impl Protocol for ChatCompletions {
    fn headers(&self, endpoint: &Endpoint) -> Vec<(&'static str, String)> {
        endpoint.key.iter().map(|key| ("authorization", format!("Bearer {}", key.secret))).collect()
    }

    /// These servers cache a shared prefix unasked, and some reject a field that marks one.
    fn body(&self, endpoint: &Endpoint, model: &str, request: &Request) -> Value {
        let mut body = json!({
            "model": model,
            limit_field(&endpoint.host, model): request.max_tokens,
            "stream": false,
            "messages": [
                {"role": "system", "content": request.system},
                {"role": "user", "content": request.prompt},
            ],
        });
        if let Some(tool) = request.tool {
            let function = json!({"name": tool.name, "description": tool.description, "parameters": tool.input});
            body["tools"] = json!([{"type": "function", "function": function}]);
        }
        body
    }

    fn reply(&self, body: &str) -> Result<Reply, Failure> {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let choice = &json["choices"][0];
        let message = &choice["message"];
        let finish = choice["finish_reason"].as_str();
        // Gateways report a failure further on with a 200.
        if !json["error"].is_null() || finish == Some("error") {
            return Err(Failure::new(FailureKind::Crashed, reason_in(body)));
        }
        if !message.is_object() && finish.is_none() {
            return Err(Failure::garbled(reason_in(body)));
        }
        let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
        let count = |name: &str| json["usage"][name].as_u64().unwrap_or(0);
        let detail = |name| json["usage"]["prompt_tokens_details"][name].as_u64().unwrap_or(0);
        Ok(Reply {
            text: refusal.map_or_else(|| text_of(&message["content"]), str::to_owned),
            calls: items(&message["tool_calls"])
                .filter_map(|call| call_of(&call["function"]))
                .collect(),
            stop: match (refusal, finish) {
                (Some(_), _) | (_, Some("content_filter")) => FinishReason::Refused,
                (_, Some("length")) => FinishReason::CutOff,
                _ => FinishReason::Finished,
            },
            tokens: Tokens::new(count("prompt_tokens"), count("completion_tokens"))
                .cached(detail("cached_tokens"), detail("cache_write_tokens")),
            model: json["model"].as_str().map(str::to_owned),
        })
    }
}

/// OpenAI's reasoning models reject the older name, even behind a gateway. Other servers ignore the newer.
fn limit_field(host: &str, model: &str) -> &'static str {
    let is_openai = [".openai.com", ".openai.azure.com"].iter().any(|end| host.ends_with(end))
        || generation(model).first() >= Some(&5)
        || ["o1", "o3", "o4"].iter().any(|family| model.starts_with(family));
    if is_openai { "max_completion_tokens" } else { "max_tokens" }
}

/// `[5, 6]` for `gpt-5.6-sol`, and empty for a model of another family.
pub fn generation(model: &str) -> Vec<u64> {
    let number = model.strip_prefix("gpt-").and_then(|rest| rest.split('-').next());
    // Azure spells GPT-3.5 as `gpt-35`.
    number.filter(|number| *number != "35").map(version_key).unwrap_or_default()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text_of(content: &Value) -> String {
    match content.as_str() {
        Some(text) => text.into(),
        None => items(content).filter_map(|part| part["text"].as_str()).collect(),
    }
}

/// From a function's `name` and `arguments`.
pub fn call_of(function: &Value) -> Option<ToolUse> {
    let input = match &function["arguments"] {
        Value::String(json) => serde_json::from_str(json).unwrap_or_default(),
        parsed => parsed.clone(),
    };
    Some(ToolUse { name: function["name"].as_str()?.into(), input })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(choice: Value) -> Reply {
        ChatCompletions.reply(&json!({"choices": [choice]}).to_string()).unwrap()
    }

    #[test]
    fn the_variants_of_compatible_servers_are_read() {
        let parts = json!([{"type": "text", "text": "a"}, {"type": "text", "text": "b"}]);
        assert_eq!(read(json!({"message": {"content": parts, "tool_calls": null}})).text, "ab");
        for arguments in [json!({"skill": "a"}), json!(r#"{"skill": "a"}"#)] {
            let calls = json!([{"function": {"name": "Skill", "arguments": arguments}}]);
            let reply = read(json!({"message": {"tool_calls": calls}}));
            assert_eq!(reply.calls[0].input, json!({"skill": "a"}));
        }
        assert_eq!(read(json!({"finish_reason": "content_filter"})).stop, FinishReason::Refused);
    }

    #[test]
    fn the_limit_on_tokens_has_the_name_that_the_model_takes() {
        assert_eq!(limit_field("api.openai.com", "gpt-4.1"), "max_completion_tokens");
        assert_eq!(limit_field("localhost", "gpt-5-mini"), "max_completion_tokens");
        assert_eq!(limit_field("localhost", "gpt-6-astra"), "max_completion_tokens");
        assert_eq!(limit_field("localhost", "gpt-oss:20b"), "max_tokens");
    }

    #[test]
    fn a_200_without_a_reply_is_an_error() {
        let kind = |body| ChatCompletions.reply(body).unwrap_err().kind;
        assert_eq!(kind(r#"{"error": {"message": "upstream failed"}}"#), FailureKind::Crashed);
        assert_eq!(kind(r#"{"choices": []}"#), FailureKind::Rejected);
        assert_eq!(kind(""), FailureKind::Rejected);
    }
}
