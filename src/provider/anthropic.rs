//! The Anthropic Messages API.

use serde::Deserialize;
use serde_json::{Value, json};

use super::api::Protocol;
use super::endpoint::Endpoint;
use super::http::reason_in;
use super::{ANTHROPIC, Failure, FailureKind, FinishReason, Reply, Request, ToolUse};
use crate::transcript::Tokens;

pub struct Messages;

impl Protocol for Messages {
    fn headers(&self, endpoint: &Endpoint) -> Vec<(&'static str, String)> {
        let key = endpoint.key.iter().map(|key| {
            if key.variable == ANTHROPIC.provider.sdk_key.unwrap_or_default() {
                ("authorization", format!("Bearer {}", key.secret))
            } else {
                ("x-api-key", key.secret.clone())
            }
        });
        key.chain([("anthropic-version", "2023-06-01".into())]).collect()
    }

    /// Asks for a stream, because networks drop a connection that is silent through a long reply.
    fn body(&self, _: &Endpoint, model: &str, request: &Request) -> Value {
        let mut body = json!({
            "model": model,
            "max_tokens": request.max_tokens,
            "stream": true,
            "system": [{"type": "text", "text": request.system, "cache_control": {"type": "ephemeral"}}],
            "messages": [{"role": "user", "content": request.prompt}],
        });
        if let Some(tool) = request.tool {
            body["tools"] = json!([
                {"name": tool.name, "description": tool.description, "input_schema": tool.input}
            ]);
        }
        body
    }

    fn reply(&self, body: &str) -> Result<Reply, Failure> {
        // Some gateways answer with the whole message, whatever was asked.
        let message = serde_json::from_str(body).or_else(|_| gather(body))?;
        Ok(message.into_reply())
    }
}

#[derive(Deserialize)]
struct Message {
    model: Option<String>,
    content: Vec<Block>,
    stop_reason: Option<String>,
    #[serde(default)]
    usage: Usage,
}

/// Text has `text` and a tool call has `name`. Other kinds, such as thinking, have neither.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    text: String,
    name: Option<String>,
    input: Value,
    /// In a stream, the input as far as it has come.
    partial_json: String,
}

#[derive(Default, Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Event {
    MessageStart {
        message: Message,
    },
    ContentBlockStart {
        content_block: Block,
    },
    ContentBlockDelta {
        index: usize,
        delta: Block,
    },
    MessageDelta {
        delta: Ending,
        #[serde(default)]
        usage: Usage,
    },
    MessageStop,
    Error {
        error: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Ending {
    stop_reason: Option<String>,
}

/// Joins a stream of events into the message that they spell out.
fn gather(stream: &str) -> Result<Message, Failure> {
    let mut so_far: Option<Message> = None;
    for data in stream.lines().filter_map(|line| line.strip_prefix("data:")) {
        let Ok(event) = serde_json::from_str(data) else { break };
        match (event, &mut so_far) {
            (Event::Error { error }, _) => {
                let busy =
                    error["type"] == "overloaded_error" || error["type"] == "rate_limit_error";
                let kind = if busy { FailureKind::Throttled } else { FailureKind::Crashed };
                return Err(Failure::new(kind, reason_in(data)));
            }
            (Event::MessageStart { message }, _) => so_far = Some(message),
            (Event::MessageStop, _) => return so_far.ok_or_else(|| Failure::garbled(stream)),
            (event, Some(message)) => message.apply(event),
            (_, None) => {}
        }
    }
    Err(match so_far {
        Some(_) => Failure::new(FailureKind::Crashed, "the stream ended early"),
        None => Failure::garbled(reason_in(stream)),
    })
}

impl Message {
    fn apply(&mut self, event: Event) {
        match event {
            Event::ContentBlockStart { content_block } => self.content.push(content_block),
            Event::ContentBlockDelta { index, delta } => {
                if let Some(block) = self.content.get_mut(index) {
                    block.text += &delta.text;
                    block.partial_json += &delta.partial_json;
                }
            }
            Event::MessageDelta { delta, usage } => {
                self.stop_reason = delta.stop_reason;
                self.usage.input_tokens = usage.input_tokens.or(self.usage.input_tokens);
                self.usage.output_tokens = usage.output_tokens.or(self.usage.output_tokens);
            }
            _ => {}
        }
    }

    fn into_reply(self) -> Reply {
        let usage = self.usage;
        let [input, output, read, written] = [
            usage.input_tokens,
            usage.output_tokens,
            usage.cache_read_input_tokens,
            usage.cache_creation_input_tokens,
        ]
        .map(Option::unwrap_or_default);
        Reply {
            text: self.content.iter().map(|block| block.text.as_str()).collect(),
            calls: self.content.into_iter().filter_map(Block::into_call).collect(),
            stop: match self.stop_reason.as_deref() {
                Some("max_tokens" | "model_context_window_exceeded") => FinishReason::CutOff,
                Some("refusal") => FinishReason::Refused,
                _ => FinishReason::Finished,
            },
            tokens: Tokens::new(input, output).plus_cached(read, written),
            model: self.model,
        }
    }
}

impl Block {
    fn into_call(self) -> Option<ToolUse> {
        let input = match self.partial_json.as_str() {
            "" => self.input,
            json => serde_json::from_str(json).unwrap_or_default(),
        };
        Some(ToolUse { name: self.name?, input })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = r#"data: {"type":"message_start","message":{"content":[],"usage":{"input_tokens":5,"cache_read_input_tokens":100}}}
data: {"type":"ping"}
data: {"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":""}}
data: {"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"hm"}}
data: {"type":"content_block_start","index":1,"content_block":{"type":"tool_use","name":"Skill","input":{}}}
data: {"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":"{\"skill\":"}}
"#;

    #[test]
    fn a_stream_is_joined_without_its_thinking_and_with_its_cached_tokens() {
        let end = r#"data:{"type":"content_block_delta","index":1,"delta":{"partial_json":"\"a\"}"}}
data: {"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":7}}
data: {"type":"message_stop"}"#;
        let reply = Messages.reply(&format!("{START}{end}").replace('\n', "\r\n")).unwrap();
        assert_eq!(reply.text, "");
        assert_eq!(reply.calls, [ToolUse { name: "Skill".into(), input: json!({"skill": "a"}) }]);
        assert_eq!((reply.tokens.input_tokens, reply.tokens.output_tokens), (105, 7));
    }

    #[test]
    fn a_stream_that_fails_or_breaks_off_is_no_reply() {
        let error =
            r#"data: {"type":"error","error":{"type":"overloaded_error","message":"Full"}}"#;
        assert_eq!(
            Messages.reply(&format!("{START}{error}")),
            Err(Failure::new(FailureKind::Throttled, "Full"))
        );
        assert_eq!(Messages.reply(START).unwrap_err().kind, FailureKind::Crashed);
        assert_eq!(Messages.reply("<html>"), Err(Failure::garbled("<html>")));
    }

    #[test]
    fn a_whole_message_is_read_too() {
        let body = r#"{"content":[{"type":"text","text":"Hi"}],"stop_reason":"max_tokens"}"#;
        let reply = Messages.reply(body).unwrap();
        assert_eq!((reply.text.as_str(), reply.stop), ("Hi", FinishReason::CutOff));
    }
}
