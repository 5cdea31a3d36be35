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
mod help;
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

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::Result;
use crate::process::interrupt;
use exit::Exit;

/// Test Agent Skills: do they load, do they fire, do they help, and are they used?
#[derive(Parser)]
#[command(name = "skillcue", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run every free test, and say what to do next
    Test(Box<test::TestArgs>),
    /// Run prompts on an agent, and see which skills fire
    Trigger(Box<trigger::TriggerArgs>),
    /// Compare an agent's work with a skill and without it
    Eval(Box<eval::EvalArgs>),
    /// Find what keeps a skill from loading or working
    Check(check::CheckArgs),
    /// See which skill takes one prompt
    Which(Box<which::WhichArgs>),
    /// Add a prompt to a skill's suite
    Add(add::AddArgs),
    /// Show what the agent did and said in the last run
    Show(show::ShowArgs),
    /// Show what an agent tells its model about each skill
    Listing(listing::ListingArgs),
    /// See which skills fire in your own sessions
    Usage(usage::UsageArgs),
    /// Test whether a keyword router picks the right skill
    Routes(routes::RoutesArgs),
    /// Write a suite of prompts for a skill
    Generate(generate::GenerateArgs),
    /// Search for a description that fires better
    Optimize(Box<optimize::OptimizeArgs>),
    /// Test multi-step skills with canned answers
    Flow(flow::FlowArgs),
    /// Merge saved JSON reports, or convert one
    Report(report::ReportArgs),
    /// Remove old stored trials
    Prune(prune::PruneArgs),
    /// Show which agents are installed and logged in
    Doctor(doctor::DoctorArgs),
    /// Print a shell's completion script
    Completions(completions::CompletionsArgs),
    /// Print a manual page, or write them all to a folder
    Man(man::ManArgs),
    /// Print the JSON Schema of a file or a report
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
            Self::Man(args) => args.run(help::full(Cli::command())),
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
    let mut words: Vec<_> = env::args_os().collect();
    let mut program = help::for_words(Cli::command(), &words);
    let mut matches = program.try_get_matches_from_mut(&words).unwrap_or_else(|error| error.exit());
    if args::shorten_paths(&mut words, &matches) {
        matches = program.try_get_matches_from_mut(&words).unwrap_or(matches);
    }
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let Some(command) = cli.command else {
        // Nobody is left to tell if the help cannot be printed.
        let _ = program.print_help();
        return ExitCode::SUCCESS;
    };
    interrupt::install_handler();
    let exit = output::prepare(&matches).and_then(|()| command.run()).unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::from(&error)
    });
    exit.into()
}
