//! `--agent-version`, for the commands that take `--agent`.

use clap::Args;

use crate::agent::Agent;
use crate::error::{Error, Result};
use crate::text::version_key;

#[derive(Args, Clone, Debug)]
pub struct AgentVersionFlag {
    /// Use the listing rules of this version of the agent [default: the current one]
    #[arg(long, value_name = "V", value_parser = version)]
    agent_version: Option<String>,
}

impl AgentVersionFlag {
    /// The version, which must be meant for the one agent in `agents`.
    pub fn of(&self, agents: &[Agent]) -> Result<Option<String>> {
        let Some(version) = &self.agent_version else { return Ok(None) };
        let [agent] = agents else {
            let message = format!("--agent-version {version} does not say which agent it is for");
            return Err(Error::usage(message, "name one agent with --agent"));
        };
        match agent.refusal_of(version) {
            Some((message, _)) => Err(Error::usage(message, "give an earlier --agent-version")),
            None => Ok(Some(version.clone())),
        }
    }
}

fn version(text: &str) -> Result<String, &'static str> {
    let version = text.trim().trim_start_matches('v');
    if version_key(version).is_empty() {
        Err("expected a version such as 0.169.0")
    } else {
        Ok(version.into())
    }
}
