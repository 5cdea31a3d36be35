//! Reads Claude Code's `stream-json` events.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::agent::live::{TraceReader, Turn, joined_text, list, skills_read, text};
use crate::agent::{Failure, FailureKind, HookRun, Tokens, Trace};

pub struct Reader<'a> {
    turn: Turn<'a>,
    /// The skills that the `init` event names.
    known: Vec<String>,
    /// Calls that have no result yet, by id.
    open: HashMap<String, OpenCall>,
    /// The prompt was echoed, so the echo alone says whether `/name` loaded a skill.
    echoed: bool,
    /// Each block of a reply repeats the reply's id and usage.
    last_reply: String,
}

struct OpenCall {
    position: Option<usize>,
    tool: String,
    input: Value,
    denied: bool,
}

impl TraceReader for Reader<'_> {
    fn read(&mut self, event: &Value, trace: &mut Trace) {
        match text(&event["type"]) {
            "system" => self.system(event, trace),
            "assistant" => self.reply(&event["message"], trace),
            "user" => self.user(event, trace),
            "result" => result(event, trace),
            "rate_limit_event" if is_at_plan_limit(&event["rate_limit_info"]) => {
                trace.failure =
                    Some(Failure::new(FailureKind::Quota, "the plan's usage limit is reached"));
            }
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(turn: Turn<'a>) -> Self {
        Self {
            turn,
            known: Vec::new(),
            open: HashMap::new(),
            echoed: false,
            last_reply: String::new(),
        }
    }

    fn system(&mut self, event: &Value, trace: &mut Trace) {
        match text(&event["subtype"]) {
            "init" => {
                trace.model = event["model"].as_str().map(str::to_owned);
                self.known =
                    list(&event["skills"]).iter().map(|name| text(name).to_owned()).collect();
            }
            "api_retry" => {
                let status = event["error_status"].as_u64();
                let failure = Failure::classify(
                    status,
                    &format!("{} (HTTP {})", text(&event["error"]), status.unwrap_or(0)),
                );
                trace.throttled |= failure.kind == FailureKind::Throttled;
                // Left alone, it would retry a refused key for minutes.
                if matches!(failure.kind, FailureKind::Login | FailureKind::Quota) {
                    trace.failure = Some(failure);
                }
            }
            "permission_denied" => {
                if let Some(call) = self.open.get_mut(text(&event["tool_use_id"])) {
                    call.denied = true;
                }
            }
            "hook_response" => trace.hooks.push(HookRun {
                label: text(&event["hook_name"]).into(),
                event: text(&event["hook_event"]).into(),
                blocked: event["exit_code"] == 2 || decides_to_block(text(&event["stdout"])),
            }),
            _ => {}
        }
    }

    fn reply(&mut self, message: &Value, trace: &mut Trace) {
        // Claude Code words its own errors as replies.
        if message["model"] == "<synthetic>" {
            return;
        }
        if !trace.answered && !self.echoed {
            self.infer_slash_load(trace);
        }
        trace.answered = true;
        trace.ended = false;
        if message["id"] != self.last_reply.as_str() {
            self.last_reply = text(&message["id"]).to_owned();
            trace.tokens += tokens(&message["usage"]);
        }
        if let Some(model) = message["model"].as_str().filter(|_| trace.calls.is_empty()) {
            trace.model = Some(model.to_owned());
        }
        for block in list(&message["content"]) {
            match text(&block["type"]) {
                "text" => trace.say(text(&block["text"])),
                "tool_use" => self.call(block, trace),
                _ => {}
            }
        }
    }

    /// Without an echo, the evidence is that Claude Code knew the command and did ask the model.
    fn infer_slash_load(&self, trace: &mut Trace) {
        let command = self
            .turn
            .prompt
            .strip_prefix('/')
            .and_then(|rest| rest.split(char::is_whitespace).next());
        if let Some(name) = command.filter(|name| self.known.iter().any(|known| known == name)) {
            trace.load(self.id_of(name));
        }
    }

    fn id_of<'n>(&self, name: &'n str) -> &'n str
    where
        'a: 'n,
    {
        self.turn.installation.named(name).map_or(name.trim_start_matches('/'), |skill| &skill.id)
    }

    fn call(&mut self, block: &Value, trace: &mut Trace) {
        let (tool, input) = (text(&block["name"]), &block["input"]);
        // A load that cannot fail counts now, so that the agent is stopped before its next request.
        let certain = match tool {
            "Skill" => {
                let name = text(&input["skill"]).trim_start_matches('/');
                let is_known = self.known.iter().any(|known| known == name);
                self.turn.installation.named(name).filter(|skill| is_known && !skill.manual_only)
            }
            "Read" => {
                let path = text(&input["file_path"]);
                self.turn
                    .installation
                    .at_path(path)
                    .filter(|skill| Path::new(path) == self.turn.workspace.root().join(&skill.file))
            }
            _ => None,
        };
        let position = trace.start_call(tool, input.clone());
        if let Some(skill) = certain {
            trace.load(&skill.id);
        }
        if matches!(tool, "Skill" | "Read" | "Bash") || position.is_some() {
            let call =
                OpenCall { position, tool: tool.to_owned(), input: input.clone(), denied: false };
            self.open.insert(text(&block["id"]).to_owned(), call);
        }
    }

    fn user(&mut self, event: &Value, trace: &mut Trace) {
        let content = &event["message"]["content"];
        if event["isReplay"] == true {
            self.echoed = true;
            let echo = joined_text(content);
            let command = echo
                .split_once("<command-name>")
                .and_then(|(_, rest)| rest.split_once("</command-name>"));
            // An echo that is just the prompt proves nothing, whatever tags the prompt holds.
            if let Some((name, _)) = command.filter(|_| echo.trim() != self.turn.prompt.trim()) {
                trace.load(self.id_of(name));
            }
        }
        for block in list(content).iter().filter(|block| block["type"] == "tool_result") {
            if let Some(call) = self.open.remove(text(&block["tool_use_id"])) {
                self.finish(
                    &call,
                    &joined_text(&block["content"]),
                    block["is_error"] == true,
                    trace,
                );
            }
        }
    }

    fn finish(&self, call: &OpenCall, result: &str, is_error: bool, trace: &mut Trace) {
        let denied = call.denied || (is_error && result.starts_with("Permission to use"));
        trace.finish_call(call.position, result, is_error);
        if let Some(recorded) = call.position.and_then(|position| trace.calls.get_mut(position)) {
            recorded.denied = denied;
        }
        let installation = self.turn.installation;
        match call.tool.as_str() {
            // A denied call still shows the model's choice.
            "Skill" if !is_error || denied => trace.load(self.id_of(text(&call.input["skill"]))),
            "Read" if !is_error => {
                if let Some(skill) = installation.at_path(text(&call.input["file_path"])) {
                    trace.load(&skill.id);
                }
            }
            "Bash" => {
                for skill in skills_read(installation, text(&call.input["command"]), result) {
                    trace.load(&skill.id);
                }
            }
            _ => {}
        }
    }
}

fn result(event: &Value, trace: &mut Trace) {
    if event["usage"].is_object() {
        trace.tokens =
            Tokens { cost_usd: event["total_cost_usd"].as_f64(), ..tokens(&event["usage"]) };
    }
    let subtype = text(&event["subtype"]);
    if subtype == "error_max_turns" {
        (trace.answered, trace.ended) = (true, true);
    } else if event["is_error"] == true || subtype.starts_with("error") {
        let causes = [text(&event["result"]), text(&event["errors"][0]), subtype];
        let cause = causes
            .into_iter()
            .find(|cause| !cause.is_empty())
            .unwrap_or("Claude Code reported an error");
        trace.failure = Some(Failure::classify(event["api_error_status"].as_u64(), cause));
    } else if !trace.answered && event["num_turns"] == 0 {
        let message = format!(
            "Claude Code handled the prompt itself, and no model saw it. {}",
            text(&event["result"])
        );
        trace.failure = Some(Failure::new(FailureKind::Rejected, message));
    } else {
        trace.say(text(&event["result"]));
        trace.ended = true;
    }
}

fn is_at_plan_limit(info: &Value) -> bool {
    let may_go_over =
        text(&info["overageStatus"]).starts_with("allowed") || info["isUsingOverage"] == true;
    info["status"] == "rejected" && info["rateLimitType"].is_string() && !may_go_over
}

fn decides_to_block(stdout: &str) -> bool {
    serde_json::from_str::<Value>(stdout).is_ok_and(|said| {
        said["decision"] == "block" || said["hookSpecificOutput"]["permissionDecision"] == "deny"
    })
}

fn tokens(usage: &Value) -> Tokens {
    let number = |key| usage[key].as_u64().unwrap_or(0);
    let inputs =
        ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"].map(number);
    Tokens {
        input_tokens: inputs.into_iter().fold(0, u64::saturating_add),
        output_tokens: number("output_tokens"),
        cost_usd: None,
    }
}
