//! What answers a case live.

mod agent;
mod api;

pub use agent::read_again;

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use super::RuntimeInfo;
use super::live::{RequestSize, Trial};
use crate::agent::{Agent, Login, RunOptions};
use crate::engine::Attempt;
use crate::error::Result;
use crate::provider::Failure;
use crate::sandbox::{Bodies, Launcher, Request, TraceSink};
use crate::skill::Roster;
use crate::suite::{Case, Fixture};
use crate::transcript::{SkillIndex, Transcript};

/// A runtime that costs money, opened with one model and one login.
pub trait Runtime: Sync {
    fn info(&self) -> RuntimeInfo;

    fn login(&self) -> &Login;

    /// `None` where no agent stands between skillcue and the model.
    fn launcher(&self) -> Option<&Launcher> {
        None
    }

    /// The agent whose listing the model sees.
    fn agent(&self) -> Option<Agent> {
        self.launcher().map(|launcher| launcher.agent)
    }

    /// The model that will be paid for, as far as that is known before any trial.
    fn expected_model(&self) -> Option<String> {
        let seen = self.launcher().and_then(|launcher| launcher.proven()?.model.clone());
        seen.or(self.info().model).or_else(|| Some(self.agent()?.usual_model()?.into()))
    }

    /// Why this case cannot run here, with the way out. Asked before anything is spent.
    fn objection(&self, case: &Case) -> Option<Objection>;

    fn stage(&self, roster: &Roster, bodies: Bodies) -> Result<Box<dyn Stage + '_>>;
}

pub struct Objection {
    /// Continues "the case …".
    pub reason: String,
    pub help: String,
}

/// A roster made ready for trials.
pub trait Stage: Send + Sync {
    /// Covers all that could change an outcome, but for what is in the [`Request`].
    fn fingerprint(&self) -> &str;

    fn request_size(&self) -> RequestSize;

    /// Whether the agent reads instructions from this fixture that it is otherwise kept from.
    fn reads_instructions(&self, _fixture: &Fixture) -> bool {
        false
    }

    /// The skills as the agent knows them.
    fn skills(&self) -> Option<&SkillIndex> {
        None
    }

    fn run(&self, request: &Request, sink: TraceSink) -> Attempt<Trial>;

    /// Reads the trace of a stored trial. `None` when less of it is left than `summary` was made from.
    fn read_again(
        &self,
        prompt: &str,
        trace: &Path,
        summary: &Transcript,
    ) -> Option<Result<Transcript, Failure>>;
}

/// A value of `--runtime`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuntimeKind {
    Agent(Agent),
    Api,
    Offline,
}

impl RuntimeKind {
    pub fn all() -> impl Iterator<Item = Self> {
        Agent::ALL.into_iter().map(Self::Agent).chain([Self::Api, Self::Offline])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Agent(agent) => agent.name(),
            Self::Api => "api",
            Self::Offline => super::report::OFFLINE,
        }
    }

    /// Gets ready to run, and spends nothing. `None` for the offline predictor.
    pub fn open(self, options: &RunOptions) -> Result<Option<Box<dyn Runtime>>> {
        Ok(match self {
            Self::Agent(kind) => Some(Box::new(agent::AgentRuntime::open(kind, options)?)),
            Self::Api => Some(Box::new(api::ApiRuntime::open(options)?)),
            Self::Offline => None,
        })
    }
}

impl FromStr for RuntimeKind {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all()
            .find(|kind| kind.name() == name)
            .ok_or_else(|| format!("no runtime is named `{name}`"))
    }
}

impl fmt::Display for RuntimeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
