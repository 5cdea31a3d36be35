//! The things that can happen in a run.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// What the agent said to the user.
    Message(String),
    Call(ToolCall),
    /// The first load of a skill: its id, or the agent's own name for one from outside the roster.
    Load(String),
    Hook(HookRun),
}

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    Finished,
    /// The agent used all of its turns.
    TurnLimit,
    /// It was stopped, or is still running, so nothing is known of what would have followed.
    #[default]
    Stopped,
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
