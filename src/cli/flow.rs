//! `skillcue flow`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::args::{RosterArgs, seconds};
use super::exit::Exit;
use super::output::{ALL_FORMATS, OutputArgs};
use super::terminal;
use super::trust::TrustArgs;
use crate::error::{Error, Result};
use crate::flow::cases::{self, Bounds, FlowOptions};

#[derive(Args)]
#[command(after_help = "\
Cases are read from each skill's tests/flows.yaml and tests/flows/*.yaml.

This command runs the skill's own code (scripts/run, and its actions) with your rights, though without \
the secrets in your environment. Use it only on skills that you trust.")]
pub struct FlowArgs {
    /// A skill, a folder of skills, a plugin, a marketplace or a repository [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Test only this skill (repeatable)
    #[arg(long = "skill", value_name = "NAME")]
    skills: Vec<String>,
    /// Keep only this plugin of a marketplace (repeatable)
    #[arg(long = "plugin", value_name = "NAME")]
    plugins: Vec<String>,
    /// Accepted as in other commands; flows have no competing skills to leave out
    #[arg(long = "isolated", hide = true)]
    _isolated: bool,
    /// Run only the cases whose name contains this text (repeatable)
    #[arg(long = "case", value_name = "TEXT")]
    names: Vec<String>,
    /// Serve the skill with this command, not with scripts/run. It runs in the skill's folder
    #[arg(long = "run", value_name = "COMMAND")]
    command: Option<String>,
    /// Seconds that one call of the skill may take; a case may take 30 times that [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Steps that one case may visit
    #[arg(long, value_name = "N", default_value_t = Bounds::DEFAULT.steps)]
    max_steps: usize,
    /// How often a step is asked again after an invalid answer
    #[arg(long, value_name = "N", default_value_t = Bounds::DEFAULT.retries)]
    max_retries: usize,
    /// Cases to run at once [default: the number of cores, and at least 4]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Fail on warnings too, such as an answer that was never used
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputArgs<ALL_FORMATS>,
    #[command(flatten)]
    trust: TrustArgs,
}

pub fn run(args: FlowArgs) -> Result<Exit> {
    let defaults = FlowOptions::default();
    let options = FlowOptions {
        command: args.command.as_deref().map(words).transpose()?.unwrap_or_default(),
        names: args.names,
        timeout: args.timeout.unwrap_or(defaults.timeout),
        bounds: Bounds { retries: args.max_retries, steps: args.max_steps },
        jobs: args.jobs,
        pass_env: args.trust.pass_env.clone(),
    };
    let FlowArgs { paths, skills, plugins, .. } = args;
    let roster = RosterArgs { paths, skills, plugins, isolated: true }.roster()?;
    roster.errors.iter().for_each(terminal::error);
    if !cases::has_cases(&roster) {
        let message = format!("found no flow cases under {}", roster.shown_roots());
        return Err(Error::usage(message, "write some in the skill's tests/flows.yaml"));
    }
    if !args.trust.allows(|| cases::with_cases(&roster).cloned().collect()) {
        let help = "`skillcue check --skip-tests` looks at the skills without running their code";
        return Err(Error::usage("no flow was run, as you do not trust the repository", help));
    }
    let mut report = cases::run(&roster, &options)?;
    report.errors.iter().for_each(terminal::error);
    if report.results.is_empty() && report.errors.is_empty() {
        let message = format!("no case has {:?} in its name", options.names.join("\" or \""));
        return Err(Error::usage(message, "leave out --case to see them all"));
    }
    report.errors.extend(roster.errors);
    args.output.conclude(&report, false, Exit::of_flow(&report, args.strict))
}

fn words(command: &str) -> Result<Vec<String>> {
    shlex::split(command).filter(|words| !words.is_empty()).ok_or_else(|| {
        let help = "write it as for a shell, such as --run 'node bin/skill.mjs'";
        Error::usage("the --run command is empty, or has an open quote", help)
    })
}
