//! Why a skill could not be built, or a run could not go on.

use std::fmt;

/// Any error from a skill's own code, so that `?` works in its closures.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Everything that is wrong with a skill's definition.
#[derive(Clone)]
pub struct BuildError {
    pub(super) skill: String,
    pub(super) problems: Vec<String>,
}

impl BuildError {
    /// One sentence for each mistake.
    pub fn problems(&self) -> &[String] {
        &self.problems
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot build the skill `{}`:", self.skill)?;
        self.problems.iter().try_for_each(|problem| write!(f, "\n  - {problem}"))
    }
}

// `unwrap`, and `?` in a test or in `main`, print this form.
impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}

/// What stopped a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RunErrorKind {
    /// The params do not fit the skill's schema.
    InvalidParams,
    /// The run asked for a sub-skill that the skill does not have.
    UnknownSubskill,
    /// The model has no answer for a step, or none left.
    NoAnswer,
    /// A step's answer was still invalid after the last retry.
    InvalidAnswer,
    /// The final output does not fit its schema.
    InvalidOutput,
    /// No branch fits, or a function chose a target that it did not declare.
    NoTransition,
    /// A limit on visits or steps was reached.
    Limit,
    /// The skill's own code failed: an action, a prompt or a topic.
    Skill,
    /// A served skill could not be run, or a message broke the protocol.
    Protocol,
}

/// Why a run cannot go on, and what to do about it.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub kind: RunErrorKind,
    pub message: String,
    pub help: String,
}

impl Fault {
    pub fn new(kind: RunErrorKind, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind, message: message.into(), help: help.into() }
    }

    /// `what`, a piece of the skill's own code, returned `error`.
    pub fn in_code(what: &str, error: &BoxError) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        let message = causes.fold(format!("{what} failed: {error}"), |message, cause| {
            format!("{message}: {cause}")
        });
        Self::new(RunErrorKind::Skill, message, "fix that code, or the answer that it was given")
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n  help: {}", self.message, self.help)
    }
}
