//! The command line: each command parses its flags, calls the library and chooses an exit code.

mod add;
mod agent_version;
mod args;
mod check;
mod completions;
mod criteria;
mod doctor;
mod eval;
mod exit;
mod flow;
mod generate;
mod installed;
mod judge;
mod listing;
mod live;
mod man;
mod models;
mod money;
mod optimize;
mod output;
mod pick;
mod progress;
mod prune;
mod report;
mod routes;
mod run;
mod schema;
mod show;
mod terminal;
mod test;
mod trigger;
mod trust;
mod usage;
mod usage_add;
mod which;
mod writer;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::Result;
use crate::process::interrupt;
use exit::Exit;

/// Test whether Agent Skills fire when they should
#[derive(Parser)]
#[command(name = "skillcue", version, max_term_width = 100)]
#[command(after_help = "Start with `skillcue test` in a folder of skills. It needs no key.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run every free test that applies, and say what to do next; runs the skills' own code
    Test(Box<test::TestArgs>),
    /// Test whether skills fire as their suites say, on an agent or offline
    Trigger(Box<trigger::TriggerArgs>),
    /// Test whether a skill makes an agent's work better than it is without it
    Eval(Box<eval::EvalArgs>),
    /// Check that each skill is sound and loads in every agent; runs the skills' own tests
    Check(check::CheckArgs),
    /// Predict which skill would take a prompt, or with --runtime ask the agent itself
    Which(Box<which::WhichArgs>),
    /// Keep a prompt as a case in a skill's suite
    Add(add::AddArgs),
    /// Print what the agent did and said in a case of the last run, or list the failures
    Show(show::ShowArgs),
    /// Show what an agent really tells its model about each skill
    Listing(listing::ListingArgs),
    /// Show which skills fire in your own sessions, and keep real prompts as cases
    Usage(usage::UsageArgs),
    /// Test whether a keyword route table sends prompts to the right skill
    Routes(routes::RoutesArgs),
    /// Write a trigger suite for each skill, with a model or as a starter
    Generate(generate::GenerateArgs),
    /// Look for a better description, and prove it on held-out cases
    Optimize(Box<optimize::OptimizeArgs>),
    /// Test the paths of multi-step skills with canned answers; runs the skill's own code
    Flow(flow::FlowArgs),
    /// Merge saved JSON reports, judge them, and render them in any format
    Report(report::ReportArgs),
    /// Remove old trials and traces from the state folder
    Prune(prune::PruneArgs),
    /// Show which agents are installed and logged in; spends nothing
    Doctor(doctor::DoctorArgs),
    /// Print a shell's completion script
    Completions(completions::CompletionsArgs),
    /// Print a manual page, or write them all to a folder
    Man(man::ManArgs),
    /// Print the JSON Schema of a suite, the settings, flow cases or a report
    Schema(schema::SchemaArgs),
}

impl Command {
    fn run(self) -> Result<Exit> {
        match self {
            Self::Test(args) => args.run(),
            Self::Schema(args) => args.run(),
            Self::Trigger(args) => args.run(),
            Self::Eval(args) => args.run(),
            Self::Which(args) => which::run(&args),
            Self::Add(args) => args.run(),
            Self::Show(args) => args.run(),
            Self::Report(args) => args.run(),
            Self::Prune(args) => args.run(),
            Self::Doctor(args) => args.run(),
            Self::Completions(args) => args.run(Cli::command()),
            Self::Man(args) => args.run(Cli::command()),
            Self::Listing(args) => args.run(),
            Self::Usage(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Routes(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Optimize(args) => args.run(),
            Self::Flow(args) => flow::run(args),
        }
    }
}

/// For the fuzz targets: runs one command in this process. `args` do not name the program.
#[cfg(feature = "internals")]
pub fn run_with(args: &[&str]) -> Result<()> {
    let cli = Cli::parse_from(["skillcue"].iter().chain(args));
    cli.command.map(Command::run).transpose().map(drop)
}

/// Runs the `skillcue` program on this process's arguments, and takes over its Ctrl-C handling.
pub fn run_cli() -> ExitCode {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Some(command) = cli.command else {
        // Nobody is left to tell if the help cannot be printed.
        let _ = Cli::command().print_help();
        return ExitCode::SUCCESS;
    };
    interrupt::install_handler();
    let exit = output::prepare(&matches).and_then(|()| command.run()).unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::from(&error)
    });
    exit.into()
}
