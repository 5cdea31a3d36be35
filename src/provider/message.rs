//! What is sent to a model, and what comes back.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Failure;
use crate::transcript::Tokens;

/// Makes one attempt at one request, with no memory of the last. The engine tries again.
pub trait Model: Sync {
    fn reply(&self, request: &Request) -> Result<Reply, Failure>;
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The part that requests share. It goes first, and is marked for prompt caching.
    pub system: &'a str,
    pub prompt: &'a str,
    pub tool: Option<&'a Tool>,
    pub max_tokens: u32,
    pub timeout: Duration,
    /// Another thread sets this to give the request up.
    pub cancel: &'a AtomicBool,
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON Schema of its input.
    pub input: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolUse>,
    pub stop: FinishReason,
    pub tokens: Tokens,
    /// The model that answered, if the server says.
    pub model: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolUse {
    pub name: String,
    /// Null where the model's arguments were not JSON.
    pub input: Value,
}

/// Why a reply ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FinishReason {
    #[default]
    Finished,
    /// It reached the limit on tokens.
    CutOff,
    /// The model or a filter declined.
    Refused,
}
