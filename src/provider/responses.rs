//! OpenAI's Responses API, the only one in which its newer models take tools.

use serde_json::{Value, json};

use super::api::Protocol;
use super::endpoint::Endpoint;
use super::http::reason_in;
use super::openai::{ChatCompletions, call_of};
use super::{Failure, FailureKind, FinishReason, Reply, Request};
use crate::transcript::Tokens;
use crate::transcript::fields::{list, text};

pub struct Responses;

impl Protocol for Responses {
    fn headers(&self, endpoint: &Endpoint) -> Vec<(&'static str, String)> {
        ChatCompletions.headers(endpoint)
    }

    /// Asks for a stream, because networks drop a connection that is silent while a model reasons.
    fn body(&self, _: &Endpoint, model: &str, request: &Request) -> Value {
        let mut body = json!({
            "model": model,
            "max_output_tokens": request.max_tokens,
            "stream": true,
            "store": false,
            "instructions": request.system,
            "input": [{"role": "user", "content": request.prompt}],
        });
        if let Some(tool) = request.tool {
            body["tools"] = json!([{
                "type": "function",
                "name": tool.name,
                "description": tool.description,
                "parameters": tool.input,
                "strict": false,
            }]);
        }
        body
    }

    fn reply(&self, body: &str) -> Result<Reply, Failure> {
        // Some gateways answer with the whole response, whatever was asked.
        let response: Value = serde_json::from_str(body).or_else(|_| gather(body))?;
        if !response["error"].is_null() {
            return Err(failure(&response["error"]));
        }
        let output =
            response["output"].as_array().ok_or_else(|| Failure::garbled(reason_in(body)))?;
        let messages = output.iter().filter(|item| item["type"] == "message");
        let parts: Vec<_> = messages.flat_map(|item| list(&item["content"])).collect();
        let calls = output.iter().filter(|item| item["type"] == "function_call");
        let count =
            |place: &str| response["usage"].pointer(place).and_then(Value::as_u64).unwrap_or(0);
        Ok(Reply {
            text: parts
                .iter()
                .flat_map(|part| [text(&part["text"]), text(&part["refusal"])])
                .collect(),
            calls: calls.filter_map(call_of).collect(),
            stop: match text(&response["incomplete_details"]["reason"]) {
                "content_filter" => FinishReason::Refused,
                _ if parts.iter().any(|part| part["type"] == "refusal") => FinishReason::Refused,
                _ if response["status"] == "incomplete" => FinishReason::CutOff,
                _ => FinishReason::Finished,
            },
            tokens: Tokens::new(count("/input_tokens"), count("/output_tokens")).cached(
                count("/input_tokens_details/cached_tokens"),
                count("/input_tokens_details/cache_write_tokens"),
            ),
            model: response["model"].as_str().map(str::to_owned),
        })
    }
}

/// The response that a stream ends with. Some servers send its items only one by one.
fn gather(stream: &str) -> Result<Value, Failure> {
    let (mut items, mut has_begun) = (Vec::new(), false);
    for data in stream.lines().filter_map(|line| line.strip_prefix("data:")) {
        let Ok(mut event @ Value::Object(_)) = serde_json::from_str(data) else { break };
        has_begun = true;
        match text(&event["type"]) {
            "error" => return Err(failure(event.get("error").unwrap_or(&event))),
            "response.output_item.done" => items.push(event["item"].take()),
            "response.completed" | "response.incomplete" | "response.failed"
                if event["response"].is_object() =>
            {
                let mut response = event["response"].take();
                if list(&response["output"]).is_empty() {
                    response["output"] = items.into();
                }
                return Ok(response);
            }
            _ => {}
        }
    }
    Err(match has_begun {
        true => Failure::new(FailureKind::Crashed, "the stream ended early"),
        false => Failure::garbled(reason_in(stream)),
    })
}

/// This API reports some errors after it has answered 200.
fn failure(error: &Value) -> Failure {
    let kind = match text(&error["code"]) {
        "rate_limit_exceeded" | "server_is_overloaded" | "slow_down" => FailureKind::Throttled,
        "insufficient_quota" => FailureKind::Quota,
        "context_length_exceeded" | "invalid_prompt" => FailureKind::Rejected,
        _ => FailureKind::Crashed,
    };
    Failure::new(kind, reason_in(&json!({"error": error}).to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stream(events: &[Value]) -> Result<Reply, Failure> {
        Responses
            .reply(&events.iter().map(|event| format!("data: {event}\n\n")).collect::<String>())
    }

    #[test]
    fn items_are_read_from_the_response_or_else_from_its_stream() {
        let call =
            json!({"type": "function_call", "name": "Skill", "arguments": r#"{"skill":"a"}"#});
        let done = json!({"type": "response.output_item.done", "item": call});
        let end = json!({"type": "response.completed", "response": {"usage": {"input_tokens": 7}}});
        let reply = stream(&[done.clone(), end]).unwrap();
        assert_eq!((&reply.calls[0].input, reply.tokens.input_tokens), (&json!({"skill": "a"}), 7));
        let whole = json!({"output": [{"type": "reasoning"}, call], "error": null});
        assert_eq!(Responses.reply(&whole.to_string()).unwrap().calls, reply.calls);
        assert_eq!(stream(&[done]).unwrap_err().message, "the stream ended early");
    }

    #[test]
    fn an_error_after_a_200_is_no_reply() {
        let error = json!({"code": "insufficient_quota", "message": "Pay"});
        let failed = json!({"type": "response.failed", "response": {"error": error}});
        assert_eq!(stream(&[failed]), Err(Failure::new(FailureKind::Quota, "Pay")));
        for body in ["<html>", "{}", "[]", "data: 5"] {
            assert_eq!(Responses.reply(body).unwrap_err().kind, FailureKind::Rejected, "{body}");
        }
    }
}
