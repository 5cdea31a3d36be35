//! Reads the events of `codex exec --json`. None of them says that a skill loaded.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::driver::HOME_FOLDER;
use super::rollout::{Rollout, tokens};
use crate::agent::live::{TraceReader, Turn, skills_read, unwrap_shell};
use crate::agent::{Failure, FailureKind, Trace};

pub struct Reader<'a> {
    turn: Turn<'a>,
    rollout: Rollout,
    /// Calls that have started and not finished, by id.
    open: HashMap<String, Option<usize>>,
    finished_calls: usize,
    /// Groups of calls that overlapped in time: the rounds, as far as the events show them.
    groups: usize,
    refusals: usize,
}

impl TraceReader for Reader<'_> {
    fn read(&mut self, event: &Value, trace: &mut Trace) {
        let kind = event["type"].as_str().unwrap_or_default();
        let item = &event["item"];
        // An item of type `error` is only a warning.
        let is_reply =
            kind == "turn.completed" || (kind.starts_with("item.") && item["type"] != "error");
        if is_reply {
            self.read_rollout(trace);
            trace.answered = true;
            self.refusals = 0;
        }
        match kind {
            "item.started" | "item.completed" => self.item(item, kind == "item.completed", trace),
            "turn.completed" => {
                trace.tokens = tokens(&event["usage"]);
                trace.ended = true;
            }
            "turn.failed" => {
                let message =
                    event["error"]["message"].as_str().unwrap_or("Codex reported an error");
                trace.failure = Some(Failure::classify(None, message));
            }
            "error" => self.retry_notice(event["message"].as_str().unwrap_or_default(), trace),
            _ => {}
        }
        let facts = &self.rollout.facts;
        let round_is_open = !self.open.is_empty() || self.finished_calls < facts.calls;
        trace.rounds =
            if facts.rounds == 0 { self.groups } else { facts.rounds - usize::from(round_is_open) };
    }
}

impl<'a> Reader<'a> {
    pub fn new(turn: Turn<'a>) -> Self {
        let rollout = Rollout::new(&turn.workspace.home().join(HOME_FOLDER));
        Self { turn, rollout, open: HashMap::new(), finished_calls: 0, groups: 0, refusals: 0 }
    }

    fn read_rollout(&mut self, trace: &mut Trace) {
        if !self.rollout.catch_up() {
            if !trace.answered {
                self.infer_dollar_loads(trace);
            }
            return;
        }
        let facts = &mut self.rollout.facts;
        for path in facts.injected.drain(..) {
            let builtin = path.rsplit(['/', '\\']).nth(1).unwrap_or_default();
            trace.load(self.turn.installation.at_path(&path).map_or(builtin, |skill| &skill.id));
        }
        trace.model.clone_from(&facts.model);
        trace.tokens = facts.tokens.unwrap_or(trace.tokens);
    }

    /// For a Codex that keeps no session file: it answered, with one installed skill of that name.
    fn infer_dollar_loads(&self, trace: &mut Trace) {
        for mention in self.turn.prompt.split('$').skip(1) {
            let name =
                mention.split(|c: char| !(c.is_alphanumeric() || matches!(c, '-' | '_'))).next();
            let mut namesakes = self
                .turn
                .installation
                .skills
                .iter()
                .filter(|skill| Some(skill.name.as_str()) == name);
            if let (Some(skill), None) = (namesakes.next(), namesakes.next()) {
                trace.load(&skill.id);
            }
        }
    }

    fn retry_notice(&mut self, message: &str, trace: &mut Trace) {
        let failure = Failure::classify(None, message);
        trace.throttled |= failure.kind == FailureKind::Throttled;
        // One refusal may be a token that is about to be refreshed.
        self.refusals += usize::from(failure.kind == FailureKind::Login);
        if self.refusals > 1 {
            trace.failure = Some(failure);
        }
    }

    fn item(&mut self, item: &Value, completed: bool, trace: &mut Trace) {
        let text = |key: &str| item[key].as_str().unwrap_or_default();
        let (tool, input) = match text("type") {
            "agent_message" => return trace.say(text("text")),
            "command_execution" => ("Bash", json!({"command": unwrap_shell(text("command"))})),
            "file_change" => ("Edit", json!({"changes": item["changes"]})),
            "mcp_tool_call" => (text("tool"), item["arguments"].clone()),
            "web_search" => ("WebSearch", json!({"query": text("query")})),
            _ => return,
        };
        let position =
            self.open.remove(text("id")).unwrap_or_else(|| trace.start_call(tool, input));
        if !completed {
            self.open.insert(text("id").to_owned(), position);
            return;
        }
        let output = text("aggregated_output");
        trace.finish_call(position, output, text("status") != "completed");
        for skill in skills_read(self.turn.installation, text("command"), output) {
            trace.load(&skill.id);
        }
        self.finished_calls += 1;
        self.groups += usize::from(self.open.is_empty());
    }
}
