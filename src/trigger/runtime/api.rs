//! A model's API as a runtime: one request a trial, with the listing and a tool that loads a skill.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::{Objection, Runtime, RuntimeKind, Stage};
use crate::agent::{Login, LoginKind, RunOptions};
use crate::engine::Attempt;
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::provider::{
    self, Api, Failure, FailureKind, FinishReason, Model, ModelSpec, Reply, Tool, ToolUse,
};
use crate::sandbox::{Bodies, Request, TraceSink};
use crate::skill::{Roster, Skill};
use crate::suite::{Case, Predicate};
use crate::text::{Digest, MIB, one_line};
use crate::transcript::{CallStatus, End, Stream, Transcript};
use crate::trigger::RuntimeInfo;
use crate::trigger::live::{RequestSize, Trial};

const TOOL: &str = "Skill";
/// The answer is short. This is room for a model that reasons first.
const MAX_TOKENS: u32 = 4096;
const INSTRUCTIONS: &str = "You are an assistant with the skills above. Each holds instructions for \
    one kind of task. If a skill fits the user's message, or the message calls one as $name or \
    /name, load it with the Skill tool before you do anything else. If none fits, load none and \
    reply in one sentence.";

/// A call to the tool in one of the notations of open models, which the server should have parsed.
static WRITTEN_CALL: LazyLock<Regex> = LazyLock::new(|| {
    let notations = r#""name"\s*:\s*"Skill"|<function=Skill>|\bSkill\(skill=|\[TOOL_CALLS\]"#;
    Regex::new(notations).expect("the pattern is valid")
});

pub struct ApiRuntime {
    api: Api,
    spec: ModelSpec,
    login: Login,
}

impl ApiRuntime {
    pub fn open(options: &RunOptions) -> Result<Self> {
        let help = "pass --model anthropic:MODEL or --model openai:MODEL";
        let model = options
            .model
            .as_deref()
            .ok_or_else(|| Error::usage("`--runtime api` needs a model", help))?;
        let spec: ModelSpec =
            model.parse().map_err(|why| Error::usage(format!("--model: {why}"), help))?;
        if options.effort.is_some() {
            return Err(Error::usage(
                "`--runtime api` has no effort setting",
                "leave --effort out",
            ));
        }
        let api = Api::new(&spec, options.base_url.as_deref())?;
        let (kind, payer) = match api.endpoint().key.as_ref().map(|key| key.variable) {
            Some(name) => (LoginKind::Variable(name), format!("the API key in {name}")),
            None => (LoginKind::Missing, "no key is sent".into()),
        };
        Ok(Self { login: Login::new(kind, payer), api, spec })
    }
}

impl Runtime for ApiRuntime {
    fn info(&self) -> RuntimeInfo {
        let name = RuntimeKind::Api.name().into();
        RuntimeInfo { name, model: Some(self.spec.to_string()), ..RuntimeInfo::default() }
    }

    fn login(&self) -> &Login {
        &self.login
    }

    fn objection(&self, case: &Case) -> Option<Objection> {
        let checks_effects = !case.checks.commands_include.is_empty()
            || !case.checks.files_created.is_empty()
            || case.fired_when.as_ref().is_some_and(needs_an_agent);
        checks_effects.then(|| Objection {
            reason: "checks what an agent does, and `--runtime api` runs none".into(),
            help: "keep that case for an agent by giving it `runtime: claude`".into(),
        })
    }

    fn stage(&self, roster: &Roster, _: Bodies) -> Result<Box<dyn Stage + '_>> {
        let listed: Vec<_> = roster.skills.iter().filter(|skill| !skill.is_manual_only()).collect();
        let listing: String = listed.iter().copied().map(entry).collect();
        let system = format!("<skills>\n{listing}</skills>\n\n{INSTRUCTIONS}");
        let tool = Tool {
            name: TOOL,
            description: "Loads a skill's instructions.",
            input: json!({
                "type": "object",
                "properties": {"skill": {"type": "string", "description": "Its name, as listed."}},
                "required": ["skill"],
            }),
        };
        let mut digest = Digest::default();
        digest.add(self.spec.to_string()).add(self.api.endpoint().url_with_query());
        let fingerprint =
            digest.add(&system).add(tool.description).add(tool.input.to_string()).hex();
        let listed = listed.into_iter().map(|skill| skill.id.clone()).collect();
        Ok(Box::new(ApiStage { runtime: self, system, tool, listed, fingerprint }))
    }
}

fn needs_an_agent(predicate: &Predicate) -> bool {
    match predicate {
        Predicate::Skill(_) => false,
        Predicate::Not(inner) => needs_an_agent(inner),
        Predicate::All(parts) | Predicate::Any(parts) => parts.iter().any(needs_an_agent),
        _ => true,
    }
}

fn entry(skill: &Skill) -> String {
    let when = skill.when_to_use.as_ref().map_or(String::new(), |when| format!(" - {when}"));
    one_line(&format!("- {}: {}{when}", skill.id, skill.description)) + "\n"
}

struct ApiStage<'a> {
    runtime: &'a ApiRuntime,
    system: String,
    tool: Tool,
    listed: Vec<String>,
    fingerprint: String,
}

impl Stage for ApiStage<'_> {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn request_size(&self) -> RequestSize {
        let bytes = self.system.len() + self.tool.input.to_string().len();
        RequestSize { bytes, shared_bytes: bytes }
    }

    fn run(&self, request: &Request, sink: TraceSink) -> Attempt<Trial> {
        let Request { prompt, timeout, cancel, .. } = *request;
        let (system, tool) = (self.system.as_str(), Some(&self.tool));
        let sent =
            provider::Request { system, prompt, tool, max_tokens: MAX_TOKENS, timeout, cancel };
        let answer = self.runtime.api.reply(&sent);
        let event = match &answer {
            Ok(reply) => json!({"type": "reply", "reply": reply}),
            Err(failure) => json!({"type": "error", "message": failure.message}),
        };
        sink(Stream::Events, &json!({"type": "prompt", "prompt": prompt}).to_string());
        sink(Stream::Events, &event.to_string());
        sink(Stream::Stderr, "");
        answer.map_or_else(Attempt::failed, |reply| {
            let (transcript, failure) = self.read(&reply);
            let trial = Trial { transcript, exit_code: Some(0), files: Vec::new() };
            Attempt {
                has_full_usage: failure.is_none(),
                failure,
                ..Attempt::new(trial, reply.tokens)
            }
        })
    }

    fn read_again(
        &self,
        _: &str,
        trace: &Path,
        _: &Transcript,
    ) -> Option<Result<Transcript, Failure>> {
        let events = read_text(trace, 256 * MIB).ok()?.text;
        let mut last: Value = serde_json::from_str(events.lines().last()?).ok()?;
        let reply = serde_json::from_value(last.get_mut("reply")?.take()).ok()?;
        let (transcript, failure) = self.read(&reply);
        Some(failure.map_or(Ok(transcript), Err))
    }
}

impl ApiStage<'_> {
    fn read(&self, reply: &Reply) -> (Transcript, Option<Failure>) {
        let mut transcript = Transcript {
            end: End::Finished,
            model: reply.model.clone(),
            tokens: reply.tokens,
            printed_events: 2,
            ..Transcript::default()
        };
        transcript.add_message(&reply.text);
        for call in &reply.calls {
            let skill = skill_in(call).and_then(|name| self.listed.iter().find(|id| *id == name));
            let position = transcript.start_call(&call.name, call.input.clone());
            let status = if skill.is_some() { CallStatus::Done } else { CallStatus::Failed };
            transcript.finish_call(position, "", status);
            skill.inspect(|id| transcript.add_load(id));
        }
        let failure = self.why_no_choice(reply).filter(|_| transcript.loads().next().is_none());
        (transcript, failure)
    }

    /// A reply that loaded nothing counts as a choice only if the model got to make one.
    fn why_no_choice(&self, reply: &Reply) -> Option<Failure> {
        let any_call = |holds: &dyn Fn(&ToolUse) -> bool| reply.calls.iter().any(holds);
        let (kind, what) = match reply.stop {
            FinishReason::Refused => (FailureKind::Rejected, "refused the prompt"),
            FinishReason::CutOff => (FailureKind::Rejected, "was cut off at the limit on tokens"),
            _ if any_call(&|call| call.name == TOOL && skill_in(call).is_none()) => {
                (FailureKind::Crashed, "called Skill with no skill's name")
            }
            _ if any_call(&|call| self.listed.contains(&call.name)) => {
                (FailureKind::Crashed, "called a skill as if it were a tool")
            }
            _ if WRITTEN_CALL.is_match(&reply.text) => (
                FailureKind::Crashed,
                "wrote its tool call as text; check that the server has tool calls turned on",
            ),
            _ if reply.calls.is_empty() && reply.text.trim().is_empty() => {
                (FailureKind::Crashed, "gave an empty reply")
            }
            FinishReason::Finished => return None,
        };
        Some(Failure::new(kind, format!("the model {what}")))
    }
}

fn skill_in(call: &ToolUse) -> Option<&str> {
    let name = call.input["skill"].as_str().filter(|_| call.name == TOOL)?;
    Some(name.trim().trim_start_matches(['/', '$']))
}
