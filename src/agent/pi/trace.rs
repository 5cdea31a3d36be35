//! Reads pi's `--mode json` events. pi has no tool for skills: its model reads the SKILL.md.

use std::collections::HashMap;

use serde_json::Value;

use super::TOOLS;
use crate::agent::reader::{EventReader, ReadContext, RunState};
use crate::agent::tools::OpenCall;
use crate::provider::{Failure, FailureKind};
use crate::transcript::fields::{joined_text, list, text};
use crate::transcript::{CallStatus, End, Tokens};

pub struct Reader<'a> {
    context: ReadContext<'a>,
    open: HashMap<String, OpenCall>,
}

impl EventReader for Reader<'_> {
    fn read(&mut self, event: &Value, run: &mut RunState) {
        let (message, id) = (&event["message"], text(&event["toolCallId"]));
        match text(&event["type"]) {
            "message_end" if message["role"] == "assistant" => reply(message, run),
            "message_end" if message["role"] == "user" => self.prompt(message, run),
            "tool_execution_start" => {
                let tool = TOOLS.common(text(&event["toolName"]));
                self.open.insert(id.to_owned(), OpenCall::start(tool, &event["args"], run));
            }
            "tool_execution_end" => self.finish(id, event, run),
            "turn_end" => run.rounds += usize::from(!list(&event["toolResults"]).is_empty()),
            "agent_end" if run.answered => run.end(End::Finished),
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(context: ReadContext<'a>) -> Self {
        Self { context, open: HashMap::new() }
    }

    /// pi replaces a leading `/skill:name` with the skill's text and its place.
    fn prompt(&self, message: &Value, run: &mut RunState) {
        let sent = joined_text(&message["content"]);
        let tag =
            sent.lines().next().filter(|_| self.context.prompt.trim_start().starts_with("/skill:"));
        let file = tag.and_then(|tag| tag.split_once(" location=\"")?.1.strip_suffix("\">"));
        if let Some(skill) = file.and_then(|file| self.context.skills.at_path(file)) {
            run.transcript.add_load(&skill.id);
        }
    }

    fn finish(&mut self, id: &str, event: &Value, run: &mut RunState) {
        let Some(call) = self.open.remove(id) else { return };
        let result = joined_text(&event["result"]["content"]);
        let status = match event["isError"].as_bool() {
            Some(true) if result.starts_with("Tool ") && result.ends_with(" not found") => {
                CallStatus::Denied
            }
            Some(true) => CallStatus::Failed,
            _ => CallStatus::Done,
        };
        call.finish(&result, status, self.context.skills, run);
    }
}

/// A failed request is reported as a reply, and pi then exits with 0.
fn reply(message: &Value, run: &mut RunState) {
    if let Some(failure) = failure(message) {
        run.failure = Some(failure);
        return;
    }
    run.transcript.model = message["model"].as_str().map(str::to_owned);
    let usage = &message["usage"];
    let number = |key| usage[key].as_u64().unwrap_or(0);
    run.transcript.tokens += Tokens {
        cost_usd: usage["cost"]["total"].as_f64().filter(|&cost| cost > 0.0),
        ..Tokens::new(number("input"), number("output"))
            .plus_cached(number("cacheRead"), number("cacheWrite"))
    };
    run.say(&joined_text(&message["content"]));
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
