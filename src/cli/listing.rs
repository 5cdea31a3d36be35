//! `skillcue listing`.

use clap::Args;

use super::args::{Format, OutputArgs, RosterArgs, formats};
use super::exit::Exit;
use super::terminal;
use crate::agent::{Agent, Listing, ListingOptions};
use crate::error::{Error, Result};
use crate::report::{console, json, markdown};

const FORMATS: u8 = formats::of(&[Format::Console, Format::Json, Format::Markdown]);

#[derive(Args, Debug)]
pub struct ListingArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// The agent whose listing to show
    #[arg(long, default_value = "claude")]
    agent: Agent,
    /// The model, whose context window sets the budget [default: the agent's own]
    #[arg(long)]
    model: Option<String>,
    /// The budget, in characters for Claude Code and bytes for Codex [default: the model's]
    #[arg(long, value_name = "SIZE", value_parser = clap::value_parser!(u32).range(1..))]
    budget: Option<u32>,
    /// Leave out the agent's built-in skills, which otherwise take their share of the budget
    #[arg(long)]
    no_builtins: bool,
    /// Show every skill with all the text that the model sees
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<FORMATS>,
}

pub fn run(args: &ListingArgs) -> Result<Exit> {
    let roster = args.roster.roster()?;
    let options = ListingOptions {
        model: args.model.clone(),
        budget: args.budget.map(|budget| budget as usize),
        builtins: !args.no_builtins,
    };
    let listing = Listing::in_place(&roster, args.agent, &options);
    if args.budget.is_some() && listing.budget.is_none() {
        let message = format!("{} has no budget: it lists every skill", args.agent.title());
        return Err(Error::usage(message, "leave out --budget, or choose --agent claude or codex"));
    }
    roster.errors.iter().for_each(terminal::error);
    args.output.emit(&match args.output.format() {
        Format::Json => json::render(&listing),
        Format::Markdown => markdown::listing(&listing, args.verbose),
        _ => console::listing(&listing, args.verbose),
    })?;
    Ok(Exit::BadInput.when(!roster.errors.is_empty()))
}
