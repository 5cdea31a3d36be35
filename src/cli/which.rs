//! `skillcue which`.

use clap::{ArgGroup, Args};

use super::agent_version::AgentVersionFlag;
use super::args::RosterArgs;
use super::criteria::tell_stop;
use super::exit::Exit;
use super::installed::InstalledFlag;
use super::live::{LiveArgs, runtime_parser};
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::terminal;
use crate::agent::{Agent, Listing, ListingOptions, RunOptions};
use crate::error::Result;
use crate::predict::{Which, WhichOptions};
use crate::report::plan::PlanReport;
use crate::trigger::runtime::RuntimeKind;
use crate::trigger::{RunResult, TriggerOptions, WhichReport, ask};

#[derive(Args, Debug)]
#[command(mut_arg("skills", |arg| arg.help("Explain this skill, wherever it ranks (repeatable)")))]
#[command(group(ArgGroup::new("listed").args(["agent", "installed"]).multiple(true)))]
#[command(group(ArgGroup::new("of_agent").args(["agent", "installed", "runtime"]).multiple(true)))]
#[command(mut_arg("model", |arg| arg.requires("of_agent")))]
#[command(mut_arg("trials", |arg| arg.requires("runtime").help("Trials to run [default: 1]")))]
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
    agent_version: AgentVersionFlag,
    #[command(flatten)]
    installed: InstalledFlag,
    /// The listing's budget, in characters for Claude Code and bytes for Codex [default: the model's]
    #[arg(long, value_name = "SIZE", requires = "listed", value_parser = clap::value_parser!(u32).range(1..))]
    budget: Option<u32>,
    /// Also ask this agent itself, which costs money; several may be joined by commas
    #[arg(short, long, value_delimiter = ',', value_parser = runtime_parser())]
    runtime: Vec<RuntimeKind>,
    /// Print every trial in full
    #[arg(short, long, requires = "runtime")]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
    #[command(flatten)]
    live: LiveArgs,
    /// Show what the trials would cost, and start none
    #[arg(long, requires = "runtime", help_heading = "Spending")]
    dry_run: bool,
}

pub fn run(args: &WhichArgs) -> Result<Exit> {
    let mut kinds = args.runtime.clone();
    kinds.retain(|kind| *kind != RuntimeKind::Offline);
    let runtimes =
        args.live.runtimes(if kinds.is_empty() { &[RuntimeKind::Offline] } else { &kinds })?;
    let agent = args.installed.agent(args.agent)?;
    let roster = args.installed.roster(agent, &args.roster)?;
    let RunOptions { model, builtins, .. } = runtimes[0].1.clone();
    let budget = args.budget.map(|budget| budget as usize);
    let version = args.agent_version.of(agent.as_slice())?;
    let listing_options = ListingOptions { model, budget, builtins, version };
    let listing = agent.map(|agent| Listing::in_place(&roster, agent, &listing_options));
    listing
        .iter()
        .filter(|one| one.names_only)
        .for_each(|one| terminal::note(one.agent.names_only_note()));
    let options = WhichOptions { listing: listing.as_ref(), top: args.top.into() };
    let prediction = Which::predict(&roster, &args.prompt, options)?;
    let mut report = WhichReport::new(prediction, &roster, args.roster.words(&[]));
    roster.errors.iter().for_each(terminal::error);
    let exit = Exit::BadInput.when(!roster.errors.is_empty());
    if !kinds.is_empty() {
        let options = TriggerOptions {
            runtimes,
            live: args.live.options()?,
            state_dir: args.live.state_dir(args.roster.first_path()),
            dry_run: args.dry_run,
            ..TriggerOptions::default()
        };
        match ask(&roster, &args.prompt, options, &args.live.observer())? {
            RunResult::Planned(plans) => {
                args.output.emit_dry_run(
                    &PlanReport::new(&plans, None, args.live.money.max_cost),
                    false,
                )?;
                return Ok(exit);
            }
            RunResult::Finished(measured) => {
                tell_stop(&measured);
                report.add(*measured);
            }
        }
    }
    args.output.emit(&report, args.verbose)?;
    Ok(exit.max(Exit::Unmeasured.when(report.is_incomplete())))
}
