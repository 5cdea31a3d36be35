//! Reads Gemini CLI's `stream-json` events.

use std::collections::HashMap;

use serde_json::Value;

use super::TOOLS;
use crate::agent::live::{TraceReader, Turn, text};
use crate::agent::tools::{OpenCall, Outcome};
use crate::agent::{Failure, FailureKind, Tokens, Trace};

pub struct Reader<'a> {
    turn: Turn<'a>,
    open: HashMap<String, OpenCall>,
    /// The reply so far, which comes in pieces.
    reply: String,
}

impl TraceReader for Reader<'_> {
    fn read(&mut self, event: &Value, trace: &mut Trace) {
        match text(&event["type"]) {
            "init" => trace.model = event["model"].as_str().map(str::to_owned),
            "message" if event["role"] == "assistant" => {
                self.add_to_reply(text(&event["content"]), trace)
            }
            "tool_use" => {
                self.reply.clear();
                let tool = TOOLS.common(text(&event["tool_name"]));
                let call = OpenCall::start(tool, &event["parameters"], trace);
                self.open.insert(text(&event["tool_id"]).to_owned(), call);
            }
            "tool_result" => self.finish(event, trace),
            "result" => result(event, trace),
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(turn: Turn<'a>) -> Self {
        Self { turn, open: HashMap::new(), reply: String::new() }
    }

    fn add_to_reply(&mut self, piece: &str, trace: &mut Trace) {
        // Once the trace has clipped the reply, more pieces would only cost memory.
        if self.reply.len() <= trace.output.len() {
            self.reply += piece;
            trace.say(&self.reply);
        }
    }

    fn finish(&mut self, event: &Value, trace: &mut Trace) {
        let Some(call) = self.open.remove(text(&event["tool_id"])) else { return };
        let outcome = match text(&event["error"]["type"]) {
            _ if event["status"] == "success" => Outcome::Done,
            "policy_violation" | "tool_not_registered" => Outcome::Denied,
            _ => Outcome::Failed,
        };
        let output = text(&event["output"]);
        call.finish(output, outcome, self.turn.installation, trace);
        // A denied call still shows the model's choice.
        if call.tool == "Skill" && outcome != Outcome::Failed {
            let folder =
                output.split_once("loaded from `").and_then(|(_, rest)| rest.split('`').next());
            call.load_named(folder, self.turn.installation, trace);
        }
        trace.rounds += usize::from(self.open.is_empty());
    }
}

fn result(event: &Value, trace: &mut Trace) {
    let stats = &event["stats"];
    let number = |key| stats[key].as_u64().unwrap_or(0);
    let (input_tokens, output_tokens) = (number("input_tokens"), number("output_tokens"));
    trace.tokens = Tokens { input_tokens, output_tokens, cost_usd: None };
    if event["status"] != "success" {
        let message = event["error"]["message"].as_str().unwrap_or("Gemini CLI reported an error");
        trace.failure = Some(failure(message));
    } else if !trace.answered && input_tokens == 0 {
        let message = "Gemini CLI handled the prompt itself, and no model saw it";
        trace.failure = Some(Failure::new(FailureKind::Rejected, message));
    } else {
        (trace.answered, trace.ended) = (true, true);
    }
}

fn failure(message: &str) -> Failure {
    let code = message.split_once("\"code\":").map(|(_, rest)| rest.trim_start());
    Failure::classify(code.and_then(|code| code.get(..3)?.parse().ok()), message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quota_that_comes_back_is_waited_for() {
        let spent = "[API Error: You exceeded your current quota.";
        assert_eq!(failure(spent).kind, FailureKind::Quota);
        assert_eq!(failure(&format!("{spent} Please retry in 20s.]")).kind, FailureKind::Throttled);
        assert_eq!(failure(r#"[API Error: {"error":{"code":404}}]"#).kind, FailureKind::Setup);
    }
}
