//! `skillcue generate`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::args::RosterArgs;
use super::exit::Exit;
use super::money::MoneyArgs;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::terminal;
use super::writer::WriterArgs;
use crate::author::generate::{DEFAULT_COUNT, Destination, IfExists, generate};
use crate::author::{Subject, roster_suites};
use crate::error::Result;
use crate::provider::ModelSpec;

#[derive(Args, Debug)]
pub struct GenerateArgs {
    #[command(flatten)]
    roster: RosterArgs,
    /// How many cases to write: of every 13, 3 explicit, 3 implicit, 3 contextual and 4 negative.
    /// 32 are enough for the guards on a gated run
    #[arg(long, value_name = "N", default_value_t = DEFAULT_COUNT)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=500))]
    count: usize,
    /// Write a commented starter with no model: explicit cases, and negatives from rivals' suites
    #[arg(long, conflicts_with_all = ["writer", "writer_url", "writer_bin", "model"])]
    scaffold: bool,
    /// Add to the suite that is there, keeping its comments
    #[arg(long, conflicts_with = "force")]
    append: bool,
    /// Replace the suite that is there
    #[arg(long)]
    force: bool,
    /// Skill Lab's name for --writer
    #[arg(short, long, hide = true, conflicts_with = "writer")]
    model: Option<ModelSpec>,
    /// `trigger`'s name for --writer-bin
    #[arg(long, hide = true, conflicts_with = "writer_bin")]
    agent_bin: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
    #[command(flatten)]
    writer: WriterArgs,
    #[command(flatten)]
    money: MoneyArgs,
}

pub fn run(args: &GenerateArgs) -> Result<Exit> {
    let roster = args.roster.roster()?;
    let subject = Subject::of(&roster)?;
    let if_exists = match (args.append, args.force) {
        (true, _) => IfExists::Append,
        (_, true) => IfExists::Replace,
        _ => IfExists::Refuse,
    };
    let destination = Destination::choose(subject.skill, if_exists)?;
    let suites = roster_suites(&roster);
    roster.errors.iter().chain(&suites.errors).for_each(terminal::warning);

    if subject.skill.is_manual_only() && !args.scaffold {
        terminal::warning(
            "the skill sets `disable-model-invocation`, so in agents that honour it \
             the implicit and contextual cases will fail",
        );
    }

    let connect = || {
        args.writer.connect(args.model.as_ref(), args.money.policy(), |_| args.agent_bin.as_deref())
    };
    let mut writer = (!args.scaffold).then(connect).transpose()?;
    let report = generate(subject, &suites.cases, &destination, args.count, writer.as_mut())?;
    args.output.emit(&report, false)?;
    Ok(Exit::Unmeasured.when(report.missing > 0))
}
