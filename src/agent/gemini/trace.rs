//! Reads Gemini CLI's `stream-json` events.

use std::collections::HashMap;

use serde_json::Value;

use super::TOOLS;
use crate::agent::reader::{EventReader, ReadContext, RunState};
use crate::agent::tools::OpenCall;
use crate::provider::{Failure, FailureKind};
use crate::transcript::fields::text;
use crate::transcript::{CallStatus, End, Tokens};

pub struct Reader<'a> {
    context: ReadContext<'a>,
    open: HashMap<String, OpenCall>,
}

impl EventReader for Reader<'_> {
    fn read(&mut self, event: &Value, run: &mut RunState) {
        match text(&event["type"]) {
            "init" => run.transcript.model = event["model"].as_str().map(str::to_owned),
            "message" if event["role"] == "assistant" => {
                run.answered = true;
                run.transcript.extend_message(text(&event["content"]));
            }
            "tool_use" => {
                let tool = TOOLS.common(text(&event["tool_name"]));
                let call = OpenCall::start(tool, &event["parameters"], run);
                self.open.insert(text(&event["tool_id"]).to_owned(), call);
            }
            "tool_result" => self.finish(event, run),
            "result" => result(event, run),
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(context: ReadContext<'a>) -> Self {
        Self { context, open: HashMap::new() }
    }

    fn finish(&mut self, event: &Value, run: &mut RunState) {
        let Some(call) = self.open.remove(text(&event["tool_id"])) else { return };
        let status = match text(&event["error"]["type"]) {
            _ if event["status"] == "success" => CallStatus::Done,
            "policy_violation" | "tool_not_registered" => CallStatus::Denied,
            _ => CallStatus::Failed,
        };
        let output = text(&event["output"]);
        call.finish(output, status, self.context.skills, run);
        // A denied call still shows the model's choice.
        if call.tool == "Skill" && status != CallStatus::Failed {
            let folder =
                output.split_once("loaded from `").and_then(|(_, rest)| rest.split('`').next());
            call.load_named(folder, self.context.skills, run);
        }
        run.rounds += usize::from(self.open.is_empty());
    }
}

fn result(event: &Value, run: &mut RunState) {
    let stats = &event["stats"];
    let number = |key| stats[key].as_u64().unwrap_or(0);
    let (input_tokens, output_tokens) = (number("input_tokens"), number("output_tokens"));
    run.transcript.tokens = Tokens::new(input_tokens, output_tokens).cached(number("cached"), 0);
    if event["status"] != "success" {
        let message = event["error"]["message"].as_str().unwrap_or("Gemini CLI reported an error");
        run.failure = Some(failure(message));
    } else if !run.answered && input_tokens == 0 {
        let message = "Gemini CLI handled the prompt itself, and no model saw it";
        run.failure = Some(Failure::new(FailureKind::Rejected, message));
    } else {
        run.end(End::Finished);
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
