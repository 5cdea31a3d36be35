//! Reads Copilot CLI's `--output-format json` events. Only its session file counts tokens.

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
    tokens: Tokens,
    /// Whether the last reply ran out of tokens, which no event says.
    was_cut_off: bool,
}

impl EventReader for Reader<'_> {
    fn read(&mut self, event: &Value, run: &mut RunState) {
        let data = &event["data"];
        run.transcript.tokens = self.tokens;
        match text(&event["type"]) {
            "assistant.message" => {
                run.transcript.model = data["model"].as_str().map(str::to_owned);
                run.say(text(&data["content"]));
            }
            "tool.execution_start" => {
                let call =
                    OpenCall::start(TOOLS.common(text(&data["toolName"])), &data["arguments"], run);
                self.open.insert(text(&data["toolCallId"]).to_owned(), call);
            }
            "tool.execution_complete" => self.finish(data, run),
            "model.call_failure" => {
                let failure = failure_of(data, "errorMessage");
                run.throttled |= failure.kind == FailureKind::Throttled;
                // Its own retries would take a minute. Only a GitHub token can be renewed.
                if failure.kind == FailureKind::Quota
                    || (failure.kind == FailureKind::Login && data["isByok"] == true)
                {
                    run.failure = Some(failure);
                }
            }
            "session.error" => run.failure = Some(failure_of(data, "message")),
            "result" if run.failure.is_none() && event["exitCode"] == 0 => self.conclude(run),
            _ => {}
        }
    }

    fn read_session(&mut self, entry: &Value) {
        if entry["type"] == "session.usage_record" {
            let usage = &entry["data"]["usage"];
            let number = |key| usage[key].as_u64().unwrap_or(0);
            self.tokens += Tokens::new(number("inputTokens"), number("outputTokens"))
                .cached(number("cacheReadTokens"), number("cacheWriteTokens"));
            self.was_cut_off = usage["finishReason"] == "length";
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(context: ReadContext<'a>) -> Self {
        Self { context, open: HashMap::new(), tokens: Tokens::default(), was_cut_off: false }
    }

    fn finish(&mut self, data: &Value, run: &mut RunState) {
        let Some(call) = self.open.remove(text(&data["toolCallId"])) else { return };
        let (result, status) = match text(&data["error"]["code"]) {
            _ if data["success"] == true => (&data["result"]["content"], CallStatus::Done),
            "denied" => (&data["error"]["message"], CallStatus::Denied),
            _ => (&data["error"]["message"], CallStatus::Failed),
        };
        let skills = self.context.skills;
        call.finish(text(result), status, skills, run);
        // A denied call still shows the model's choice.
        if call.tool == "Skill" && status != CallStatus::Failed {
            // It goes by the frontmatter's name, which may be another skill's folder.
            let name = text(&call.input["skill"]);
            let by_name = skills
                .skills
                .iter()
                .find(|one| one.name.split_whitespace().eq(name.split('-')) || one.name == name);
            run.transcript
                .add_load(by_name.or_else(|| skills.named(name)).map_or(name, |skill| &skill.id));
        }
        run.rounds += usize::from(self.open.is_empty());
    }

    fn conclude(&self, run: &mut RunState) {
        if self.was_cut_off {
            run.failure = Some(Failure::cut_off());
        } else if !run.answered {
            let message =
                "Copilot CLI finished with no reply from a model; check --base-url and any proxy";
            run.failure = Some(Failure::new(FailureKind::Crashed, message));
        } else {
            run.end(End::Finished);
        }
    }
}

fn failure_of(data: &Value, key: &str) -> Failure {
    let message = data[key].as_str().unwrap_or("Copilot CLI reported an error");
    Failure::classify(data["statusCode"].as_u64(), message)
}
