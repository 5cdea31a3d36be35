//! Reads Claude Code's `stream-json` events.

use std::collections::HashMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::{Value, json};

use crate::agent::reader::{EventReader, ReadContext, RunState};
use crate::agent::tools::OpenCall;
use crate::provider::{Failure, FailureKind};
use crate::text::shorten;
use crate::transcript::fields::{joined_text, list, text};
use crate::transcript::{CallStatus, End, HookRun, Tokens};

const MAX_PLUGIN_ERRORS: usize = 100;

pub struct Reader<'a> {
    context: ReadContext<'a>,
    /// The skills that the `init` event names.
    known: Vec<String>,
    /// The folder above the one that the agent works in, which the `init` event names too.
    root: PathBuf,
    /// Calls that have no result yet, by id, and whether each was denied.
    open: HashMap<String, (OpenCall, bool)>,
    /// The prompt was echoed, so the echo alone says whether `/name` loaded a skill.
    echoed: bool,
    /// A subagent got a skill's body, and may be the only one to ask the model.
    forked: bool,
    /// The `init` event shows that no skill at all can be loaded.
    has_skills_off: bool,
    /// Each block of a reply repeats the reply's id and usage.
    last_reply: String,
}

impl EventReader for Reader<'_> {
    fn read(&mut self, event: &Value, run: &mut RunState) {
        match text(&event["type"]) {
            "system" => self.system(event, run),
            "assistant" if event["local_command_outcome"]["kind"] == "failed" => {
                self.failed_slash(event, run)
            }
            "assistant" => self.reply(&event["message"], run),
            "user" => self.user(event, run),
            "result" => {
                // Only the usage by model shows that the subagent's model answered, and its tokens.
                let models = event["modelUsage"].as_object();
                let models = models.filter(|models| self.forked && !models.is_empty());
                run.answered |= models.is_some();
                result(event, run);
                if let Some(models) = models {
                    let cost_usd = run.transcript.tokens.cost_usd;
                    run.transcript.tokens = Tokens { cost_usd, ..Tokens::default() };
                    models.values().for_each(|usage| run.transcript.tokens += model_tokens(usage));
                }
            }
            "rate_limit_event" if is_at_plan_limit(&event["rate_limit_info"]) => {
                run.failure =
                    Some(Failure::new(FailureKind::Quota, "the plan's usage limit is reached"));
            }
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub fn new(context: ReadContext<'a>) -> Self {
        Self {
            context,
            known: Vec::new(),
            root: PathBuf::new(),
            open: HashMap::new(),
            echoed: false,
            forked: false,
            has_skills_off: false,
            last_reply: String::new(),
        }
    }

    fn system(&mut self, event: &Value, run: &mut RunState) {
        match text(&event["subtype"]) {
            "init" => {
                run.transcript.model = event["model"].as_str().map(str::to_owned);
                self.root = text(&event["cwd"]).into();
                self.root.pop();
                self.known =
                    list(&event["skills"]).iter().map(|name| text(name).to_owned()).collect();
                self.has_skills_off = event["slash_commands"].as_array().is_some_and(Vec::is_empty)
                    && !list(&event["tools"]).iter().any(|tool| tool == "Skill");
                let root = format!("{}{MAIN_SEPARATOR}", self.root.display());
                let errors = list(&event["plugin_errors"]).iter().take(MAX_PLUGIN_ERRORS);
                let message = |error: &Value| match self.root.is_absolute() {
                    true => shorten(&text(&error["message"]).replace(&root, ""), 400),
                    false => shorten(text(&error["message"]), 400),
                };
                run.transcript.plugin_errors = errors.map(message).collect();
            }
            "task_started" => self.fork(event, run),
            "api_retry" => {
                let status = event["error_status"].as_u64();
                let failure = Failure::classify(
                    status,
                    &format!("{} (HTTP {})", text(&event["error"]), status.unwrap_or(0)),
                );
                run.throttled |= failure.kind == FailureKind::Throttled;
                // Left alone, it would retry a refused key for minutes.
                if matches!(failure.kind, FailureKind::Login | FailureKind::Quota) {
                    run.failure = Some(failure);
                }
            }
            "model_refusal_fallback" | "model_fallback" => {
                run.failure = Some(Failure::fell_back(event["fallback_model"].as_str()));
            }
            "permission_denied" => {
                if let Some((_, denied)) = self.open.get_mut(text(&event["tool_use_id"])) {
                    *denied = true;
                }
            }
            "hook_response" => run.transcript.add_hook(HookRun {
                label: text(&event["hook_name"]).into(),
                event: text(&event["hook_event"]).into(),
                blocked: event["exit_code"] == 2 || decides_to_block(text(&event["stdout"])),
            }),
            _ => {}
        }
    }

    fn reply(&mut self, message: &Value, run: &mut RunState) {
        // Claude Code words its own errors as replies.
        if message["model"] == "<synthetic>" {
            return;
        }
        if !run.answered && !self.echoed {
            self.infer_slash_load(run);
        }
        // A refusal that is followed by a reply was a token that has since been refreshed.
        run.failure.take_if(|failure| failure.kind == FailureKind::Login);
        // Not at `init`: the preflight would take that for a program that never reaches its stub.
        if self.has_skills_off && !self.context.skills.skills.is_empty() {
            let failure = Failure::new(FailureKind::Setup, "Claude Code has all skills turned off");
            run.failure = Some(failure.with_help(
                "look for a wrapper script or a managed setting that does so, as --disable-slash-commands does",
            ));
        }
        run.answered = true;
        run.transcript.end = End::Stopped;
        if message["id"] != self.last_reply.as_str() {
            self.last_reply = text(&message["id"]).to_owned();
            run.replies += 1;
            run.transcript.tokens += tokens(&message["usage"]);
        }
        if let Some(model) =
            message["model"].as_str().filter(|_| run.transcript.calls().next().is_none())
        {
            run.transcript.model = Some(model.to_owned());
        }
        for block in list(&message["content"]) {
            match text(&block["type"]) {
                "text" => run.say(text(&block["text"])),
                "tool_use" => self.call(block, run),
                _ => {}
            }
        }
    }

    /// Without an echo, the evidence is that Claude Code knew the command and did ask the model.
    fn infer_slash_load(&self, run: &mut RunState) {
        let command = self.slash_command();
        if let Some(name) = command.filter(|name| self.known.iter().any(|known| known == name)) {
            run.transcript.add_load(self.context.skills.id_of(name));
        }
    }

    /// `/name` or a call of a skill with `context: fork` hands the body to a subagent.
    fn fork(&mut self, event: &Value, run: &mut RunState) {
        let name = text(&event["description"]).strip_prefix('/');
        let has_body = text(&event["prompt"]).starts_with("Base directory for this skill");
        if let Some(name) = name.filter(|_| has_body) {
            self.forked = true;
            run.transcript.add_load(self.context.skills.id_of(name));
        }
    }

    /// `/name` failed before any model was asked, as when a command in the body does.
    fn failed_slash(&mut self, event: &Value, run: &mut RunState) {
        let name = text(&event["local_command_run"]["command"]);
        let name = self.slash_command().filter(|typed| typed.contains(':')).unwrap_or(name);
        if self.context.skills.named(name).is_some() && !self.forked {
            let call = OpenCall::start("Skill", &json!({"skill": name}), run);
            let result = joined_text(&event["message"]["content"]);
            call.finish(&result, CallStatus::Failed, self.context.skills, run);
        }
    }

    fn slash_command(&self) -> Option<&'a str> {
        self.context.prompt.strip_prefix('/')?.split(char::is_whitespace).next()
    }

    fn call(&mut self, block: &Value, run: &mut RunState) {
        let (tool, input) = (text(&block["name"]), &block["input"]);
        // A load that cannot fail counts now, so that the agent is stopped before its next request.
        let certain = match tool {
            "Skill" => {
                let name = text(&input["skill"]).trim_start_matches('/');
                let is_known = self.known.iter().any(|known| known == name);
                let skill = self.context.skills.named(name);
                skill.filter(|skill| is_known && !skill.manual_only && !skill.load_can_fail)
            }
            "Read" => {
                let path = text(&input["file_path"]);
                self.context
                    .skills
                    .at_path(path)
                    .filter(|skill| Path::new(path) == self.root.join(&skill.file))
            }
            _ => None,
        };
        let call = OpenCall::start(tool, input, run);
        if let Some(skill) = certain {
            run.transcript.add_load(&skill.id);
        }
        if matches!(tool, "Skill" | "Read" | "Bash") || call.position.is_some() {
            self.open.insert(text(&block["id"]).to_owned(), (call, false));
        }
    }

    fn user(&mut self, event: &Value, run: &mut RunState) {
        let content = &event["message"]["content"];
        if event["isReplay"] == true {
            self.echoed = true;
            let echo = joined_text(content);
            let command = echo
                .split_once("<command-name>")
                .and_then(|(_, rest)| rest.split_once("</command-name>"));
            // An echo that is just the prompt proves nothing, whatever tags the prompt holds.
            if let Some((name, _)) = command.filter(|_| echo.trim() != self.context.prompt.trim()) {
                run.transcript.add_load(self.context.skills.id_of(name));
            }
        }
        for block in list(content).iter().filter(|block| block["type"] == "tool_result") {
            self.finish(block, run);
        }
    }

    fn finish(&mut self, block: &Value, run: &mut RunState) {
        let Some((call, denied)) = self.open.remove(text(&block["tool_use_id"])) else { return };
        let result = joined_text(&block["content"]);
        let status = match block["is_error"] == true {
            false => CallStatus::Done,
            true if denied || result.starts_with("Permission to use") => CallStatus::Denied,
            true => CallStatus::Failed,
        };
        call.finish(&result, status, self.context.skills, run);
        // A denied call still shows the model's choice.
        if call.tool == "Skill" && status != CallStatus::Failed {
            run.transcript.add_load(self.context.skills.id_of(text(&call.input["skill"])));
        }
    }
}

fn result(event: &Value, run: &mut RunState) {
    if event["usage"].is_object() {
        run.transcript.tokens =
            Tokens { cost_usd: event["total_cost_usd"].as_f64(), ..tokens(&event["usage"]) };
    }
    let subtype = text(&event["subtype"]);
    if subtype == "error_max_turns" {
        run.end(End::TurnLimit);
    } else if event["is_error"] == true || subtype.starts_with("error") {
        let causes = [text(&event["result"]), text(&event["errors"][0]), subtype];
        let cause = causes
            .into_iter()
            .find(|cause| !cause.is_empty())
            .unwrap_or("Claude Code reported an error");
        run.failure = Some(Failure::classify(event["api_error_status"].as_u64(), cause));
    } else if !run.answered && event["num_turns"] == 0 {
        let message = format!(
            "Claude Code handled the prompt itself, and no model saw it. {}",
            text(&event["result"])
        );
        run.failure = Some(Failure::new(FailureKind::Rejected, message));
    } else {
        run.transcript.conclude(text(&event["result"]));
        run.end(End::Finished);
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
    Tokens::new(number("input_tokens"), number("output_tokens"))
        .plus_cached(number("cache_read_input_tokens"), number("cache_creation_input_tokens"))
}

/// An entry of `modelUsage`, which counts subagents too.
fn model_tokens(usage: &Value) -> Tokens {
    let number = |key| usage[key].as_u64().unwrap_or(0);
    Tokens::new(number("inputTokens"), number("outputTokens"))
        .plus_cached(number("cacheReadInputTokens"), number("cacheCreationInputTokens"))
}
