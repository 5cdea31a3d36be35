//! A model reached through an agent CLI, so that a subscription is enough.

use std::io;
use std::time::Duration;

use super::{Model, ModelError, ModelErrorKind, Reply, Request};
use crate::agent::live::{self, Bodies, Ending, Installation, Launcher};
use crate::agent::{Failure, FailureKind};
use crate::error::Result;
use crate::skill::Roster;
use crate::suite::Fixture;

/// One turn is enough, unless the model looks around its empty folder first.
const MAX_TURNS: usize = 3;

/// Runs in a trial's isolation, with no skills and an empty project. The agent does its own retries.
pub struct LoggedIn {
    launcher: Launcher,
    no_skills: Installation,
    timeout: Duration,
}

impl LoggedIn {
    pub fn new(launcher: Launcher, timeout: Duration) -> Result<Self> {
        let no_skills = launcher.install(&Roster::default(), Bodies::Stubbed)?;
        Ok(Self { launcher, no_skills, timeout })
    }

    fn error_of(&self, failure: &Failure) -> ModelError {
        let kind = match failure.kind {
            FailureKind::Login => ModelErrorKind::Auth,
            FailureKind::Quota => ModelErrorKind::NoCredit,
            FailureKind::Setup | FailureKind::Rejected => ModelErrorKind::BadRequest,
            FailureKind::Throttled => ModelErrorKind::Busy,
            FailureKind::TimedOut => ModelErrorKind::TimedOut,
            FailureKind::Crashed => ModelErrorKind::Server,
            FailureKind::Interrupted => ModelErrorKind::Interrupted,
        };
        let message = format!("{} gave no reply: {}", self.launcher.agent.title(), failure.message);
        let mut error = ModelError::new(kind, message);
        if kind == ModelErrorKind::Auth {
            error.help = self.launcher.driver.login_help().into();
        }
        error
    }
}

impl Model for LoggedIn {
    /// An agent has its own system prompt, tools and limit on tokens, so only the text is passed on.
    fn reply(&self, request: &Request) -> Result<Reply, ModelError> {
        let prompt = format!("{}\n\n{}\n\nUse no tools.", request.system, request.prompt);
        let request = live::Request {
            prompt: &prompt,
            fixture: &Fixture::new(),
            max_turns: MAX_TURNS,
            timeout: self.timeout,
            is_decided: &|_| false,
            cancel: None,
        };
        let trial = self.launcher.run(&self.no_skills, &request, &mut io::sink());
        if let Ending::Failed(failure) = &trial.ending {
            return Err(self.error_of(failure));
        }
        let trace = trial.trace;
        Ok(Reply {
            text: trace.output,
            tokens: trace.tokens,
            model: trace.model,
            ..Reply::default()
        })
    }
}
