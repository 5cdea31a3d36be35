//! `skillcue listing`.

use std::path::PathBuf;

use clap::Args;

use super::agent_version::AgentVersionFlag;
use super::args::RosterArgs;
use super::exit::Exit;
use super::installed::InstalledFlag;
use super::output::{OutputArgs, WITH_MARKDOWN};
use super::terminal;
use crate::agent::{Agent, Listing, ListingOptions};
use crate::error::{Error, Result};
use crate::sandbox::capture_listing;

#[derive(Args, Debug)]
pub struct ListingArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// The agent whose listing to show [default: claude]
    #[arg(long)]
    agent: Option<Agent>,
    #[command(flatten)]
    agent_version: AgentVersionFlag,
    #[command(flatten)]
    installed: InstalledFlag,
    /// The model, whose context window sets the budget [default: the agent's own]
    #[arg(long)]
    model: Option<String>,
    /// The budget, in bytes for Codex and else in characters [default: the model's]
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u32).range(4..))]
    budget: Option<u32>,
    /// Leave out the agent's built-in skills, which otherwise take their share of the budget
    #[arg(long)]
    no_builtins: bool,
    /// Run the installed agent against a stub model on loopback, and read its real listing (free)
    #[arg(long, conflicts_with = "installed")]
    capture: bool,
    /// The agent's program, for --capture [default: found on PATH]
    #[arg(long, value_name = "FILE", requires = "capture")]
    agent_bin: Option<PathBuf>,
    /// Show each description in full, with any part that is cut
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<WITH_MARKDOWN>,
}

impl ListingArgs {
    pub fn run(self) -> Result<Exit> {
        let agent = self.installed.agent(self.agent)?.unwrap_or(Agent::Claude);
        if self.budget.is_some() && !agent.has_budget() {
            let message = format!("{} has no budget: it lists every skill", agent.title());
            return Err(Error::usage(
                message,
                "leave out --budget, or pass --agent claude, codex or copilot",
            ));
        }
        let roster = self.installed.roster(Some(agent), &self.roster)?;
        roster.errors.iter().for_each(terminal::error);
        let options = ListingOptions {
            model: self.model,
            budget: self.budget.map(|budget| budget as usize),
            builtins: !self.no_builtins,
            version: self.agent_version.of(&[agent])?,
        };
        let listing = if self.capture {
            capture_listing(&roster, agent, &options, self.agent_bin)?
        } else {
            Listing::in_place(&roster, agent, &options)
        };
        terminal::notes(&listing.notices, true);
        if let Some((asked, granted)) = options.budget.zip(listing.budget).filter(|(a, g)| a != g) {
            terminal::note(format!("{} adjusts a budget of {asked} to {granted}", agent.title()));
        }
        self.output.emit(&listing, self.verbose)?;
        Ok(Exit::BadInput.when(!roster.errors.is_empty()))
    }
}
