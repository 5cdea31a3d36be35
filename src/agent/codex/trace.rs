//! Reads the events of `codex exec --json`. None of them says that a skill loaded, and a command
//! that fails at once may have none, so the session file is read beside them.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::calls::sandbox_failure;
use super::rollout::{Finished, Rollout, tokens};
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
    /// The commands that have had both of their events.
    printed_commands: usize,
    /// Whether Codex has let any command run, and whether it has refused one with no event.
    ran_a_command: bool,
    refused_silently: bool,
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
                run.failure = run.failure.take().or_else(|| self.why_unclear());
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
        Self {
            context,
            rollout,
            open: HashMap::new(),
            finished_calls: 0,
            groups: 0,
            refusals: 0,
            printed_commands: 0,
            ran_a_command: false,
            refused_silently: false,
        }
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
        // A kept session is read before its events, so each call waits for those that preceded it.
        let is_due = |call: &mut Finished| call.printed_before <= self.printed_commands;
        let due: Vec<_> = std::iter::from_fn(|| rollout.finished.pop_front_if(is_due)).collect();
        due.iter().for_each(|call| self.add_silent(call, run));
    }

    /// Adds what the session file knows of a call, and the events do not.
    fn add_silent(&mut self, call: &Finished, run: &mut RunState) {
        let Finished { silent_commands, output, status, .. } = call;
        if self.rollout.has_items {
            for command in silent_commands {
                let position = run.transcript.start_call("Bash", json!({"command": command}));
                run.transcript.finish_call(position, output, *status);
                self.refused_silently |= *status == CallStatus::Denied;
                self.ran_a_command |= *status != CallStatus::Denied;
            }
            self.finished_calls += usize::from(call.is_silent);
        }
        let commands = silent_commands.join("\n");
        match sandbox_failure(&commands, output) {
            Some(failure) => run.failure = Some(failure),
            None => self.add_reads(&commands, output, run),
        }
    }

    fn add_reads(&self, command: &str, output: &str, run: &mut RunState) {
        for skill in skills_read(self.context.skills, command, output) {
            run.transcript.add_load(&skill.id);
        }
    }

    /// Why a turn that has ended does not show what the model would have loaded.
    fn why_unclear(&self) -> Option<Failure> {
        if !self.rollout.open.is_empty() {
            let message = "Codex ended its turn with no outcome for one of the model's tool calls";
            return Some(Failure::new(FailureKind::Crashed, message));
        }
        (self.refused_silently && !self.ran_a_command).then(|| {
            Failure::new(
                FailureKind::Rejected,
                "Codex refused every command that the model asked for",
            )
            .with_help("check that `codex exec ls` works here; a policy may forbid its shell")
        })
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
        if self.refusals > 1 || failure.kind == FailureKind::Quota {
            run.failure = Some(failure);
        }
    }

    fn item(&mut self, item: &Value, completed: bool, run: &mut RunState) {
        let text = |key: &str| item[key].as_str().unwrap_or_default();
        let (tool, input) = match text("type") {
            "agent_message" => return run.say(text("text")),
            "error" => {
                if let Some(change) = text("message").strip_prefix("model rerouted: ") {
                    let other = change.split_once(" -> ").and_then(|(_, to)| to.split(' ').next());
                    run.failure = Some(Failure::fell_back(other));
                }
                return;
            }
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
        self.add_reads(text("command"), output, run);
        if tool == "Bash" {
            self.printed_commands += 1;
            self.ran_a_command = true;
            // The model's choice of a skill stands even then, but its choice of none does not.
            if run.transcript.loads().next().is_none() && status == CallStatus::Failed {
                run.failure =
                    run.failure.take().or_else(|| sandbox_failure(text("command"), output));
            }
        }
        self.finished_calls += 1;
        self.groups += usize::from(self.open.is_empty());
    }
}
