//! Codex's session file, which holds what its events leave out.

use std::collections::VecDeque;

use serde_json::Value;

use super::calls::{command_line, commands_in, outcome};
use crate::transcript::fields::text;
use crate::transcript::{CallStatus, Tokens};

/// A tool call that has come back.
pub struct Finished {
    /// How many commands Codex had printed events for, up to and including this call's.
    pub printed_before: usize,
    /// Those of its commands that have no event, as when the sandbox refused them at once.
    pub silent_commands: Vec<String>,
    /// Whether the call has no event at all.
    pub is_silent: bool,
    pub output: String,
    pub status: CallStatus,
}

#[derive(Default)]
pub struct Rollout {
    /// The SKILL.md of each skill that `$name` put into the conversation.
    pub injected: Vec<String>,
    pub model: Option<String>,
    pub tokens: Option<Tokens>,
    /// How many of the model's replies called tools, and how many calls they made.
    pub rounds: usize,
    pub calls: usize,
    /// The calls that have not been taken into the transcript yet.
    pub finished: VecDeque<Finished>,
    /// The id and the commands of each call that has not come back.
    pub open: Vec<(String, Vec<String>)>,
    /// Whether the file says which events were printed. Very old versions do not.
    pub has_items: bool,
    /// The commands that have an event, and are not yet matched with a call.
    printed: Vec<String>,
    printed_count: usize,
    /// Whether some tool has had an event since the round began.
    round_has_event: bool,
    in_round: bool,
    /// The first user message after the turn's context is the prompt itself.
    prompt_seen: bool,
}

impl Rollout {
    pub fn read(&mut self, entry: &Value) {
        let payload = &entry["payload"];
        let kind = payload["type"].as_str().unwrap_or_default();
        match entry["type"].as_str().unwrap_or_default() {
            "turn_context" => self.model = payload["model"].as_str().map(str::to_owned),
            "token_usage_record" => {
                *self.tokens.get_or_insert_default() += tokens(&payload["usage"])
            }
            "response_item" if kind.ends_with("_call") => {
                if !std::mem::replace(&mut self.in_round, true) {
                    self.rounds += 1;
                    self.round_has_event = false;
                }
                self.calls += 1;
                if let Some(id) = payload["call_id"].as_str() {
                    self.open.push((id.to_owned(), commands_in(payload)));
                }
            }
            "response_item" if kind.ends_with("_call_output") => self.finish(payload),
            "event_msg" if kind == "item_completed" => self.item(&payload["item"]),
            "response_item" if payload["role"] == "user" && self.model.is_some() => {
                if self.prompt_seen {
                    let blocks = payload["content"].as_array().into_iter().flatten();
                    self.injected
                        .extend(blocks.filter_map(|block| injected_path(block["text"].as_str()?)));
                }
                self.prompt_seen = true;
            }
            _ => {}
        }
    }

    fn item(&mut self, item: &Value) {
        self.has_items = true;
        let kind = text(&item["type"]);
        self.round_has_event |= matches!(kind, "CommandExecution" | "FileChange" | "McpToolCall");
        if kind == "CommandExecution" {
            self.printed.push(command_line(&item["command"]));
            self.printed_count += 1;
        }
    }

    fn finish(&mut self, result: &Value) {
        self.in_round = false;
        let Some(at) = self.open.iter().position(|(id, _)| result["call_id"] == **id) else {
            return;
        };
        let (_, mut commands) = self.open.remove(at);
        let asked = commands.len();
        commands.retain(|command| {
            let printed = self.printed.iter().position(|other| other == command);
            printed.map(|at| self.printed.remove(at)).is_none()
        });
        let (output, status) = outcome(&result["output"]);
        // A command that is still running gets its event later, and one with `${…}` under another text.
        let said = result["output"].to_string();
        let is_running =
            ["running with", "\\\"session_id\\\":"].iter().any(|sign| said.contains(sign));
        if is_running || (self.open.is_empty() && !self.printed.is_empty()) {
            commands.clear();
            self.printed.clear();
        }
        self.finished.push_back(Finished {
            printed_before: self.printed_count,
            is_silent: if asked == 0 { !self.round_has_event } else { commands.len() == asked },
            silent_commands: commands,
            output,
            status,
        });
    }
}

fn injected_path(text: &str) -> Option<String> {
    let rest = text.strip_prefix("<skill>")?.split_once("<path>")?.1;
    Some(rest.split_once("</path>")?.0.to_owned())
}

pub fn tokens(usage: &Value) -> Tokens {
    let number = |key| usage[key].as_u64().unwrap_or(0);
    Tokens::new(number("input_tokens"), number("output_tokens"))
        .cached(number("cached_input_tokens"), number("cache_write_input_tokens"))
}
