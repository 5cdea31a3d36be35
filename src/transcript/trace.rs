//! The summary of a transcript that Rust tests are given, and that the store keeps beside a trace.

use serde::{Deserialize, Serialize};

use super::{Event, HookRun, Tokens, ToolCall, Transcript};

/// What an agent did in one trial.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    /// Roster ids, or the agent's own name for a skill from outside the roster.
    loads: Vec<String>,
    calls: Vec<ToolCall>,
    output: String,
    hooks: Vec<HookRun>,
    /// The model that the agent says it used.
    model: Option<String>,
    tokens: Tokens,
    events: usize,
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
}

impl From<&Transcript> for Trace {
    fn from(transcript: &Transcript) -> Self {
        Self {
            loads: transcript.loads().map(str::to_owned).collect(),
            calls: transcript.calls().cloned().collect(),
            output: transcript.last_message().to_owned(),
            hooks: transcript.hooks().cloned().collect(),
            model: transcript.model.clone(),
            tokens: transcript.tokens,
            events: transcript.printed_events,
        }
    }
}

/// The summary has lost the earlier messages, and the order between events of different kinds.
impl From<Trace> for Transcript {
    fn from(trace: Trace) -> Self {
        let hooks = trace.hooks.into_iter().map(Event::Hook);
        let calls = trace.calls.into_iter().map(Event::Call);
        let loads = trace.loads.into_iter().map(Event::Load);
        let mut transcript = Self {
            events: hooks.chain(calls).chain(loads).collect(),
            model: trace.model,
            tokens: trace.tokens,
            printed_events: trace.events,
            ..Self::default()
        };
        transcript.add_message(&trace.output);
        transcript
    }
}
