//! Why a model gave no usable answer, whether it was asked directly or through an agent.

use std::time::Duration;

use crate::text::shorten;

/// Its message never holds a key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub help: String,
    /// How long the server asked us to wait.
    pub retry_after: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// Not logged in, or the key was refused.
    Login,
    /// Out of credit, or at a plan's usage limit.
    Quota,
    /// The agent cannot start, or does not accept the model or a flag.
    Setup,
    /// A rate limit or an overloaded provider: worth waiting for.
    Throttled,
    /// This request will fail, however often it is tried.
    Rejected,
    TimedOut,
    /// A crash, a cut-off trace, a lost connection or a fault at the provider.
    Crashed,
    Interrupted,
}

impl FailureKind {
    /// Whether every other request would fail in the same way.
    pub fn stops_the_run(self) -> bool {
        matches!(self, Self::Login | Self::Quota | Self::Setup)
    }

    /// Whether the same request may yet succeed.
    pub fn is_transient(self) -> bool {
        matches!(self, Self::Throttled | Self::TimedOut | Self::Crashed)
    }

    fn help(self) -> &'static str {
        match self {
            Self::Login => "check the key or the login",
            Self::Quota => "add credit to the account, or choose another model",
            Self::Setup => "check the model's name and the endpoint's URL",
            Self::Throttled => "wait a little, and run the command again",
            Self::Rejected => "change what the server objects to, or choose another model",
            Self::TimedOut => "allow more time, or choose a faster model",
            Self::Crashed => "run the command again later, or choose another model",
            Self::Interrupted => "run the command again",
        }
    }
}

const NEEDS_NEWER: &str = "requires a newer version";

/// Providers send one status for several causes, so their words are tried first, in this order.
const PHRASES: [(FailureKind, &[&str]); 7] = [
    (FailureKind::Setup, &[NEEDS_NEWER]),
    // Google words a limit for the minute as a spent quota, but then says when to come back.
    (FailureKind::Throttled, &["not your usage limit", "please retry in", "suggested retry after"]),
    (
        FailureKind::Quota,
        &[
            "credit balance",
            "out of credit",
            "insufficient_quota",
            "quota exceeded",
            "current quota",
            "usage limit",
            "hit your",
            "hour limit",
            "weekly limit",
            "out of extra usage",
            "spend limit",
            "spend_limit",
            "upgrade to plus",
        ],
    ),
    // Before the next two: a rate limit may link to a billing page, or name the key that met it.
    (
        FailureKind::Throttled,
        &[
            "rate limit",
            "rate_limit",
            "too many requests",
            "overloaded",
            "high demand",
            "at capacity",
        ],
    ),
    (FailureKind::Quota, &["billing"]),
    (
        FailureKind::Login,
        &[
            "not logged in",
            "/login",
            "api key",
            "api-key",
            "authentication",
            "unauthorized",
            "oauth token",
            "sign in again",
            "ineligibletiererror",
        ],
    ),
    (FailureKind::Rejected, &["prompt is too long", "context window", "context_length"]),
];

impl Failure {
    pub fn new(kind: FailureKind, message: impl AsRef<str>) -> Self {
        let message = shorten(message.as_ref(), 400);
        Self { kind, message, help: kind.help().into(), retry_after: None }
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Whether its help says more than that of any failure of its kind.
    pub fn has_own_help(&self) -> bool {
        self.help != self.kind.help()
    }

    pub fn interrupted() -> Self {
        Self::new(FailureKind::Interrupted, "interrupted while waiting for the model")
    }

    /// What came back is not a reply of the API that was spoken.
    pub(super) fn garbled(message: impl AsRef<str>) -> Self {
        Self::new(FailureKind::Rejected, message)
            .with_help("check that the URL is the base of that backend's API")
    }

    /// The reply ran out of tokens before the model had called a tool or finished.
    pub fn cut_off() -> Self {
        Self::new(FailureKind::Rejected, "the model was cut off at the limit on tokens")
    }

    /// The agent gave the prompt to another model than the one under test.
    pub fn fell_back(other: Option<&str>) -> Self {
        let other = other.unwrap_or("another model");
        let message = format!(
            "the agent fell back on {other}, so the trial does not measure the chosen model"
        );
        Self::new(FailureKind::Rejected, message).with_help(
            "reword the prompt if the model refused it, or choose the other model with --model",
        )
    }

    /// Sorts an error that an agent reports by its words, then by its HTTP status.
    pub fn classify(status: Option<u64>, message: &str) -> Self {
        let lower = message.to_lowercase();
        let by_words =
            PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| lower.contains(phrase)));
        let by_status = match status.or_else(|| status_in(&lower)) {
            Some(401 | 403) => FailureKind::Login,
            Some(402) => FailureKind::Quota,
            Some(404) => FailureKind::Setup,
            Some(429 | 503 | 529) => FailureKind::Throttled,
            Some(400 | 413) => FailureKind::Rejected,
            _ => FailureKind::Crashed,
        };
        let failure = Self::new(by_words.map_or(by_status, |(kind, _)| *kind), message);
        match lower.contains(NEEDS_NEWER) {
            true => failure.with_help("update the agent, or choose an older model"),
            false => failure,
        }
    }
}

/// The number in "unexpected status 404" or "last status: 429".
fn status_in(message: &str) -> Option<u64> {
    message.split_once("status")?.1.trim_start_matches([':', ' ']).get(..3)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::FailureKind::*;
    use super::*;

    #[test]
    fn errors_are_sorted_by_words_then_status() {
        for (status, message, kind) in [
            (Some(400), "Credit balance is too low", Quota),
            (Some(429), "You've hit your limit · resets 3pm", Quota),
            (
                Some(429),
                "Server is temporarily limiting requests (not your usage limit)",
                Throttled,
            ),
            (None, "Not logged in · Please run /login", Login),
            (None, "exceeded retry limit, last status: 429", Throttled),
            (None, "unexpected status 404 Not Found: no such model", Setup),
            (Some(400), "Prompt is too long", Rejected),
            (Some(500), "oops", Crashed),
            (Some(429), "Rate limit reached. Add a card at example.com/billing", Throttled),
            (Some(429), "Rate limit exceeded for API key abc", Throttled),
            (Some(429), "You exceeded your current quota. Please retry in 20s.", Throttled),
            (Some(429), "You exceeded your current quota. See example.com/rate_limits", Quota),
            (Some(400), "billing_error", Quota),
            (Some(400), "You have reached your specified API usage limits.", Quota),
            (
                Some(429),
                r#"{"type":"rate_limit_error","code":"enforced_spend_limit_reached"}"#,
                Quota,
            ),
            (None, "To use Codex with your ChatGPT plan, upgrade to Plus", Quota),
            (Some(400), "The 'x' model requires a newer version of Codex.", Setup),
            (Some(400), "API key not valid. Please pass a valid API key.", Login),
            (None, "IneligibleTierError: This client is no longer supported", Login),
        ] {
            assert_eq!(Failure::classify(status, message).kind, kind, "{message}");
        }
    }
}
