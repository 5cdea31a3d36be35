//! `--installed`, for the commands that look at a roster through one agent's listing.

use std::path::Path;

use clap::Args;

use super::args::RosterArgs;
use super::terminal;
use crate::agent::Agent;
use crate::error::{Error, Result};
use crate::skill::Roster;

#[derive(Args, Debug)]
pub struct InstalledFlag {
    /// Use the skills that claude or codex would find from here (yours, the project's and enabled
    /// plugins'), with any under PATH
    #[arg(long, value_name = "AGENT", num_args = 0..=1, require_equals = true)]
    installed: Option<Option<Agent>>,
}

impl InstalledFlag {
    /// The agent that this flag or `--agent` names. The flag alone means Claude Code.
    pub fn agent(&self, named: Option<Agent>) -> Result<Option<Agent>> {
        match self.installed {
            None => Ok(named),
            Some(None) => Ok(named.or(Some(Agent::Claude))),
            Some(Some(agent)) => require_same(agent, named.as_slice()).map(|()| Some(agent)),
        }
    }

    /// What `agent` has installed if the flag is given, and else what lies under the paths.
    pub fn roster(&self, agent: Option<Agent>, args: &RosterArgs) -> Result<Roster> {
        let Some(agent) = agent.filter(|_| self.installed.is_some()) else { return args.roster() };
        let roster = agent.installed(agent.home(Path::new("."))?, &args.selection())?;
        terminal::notes(&roster.notices, true);
        Ok(roster)
    }
}

/// An agent's installed skills are judged for that agent alone.
pub fn require_same(installed: Agent, named: &[Agent]) -> Result<()> {
    match named.iter().find(|other| **other != installed) {
        Some(other) => Err(Error::usage(
            format!("--installed={} and --agent {} disagree", installed.name(), other.name()),
            "leave out --agent",
        )),
        None => Ok(()),
    }
}
