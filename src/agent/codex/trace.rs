//! Reads the events of `codex exec --json`. None of them says that a skill loaded.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::rollout::{Rollout, tokens};
use crate::agent::reader::{EventReader, ReadContext, RunState};
use crate::provider::{Failure, FailureKind};
use crate::transcript::{CallStatus, End, skills_read, unwrap_shell};

pub struct Reader<'a> {
    context: ReadContext<'a>,
    rollout: Rollout,
    /// Calls that have started and not finished, by id.
    open: HashMap<String, Option<usize>>,
    finished_calls: usize,
    /// Groups of calls that overlapped in time: the rounds, as far as the events show them.
    groups: usize,
    refusals: usize,
}

impl EventReader for Reader<'_> {
    fn read(&mut self, event: &Value, run: &mut RunState) {
        let kind = event["type"].as_str().unwrap_or_default();
        let item = &event["item"];
        // An item of type `error` is only a warning.
        let is_reply =
            kind == "turn.completed" || (kind.starts_with("item.") && item["type"] != "error");
        if is_reply {
            self.apply_rollout(run);
            run.answered = true;
            self.refusals = 0;
        }
        match kind {
            "item.started" | "item.completed" => self.item(item, kind == "item.completed", run),
            "turn.completed" => {
                run.transcript.tokens = tokens(&event["usage"]);
                run.end(End::Finished);
            }
            "turn.failed" => {
                let message =
                    event["error"]["message"].as_str().unwrap_or("Codex reported an error");
                run.failure = Some(Failure::classify(None, message));
            }
            "error" => self.retry_notice(event["message"].as_str().unwrap_or_default(), run),
            _ => {}
        }
        let rollout = &self.rollout;
        let round_is_open = !self.open.is_empty() || self.finished_calls < rollout.calls;
        run.rounds = if rollout.rounds == 0 {
            self.groups
        } else {
            rollout.rounds - usize::from(round_is_open)
        };
    }

    fn read_session(&mut self, entry: &Value) {
        self.rollout.read(entry);
    }
}

impl<'a> Reader<'a> {
    pub fn new(context: ReadContext<'a>) -> Self {
        let rollout = Rollout::default();
        Self { context, rollout, open: HashMap::new(), finished_calls: 0, groups: 0, refusals: 0 }
    }

    fn apply_rollout(&mut self, run: &mut RunState) {
        if run.transcript.session_entries == 0 {
            if !run.answered {
                self.infer_dollar_loads(run);
            }
            return;
        }
        let rollout = &mut self.rollout;
        for path in rollout.injected.drain(..) {
            let builtin = path.rsplit(['/', '\\']).nth(1).unwrap_or_default();
            run.transcript
                .add_load(self.context.skills.at_path(&path).map_or(builtin, |skill| &skill.id));
        }
        run.transcript.model.clone_from(&rollout.model);
        run.transcript.tokens = rollout.tokens.unwrap_or(run.transcript.tokens);
    }

    /// For a Codex that keeps no session file: it answered, with one installed skill of that name.
    fn infer_dollar_loads(&self, run: &mut RunState) {
        for mention in self.context.prompt.split('$').skip(1) {
            let name =
                mention.split(|c: char| !(c.is_alphanumeric() || matches!(c, '-' | '_'))).next();
            let mut namesakes =
                self.context.skills.skills.iter().filter(|skill| Some(skill.name.as_str()) == name);
            if let (Some(skill), None) = (namesakes.next(), namesakes.next()) {
                run.transcript.add_load(&skill.id);
            }
        }
    }

    fn retry_notice(&mut self, message: &str, run: &mut RunState) {
        let failure = Failure::classify(None, message);
        run.throttled |= failure.kind == FailureKind::Throttled;
        // One refusal may be a token that is about to be refreshed.
        self.refusals += usize::from(failure.kind == FailureKind::Login);
        if self.refusals > 1 {
            run.failure = Some(failure);
        }
    }

    fn item(&mut self, item: &Value, completed: bool, run: &mut RunState) {
        let text = |key: &str| item[key].as_str().unwrap_or_default();
        let (tool, input) = match text("type") {
            "agent_message" => return run.say(text("text")),
            "command_execution" => ("Bash", json!({"command": unwrap_shell(text("command"))})),
            "file_change" => ("Edit", json!({"changes": item["changes"]})),
            "mcp_tool_call" => (text("tool"), item["arguments"].clone()),
            "web_search" => ("WebSearch", json!({"query": text("query")})),
            _ => return,
        };
        let position =
            self.open.remove(text("id")).unwrap_or_else(|| run.transcript.start_call(tool, input));
        if !completed {
            self.open.insert(text("id").to_owned(), position);
            return;
        }
        let output = text("aggregated_output");
        let status =
            if text("status") == "completed" { CallStatus::Done } else { CallStatus::Failed };
        run.transcript.finish_call(position, output, status);
        for skill in skills_read(self.context.skills, text("command"), output) {
            run.transcript.add_load(&skill.id);
        }
        self.finished_calls += 1;
        self.groups += usize::from(self.open.is_empty());
    }
}
