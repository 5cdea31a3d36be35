//! A model reached through an agent CLI, so that a subscription is enough.

use super::{Bodies, Installation, Launcher};
use crate::error::Result;
use crate::provider::{Failure, Model, Reply, Request};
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
}

impl Model for LoggedIn {
    /// An agent has its own system prompt, tools and limit on tokens, so only the text is passed on.
    fn reply(&self, request: &Request) -> Result<Reply, Failure> {
        let prompt = format!("{}\n\n{}\n\nUse no tools.", request.system, request.prompt);
        let request = super::Request {
            prompt: &prompt,
            fixture: &Fixture::new(),
            max_turns: MAX_TURNS,
            timeout: request.timeout,
            series: None,
            is_decided: &|_| false,
            cancel: request.cancel,
        };
        let run = self.launcher.run(&self.no_skills, &request, &mut |_, _| {});
        if let Some(failure) = run.failure {
            let title = self.launcher.agent.title();
            let message = format!("{title} gave no reply: {}", failure.message);
            return Err(Failure { message, ..failure });
        }
        Ok(Reply {
            text: run.transcript.last_message().to_owned(),
            tokens: run.transcript.tokens,
            model: run.transcript.model,
            ..Reply::default()
        })
    }
}
