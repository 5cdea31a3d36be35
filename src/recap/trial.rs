//! One trial, as much of it as a person would read.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::transcript::{End, Event, ToolCall, Transcript};

// The trace has the rest.
const MAX_STEPS: usize = 200;
const MAX_MESSAGE_BYTES: usize = 8000;
const MAX_CALL_BYTES: usize = 600;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TrialRecap {
    /// Sets it apart from the case's other trials, such as `without the skill`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Whether it went as the case expects. Null where nothing is expected, or after an error.
    pub passed: Option<bool>,
    /// Why it could not be measured.
    pub error: Option<String>,
    /// It came from the store.
    pub cached: bool,
    /// The agent was stopped before it had finished: the case was decided, or its turns ran out.
    pub stopped: bool,
    /// The file that has all that the agent printed.
    pub trace: Option<String>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Step {
    /// What the agent said to the user.
    Message {
        text: String,
    },
    Call {
        tool: String,
        input: String,
        result: String,
        failed: bool,
        denied: bool,
    },
    Load {
        skill: String,
    },
    Hook {
        label: String,
        blocked: bool,
    },
}

impl TrialRecap {
    pub fn of(transcript: &Transcript) -> Self {
        let (events, stopped) = (&transcript.events, transcript.end != End::Finished);
        // However long the run, its loads and its last words are kept.
        let is_kept = |(at, event): &(usize, &Event)| {
            *at < MAX_STEPS || at + 1 == events.len() || matches!(event, Event::Load(_))
        };
        let steps = events.iter().enumerate().filter(is_kept).map(|(_, event)| Step::of(event));
        Self { steps: steps.collect(), stopped, ..Self::default() }
    }

    pub fn loads(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            Step::Load { skill } => Some(skill.as_str()),
            _ => None,
        })
    }
}

impl Step {
    fn of(event: &Event) -> Self {
        match event {
            Event::Message(text) => Self::Message { text: clip(text, MAX_MESSAGE_BYTES) },
            Event::Call(call) => Self::Call {
                tool: call.name.clone(),
                input: clip(&input_of(call), MAX_CALL_BYTES),
                result: clip(&call.result, MAX_CALL_BYTES),
                failed: call.is_error,
                denied: call.denied,
            },
            Event::Load(skill) => Self::Load { skill: skill.clone() },
            Event::Hook(hook) => Self::Hook { label: hook.label.clone(), blocked: hook.blocked },
        }
    }
}

/// A command, or a lone argument, as it was written. Anything else as JSON.
fn input_of(ToolCall { input, .. }: &ToolCall) -> String {
    let only = input.as_object().filter(|all| all.len() == 1).and_then(|all| all.values().next());
    let text = input.get("command").or(only).unwrap_or(input).as_str();
    text.map_or_else(|| input.to_string(), str::to_owned)
}

fn clip(text: &str, bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(bytes)];
    [kept, if kept.len() < text.len() { "…" } else { "" }].concat()
}
