//! A model reached through an agent CLI, so that a subscription is enough.

use std::io;

use super::{Model, ModelError, ModelErrorKind, Reply, Request};
use crate::agent::Failure;
use crate::agent::live::{self, Bodies, Ending, Installation, Launcher};
use crate::error::Result;
use crate::skill::Roster;
use crate::suite::Fixture;

/// One turn is enough, unless the model looks around its empty folder first.
const MAX_TURNS: usize = 3;

/// Runs in a trial's isolation, with no skills and an empty project. The agent does its own retries.
pub struct LoggedIn {
    launcher: Launcher,
    no_skills: Installation,
}

impl LoggedIn {
    pub fn new(launcher: Launcher) -> Result<Self> {
        let no_skills = launcher.install(&Roster::default(), Bodies::Stubbed)?;
        Ok(Self { launcher, no_skills })
    }

    fn error_of(&self, failure: Failure) -> ModelError {
        let mut error = ModelError::from(failure);
        error.message = format!("{} gave no reply: {}", self.launcher.agent.title(), error.message);
        if error.kind == ModelErrorKind::Auth {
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
            timeout: request.timeout,
            is_decided: &|_| false,
            cancel: None,
        };
        let trial = self.launcher.run(&self.no_skills, &request, &mut io::sink());
        if let Ending::Failed(failure) = trial.ending {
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
