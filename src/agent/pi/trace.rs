//! Reads pi's `--mode json` events. pi has no tool for skills: its model reads the SKILL.md.

use std::collections::HashMap;

use serde_json::Value;

use super::TOOLS;
use crate::agent::live::{TraceReader, Turn, joined_text, list, text};
use crate::agent::tools::{OpenCall, Outcome};
use crate::agent::{Failure, FailureKind, Tokens, Trace};

pub struct Reader<'a> {
    turn: Turn<'a>,
    open: HashMap<String, OpenCall>,
}

impl TraceReader for Reader<'_> {
    fn read(&mut self, event: &Value, trace: &mut Trace) {
        let (message, id) = (&event["message"], text(&event["toolCallId"]));
        match text(&event["type"]) {
            "message_end" if message["role"] == "assistant" => reply(message, trace),
            "message_end" if message["role"] == "user" => self.prompt(message, trace),
            "tool_execution_start" => {
                let tool = TOOLS.common(text(&event["toolName"]));
                self.open.insert(id.to_owned(), OpenCall::start(tool, &event["args"], trace));
            }
            "tool_execution_end" => self.finish(id, event, trace),
            "turn_end" => trace.rounds += usize::from(!list(&event["toolResults"]).is_empty()),
            "agent_end" => trace.ended = trace.answered,
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(turn: Turn<'a>) -> Self {
        Self { turn, open: HashMap::new() }
    }

    /// pi replaces a leading `/skill:name` with the skill's text and its place.
    fn prompt(&self, message: &Value, trace: &mut Trace) {
        let sent = joined_text(&message["content"]);
        let tag =
            sent.lines().next().filter(|_| self.turn.prompt.trim_start().starts_with("/skill:"));
        let file = tag.and_then(|tag| tag.split_once(" location=\"")?.1.strip_suffix("\">"));
        if let Some(skill) = file.and_then(|file| self.turn.installation.at_path(file)) {
            trace.load(&skill.id);
        }
    }

    fn finish(&mut self, id: &str, event: &Value, trace: &mut Trace) {
        let Some(call) = self.open.remove(id) else { return };
        let result = joined_text(&event["result"]["content"]);
        let outcome = match event["isError"].as_bool() {
            Some(true) if result.starts_with("Tool ") && result.ends_with(" not found") => {
                Outcome::Denied
            }
            Some(true) => Outcome::Failed,
            _ => Outcome::Done,
        };
        call.finish(&result, outcome, self.turn.installation, trace);
    }
}

/// A failed request is reported as a reply, and pi then exits with 0.
fn reply(message: &Value, trace: &mut Trace) {
    if let Some(failure) = failure(message) {
        trace.failure = Some(failure);
        return;
    }
    trace.answered = true;
    trace.model = message["model"].as_str().map(str::to_owned);
    let usage = &message["usage"];
    let number = |key| usage[key].as_u64().unwrap_or(0);
    trace.tokens += Tokens {
        input_tokens: ["input", "cacheRead", "cacheWrite"]
            .map(number)
            .into_iter()
            .fold(0, u64::saturating_add),
        output_tokens: number("output"),
        cost_usd: usage["cost"]["total"].as_f64().filter(|&cost| cost > 0.0),
    };
    let said = joined_text(&message["content"]);
    if !said.is_empty() {
        trace.say(&said);
    }
}

fn failure(reply: &Value) -> Option<Failure> {
    let content = list(&reply["content"]);
    match text(&reply["stopReason"]) {
        "error" | "aborted" => {
            let cause = reply["errorMessage"].as_str().unwrap_or("pi reported an error");
            let status = cause.split(' ').next().and_then(|word| word.parse().ok());
            Some(Failure::classify(status, cause))
        }
        "length" if !content.iter().any(|block| block["type"] == "toolCall") => {
            Some(Failure::cut_off())
        }
        // pi takes any answer with status 200, even a web page, for a reply that says nothing.
        _ if content.is_empty() && reply["usage"]["totalTokens"] == 0 => Some(Failure::new(
            FailureKind::Crashed,
            "pi got no reply from a model; check --base-url and any proxy",
        )),
        _ => None,
    }
}
