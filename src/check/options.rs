//! How to run the gate.

use std::path::PathBuf;
use std::time::Duration;

use super::grading::Grading;
use crate::agent::{Agent, Edition, ListingOptions};
use crate::settings::Settings;
use crate::skill::Skill;
use crate::text::InputError;

#[derive(Clone)]
pub struct CheckOptions {
    /// Judge frontmatter by what these agents make of it. With none, by the specification.
    pub agents: Vec<Agent>,
    /// The version of the one agent that is named, if not the current one.
    pub agent_version: Option<String>,
    /// The model whose context window sets the listing's budget; by default each agent's own.
    pub model: Option<String>,
    /// Run no code from any skill.
    pub skip_tests: bool,
    /// For all the Python tests of one skill.
    pub test_timeout: Duration,
    /// The interpreter for Python tests; by default the first on `PATH`.
    pub python: Option<PathBuf>,
    /// The secret variables that the tests are given all the same.
    pub pass_env: Vec<String>,
    /// Told which skills' code is about to run, if any is.
    pub before_tests: fn(&[&Skill]),
    pub grading: Grading,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            agents: Vec::new(),
            agent_version: None,
            model: None,
            skip_tests: false,
            test_timeout: Duration::from_secs(60),
            python: None,
            pass_env: Vec::new(),
            before_tests: |_| {},
            grading: Grading::default(),
        }
    }
}

impl CheckOptions {
    /// Whether `--agent` names this agent, or none.
    pub fn is_for(&self, agent: Agent) -> bool {
        self.agents.is_empty() || self.agents.contains(&agent)
    }

    /// Whether the roster is judged where it lies for this agent: a named one, else the two most used.
    pub(super) fn surveys(&self, agent: Agent) -> bool {
        let usual = [Agent::Claude, Agent::Codex];
        if self.agents.is_empty() { &usual[..] } else { &self.agents }.contains(&agent)
    }

    /// The rules by which `agent` is judged.
    pub fn edition(&self, agent: Agent) -> Edition {
        agent.edition(self.version_of(agent))
    }

    fn version_of(&self, agent: Agent) -> Option<&str> {
        self.agent_version.as_deref().filter(|_| self.agents == [agent])
    }

    /// Among several agents, the model holds only for the one that runs its family.
    pub fn listing(&self, agent: Agent) -> ListingOptions {
        let is_its_own = |model: &&String| {
            let is_openai = ["gpt", "codex"].iter().any(|word| model.to_lowercase().contains(word));
            self.agents == [agent] || agent == if is_openai { Agent::Codex } else { Agent::Claude }
        };
        let model = self.model.as_ref().filter(is_its_own).cloned();
        let version = self.version_of(agent).map(str::to_owned);
        ListingOptions { model, version, ..ListingOptions::default() }
    }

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
