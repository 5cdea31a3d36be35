//! `skillcue which`.

use clap::{ArgGroup, Args};

use super::args::RosterArgs;
use super::exit::Exit;
use super::installed::InstalledFlag;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::terminal;
use crate::agent::{Agent, Listing, ListingOptions};
use crate::error::Result;
use crate::predict::{Which, WhichOptions};

#[derive(Args, Debug)]
#[command(mut_arg("skills", |arg| arg.help("Explain this skill, wherever it ranks (repeatable)")))]
#[command(group(ArgGroup::new("listed").args(["agent", "installed"]).multiple(true)))]
pub struct WhichArgs {
    /// A request, as a user would type it
    prompt: String,
    #[command(flatten)]
    roster: RosterArgs,
    /// Show at most this many of the likeliest skills
    #[arg(short = 'n', long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Predict from what this agent lists, not from the descriptions as written
    #[arg(long)]
    agent: Option<Agent>,
    #[command(flatten)]
    installed: InstalledFlag,
    /// The agent's model, whose context window sets the listing's budget [default: the agent's own]
    #[arg(long, requires = "listed")]
    model: Option<String>,
    /// The listing's budget, in characters for Claude Code and bytes for Codex [default: the model's]
    #[arg(long, value_name = "SIZE", requires = "listed", value_parser = clap::value_parser!(u32).range(1..))]
    budget: Option<u32>,
    /// Leave out the agent's built-in skills, which otherwise take their share of the budget
    #[arg(long)]
    no_builtins: bool,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
}

pub fn run(args: &WhichArgs) -> Result<Exit> {
    let agent = args.installed.agent(args.agent)?;
    let roster = args.installed.roster(agent, &args.roster)?;
    let listing_options = ListingOptions {
        model: args.model.clone(),
        budget: args.budget.map(|budget| budget as usize),
        builtins: !args.no_builtins,
    };
    let listing = agent.map(|agent| Listing::in_place(&roster, agent, &listing_options));
    let options = WhichOptions { listing: listing.as_ref(), top: args.top.into() };
    let report = Which::predict(&roster, &args.prompt, options)?;
    roster.errors.iter().for_each(terminal::error);
    args.output.emit(&report, false)?;
    Ok(Exit::BadInput.when(!roster.errors.is_empty()))
}
