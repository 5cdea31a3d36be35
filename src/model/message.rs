//! What is sent to a model, and what comes back.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::ModelError;
use crate::agent::Tokens;

/// Answers one request, with no memory of the last.
pub trait Model {
    fn reply(&self, request: &Request) -> Result<Reply, ModelError>;
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The part that requests share. It goes first, and is marked for prompt caching.
    pub system: &'a str,
    pub prompt: &'a str,
    pub tool: Option<&'a Tool>,
    pub max_tokens: u32,
    pub timeout: Duration,
}

#[derive(Clone, Debug)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    /// A JSON Schema of its input.
    pub input: Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub stop: Stop,
    pub tokens: Tokens,
    /// The model that answered, if the server says.
    pub model: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ToolCall {
    pub name: String,
    /// Null where the model's arguments were not JSON.
    pub input: Value,
}

/// Why a reply ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    #[default]
    Finished,
    /// It reached the limit on tokens.
    CutOff,
    /// The model or a filter declined.
    Refused,
}
