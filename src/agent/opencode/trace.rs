//! Reads opencode's `--format json` events.

use serde_json::Value;

use super::TOOLS;
use crate::agent::reader::{EventReader, ReadContext, RunState};
use crate::agent::tools::OpenCall;
use crate::provider::{Failure, FailureKind};
use crate::transcript::fields::text;
use crate::transcript::{CallStatus, End, Tokens};

/// opencode asks again without end while replies give no reason for stopping.
const MAX_IDLE_STEPS: usize = 3;

pub struct Reader<'a> {
    context: ReadContext<'a>,
    /// Whether the present step called a tool, after which another step follows.
    called: bool,
    /// Steps that neither called a tool nor ended the turn.
    idle_steps: usize,
}

impl EventReader for Reader<'_> {
    fn read(&mut self, event: &Value, run: &mut RunState) {
        let part = &event["part"];
        match text(&event["type"]) {
            "step_start" => (self.called, run.transcript.end) = (false, End::Stopped),
            "text" => run.say(text(&part["text"])),
            "tool_use" => self.call(part, run),
            "step_finish" => self.finish_step(part, run),
            "error" => {
                let (error, data) = (&event["error"], &event["error"]["data"]);
                let message = data["message"].as_str().or(error["name"].as_str());
                let message = message.unwrap_or("opencode reported an error");
                run.failure = Some(Failure::classify(data["statusCode"].as_u64(), message));
            }
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(context: ReadContext<'a>) -> Self {
        Self { context, called: false, idle_steps: 0 }
    }

    /// A call is reported once, with its result.
    fn call(&mut self, part: &Value, run: &mut RunState) {
        self.called = true;
        let state = &part["state"];
        let (result, status) = match state["error"].as_str() {
            None => (text(&state["output"]), CallStatus::Done),
            Some(error) if error.starts_with("The user") => (error, CallStatus::Denied),
            Some(error) => (error, CallStatus::Failed),
        };
        let call = OpenCall::start(TOOLS.common(text(&part["tool"])), &state["input"], run);
        call.finish(result, status, self.context.skills, run);
        // Loading also lists the skill's files with ripgrep, and fails where that cannot be had.
        // The model chose the skill all the same.
        let is_unknown = status == CallStatus::Failed && result.contains("Available skills");
        if call.tool == "Skill" && call.input["name"].is_string() && !is_unknown {
            call.load_named(state["metadata"]["dir"].as_str(), self.context.skills, run);
        }
    }

    fn finish_step(&mut self, part: &Value, run: &mut RunState) {
        let number = |pointer| part["tokens"].pointer(pointer).and_then(Value::as_u64).unwrap_or(0);
        run.transcript.tokens += Tokens {
            cost_usd: part["cost"].as_f64().filter(|&cost| cost > 0.0),
            ..Tokens::new(number("/input"), number("/output").saturating_add(number("/reasoning")))
                .plus_cached(number("/cache/read"), number("/cache/write"))
        };
        // A step that got no reply has no `step_start`.
        if std::mem::take(&mut self.called) {
            run.rounds += 1;
        } else if part["reason"] == "length" {
            run.failure = Some(Failure::cut_off());
        } else if matches!(text(&part["reason"]), "stop" | "content-filter") {
            run.end(End::Finished);
        } else {
            self.idle_steps += 1;
            if self.idle_steps == MAX_IDLE_STEPS {
                let message =
                    "opencode got no finished reply from a model; check --base-url and any proxy";
                run.failure = Some(Failure::new(FailureKind::Crashed, message));
            }
        }
    }
}
