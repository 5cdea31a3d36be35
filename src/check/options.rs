//! How to run the gate.

use std::path::PathBuf;
use std::time::Duration;

use super::grading::Grading;
use crate::agent::Agent;
use crate::settings::Settings;
use crate::skill::Skill;
use crate::text::InputError;

pub struct CheckOptions {
    /// Judge frontmatter by what these agents make of it. With none, by the specification.
    pub agents: Vec<Agent>,
    /// Run no code from any skill.
    pub skip_tests: bool,
    /// For all the contract tests of one skill.
    pub test_timeout: Duration,
    /// The interpreter for contract tests; by default the first on `PATH`.
    pub python: Option<PathBuf>,
    /// Told which skills' code is about to run, if any is.
    pub before_tests: fn(&[&Skill]),
    pub grading: Grading,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            agents: Vec::new(),
            skip_tests: false,
            test_timeout: Duration::from_secs(60),
            python: None,
            before_tests: |_| {},
            grading: Grading::default(),
        }
    }
}

impl CheckOptions {
    /// The options that `skillcue.toml` asks for.
    pub fn from_settings(settings: &Settings) -> Result<Self, InputError> {
        let (check, defaults) = (&settings.check, Self::default());
        let agents = check.agents.iter().map(|name| {
            Agent::ALL
                .into_iter()
                .find(|agent| agent.name() == name)
                .ok_or_else(|| settings.unknown_word("agent", name, Agent::ALL.map(Agent::name)))
        });
        Ok(Self {
            agents: agents.collect::<Result<_, _>>()?,
            skip_tests: check.skip_tests,
            test_timeout: check
                .test_timeout
                .map_or(defaults.test_timeout, |seconds| Duration::from_secs(seconds.get().into())),
            grading: Grading::from_settings(settings)?,
            ..defaults
        })
    }
}
