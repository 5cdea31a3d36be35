//! What an agent did in one trial, in terms that are the same for every agent.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Failure;

/// A flooding agent must not fill memory or the store. The trace file still has everything.
const MAX_CALLS: usize = 500;
const MAX_RESULT_BYTES: usize = 4 << 10;
const MAX_TEXT_BYTES: usize = 64 << 10;

/// What an agent did in one trial.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// Roster ids, or the agent's own name for a skill from outside the roster.
    pub(crate) loads: Vec<String>,
    pub(crate) calls: Vec<ToolCall>,
    pub(crate) output: String,
    pub(crate) hooks: Vec<HookRun>,
    /// The model that the agent says it used.
    pub(crate) model: Option<String>,
    pub(crate) tokens: Tokens,
    pub(crate) events: usize,
    /// Finished rounds of tool calls, for agents that have no turn limit of their own.
    #[serde(skip)]
    pub(crate) rounds: usize,
    /// The model replied at least once. Until then nothing has been measured.
    #[serde(skip)]
    pub(crate) answered: bool,
    /// The agent said that it had finished, or had reached its turn limit.
    #[serde(skip)]
    pub(crate) ended: bool,
    /// The provider asked the agent to slow down, even if it then recovered.
    #[serde(skip)]
    pub(crate) throttled: bool,
    #[serde(skip)]
    pub(crate) failure: Option<Failure>,
}

impl Trace {
    /// The skills that loaded, in order.
    pub fn skills_loaded(&self) -> &[String] {
        &self.loads
    }

    /// Whether the skill with this name loaded.
    pub fn loaded(&self, skill: &str) -> bool {
        self.loads.iter().any(|loaded| loaded == skill)
    }

    /// The tool calls, in order. Every agent's shell tool is named `Bash`.
    pub fn tool_calls(&self) -> &[ToolCall] {
        &self.calls
    }

    /// Whether the tool with this name was called.
    pub fn used_tool(&self, name: &str) -> bool {
        self.calls.iter().any(|call| call.name == name)
    }

    /// The agent's last words.
    pub fn output(&self) -> &str {
        &self.output
    }

    /// The hooks that ran, in order.
    pub fn hooks(&self) -> &[HookRun] {
        &self.hooks
    }

    pub(crate) fn load(&mut self, skill: &str) {
        if !self.loaded(skill) && self.loads.len() < MAX_CALLS {
            self.loads.push(skill.to_owned());
        }
    }

    /// Records a call, and returns its position for [`Trace::finish_call`].
    pub(crate) fn start_call(&mut self, name: &str, mut input: Value) -> Option<usize> {
        self.answered = true;
        if self.calls.len() == MAX_CALLS {
            return None;
        }
        clip_strings(&mut input);
        self.calls.push(ToolCall { name: name.to_owned(), input, ..ToolCall::default() });
        Some(self.calls.len() - 1)
    }

    pub(crate) fn finish_call(&mut self, position: Option<usize>, result: &str, is_error: bool) {
        if let Some(call) = position.and_then(|position| self.calls.get_mut(position)) {
            call.result = clip(result, MAX_RESULT_BYTES).to_owned();
            call.is_error = is_error;
        }
    }

    pub(crate) fn say(&mut self, text: &str) {
        self.answered = true;
        self.output = clip(text, MAX_TEXT_BYTES).to_owned();
    }

    /// The shell commands that were allowed to run.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &str> {
        let ran = self.calls.iter().filter(|call| call.name == "Bash" && !call.denied);
        ran.filter_map(|call| call.input["command"].as_str())
    }
}

fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

fn clip_strings(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > MAX_TEXT_BYTES => {
            *text = clip(text, MAX_TEXT_BYTES).to_owned()
        }
        Value::Array(items) => items.iter_mut().for_each(clip_strings),
        Value::Object(fields) => fields.values_mut().for_each(clip_strings),
        _ => {}
    }
}

/// One call of a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ToolCall {
    /// The tool's name.
    pub name: String,
    /// Its arguments.
    pub input: Value,
    /// The first 4 KiB of what it returned; empty if the trial stopped first.
    pub result: String,
    /// Whether it failed.
    pub is_error: bool,
    /// Whether the agent refused to run it, for want of approval.
    pub denied: bool,
}

/// One run of a hook.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct HookRun {
    /// Such as `PreToolUse:Edit`.
    pub label: String,
    /// Such as `PreToolUse`.
    pub event: String,
    /// Whether it blocked the action.
    pub blocked: bool,
}

/// What a model was paid for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tokens {
    /// Cached tokens included.
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// In US dollars, where the agent reports it.
    pub cost_usd: Option<f64>,
}

impl Tokens {
    pub fn total(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
        self.cost_usd = [self.cost_usd, other.cost_usd].into_iter().flatten().reduce(|a, b| a + b);
    }
}
