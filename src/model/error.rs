//! Why a model gave no reply.

use std::time::Duration;

use crate::agent::{Failure, FailureKind};
use crate::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelErrorKind {
    /// The key or the login was refused.
    Auth,
    NoCredit,
    /// Rate-limited or overloaded.
    Busy,
    /// There is no such model or endpoint.
    NotFound,
    /// The server found fault with the request, such as its length.
    BadRequest,
    Server,
    Unreachable,
    TimedOut,
    /// What came back is not a reply of this API.
    Garbled,
    Interrupted,
}

/// Its message never holds a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelError {
    pub kind: ModelErrorKind,
    pub message: String,
    pub help: String,
    /// Whether the same request may yet succeed.
    pub transient: bool,
    /// How long the server asked us to wait.
    pub retry_after: Option<Duration>,
}

impl ModelError {
    pub fn new(kind: ModelErrorKind, message: impl Into<String>) -> Self {
        use ModelErrorKind::*;
        let (transient, help) = match kind {
            Auth => (false, "check the key or the login"),
            NoCredit => (false, "add credit to the account, or choose another model"),
            Busy => (true, "wait a little, and run the command again"),
            NotFound => (false, "check the model's name and the endpoint's URL"),
            BadRequest => (false, "change what the server objects to, or choose another model"),
            Server => (true, "run the command again later, or choose another model"),
            Unreachable => (true, "check the URL, and that the server is running"),
            TimedOut => (true, "allow more time, or choose a faster model"),
            Garbled => (false, "check that the URL is the base of that back end's API"),
            Interrupted => (false, "run the command again"),
        };
        Self { kind, message: message.into(), help: help.into(), transient, retry_after: None }
    }

    pub fn interrupted() -> Self {
        Self::new(ModelErrorKind::Interrupted, "interrupted while waiting for the model")
    }
}

impl From<ModelError> for Error {
    fn from(error: ModelError) -> Self {
        Self::unmeasured(error.message, error.help)
    }
}

impl From<Failure> for ModelError {
    fn from(failure: Failure) -> Self {
        let kind = match failure.kind {
            FailureKind::Login => ModelErrorKind::Auth,
            FailureKind::Quota => ModelErrorKind::NoCredit,
            FailureKind::Setup => ModelErrorKind::NotFound,
            FailureKind::Rejected => ModelErrorKind::BadRequest,
            FailureKind::Throttled => ModelErrorKind::Busy,
            FailureKind::TimedOut => ModelErrorKind::TimedOut,
            FailureKind::Crashed => ModelErrorKind::Server,
            FailureKind::Interrupted => ModelErrorKind::Interrupted,
        };
        Self::new(kind, failure.message)
    }
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        use ModelErrorKind::*;
        let kind = match error.kind {
            Auth => FailureKind::Login,
            NoCredit => FailureKind::Quota,
            NotFound => FailureKind::Setup,
            Interrupted => FailureKind::Interrupted,
            TimedOut => FailureKind::TimedOut,
            _ if !error.transient => FailureKind::Rejected,
            Busy => FailureKind::Throttled,
            BadRequest | Server | Unreachable | Garbled => FailureKind::Crashed,
        };
        Self::new(kind, error.message)
    }
}
