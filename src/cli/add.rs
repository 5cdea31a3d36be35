//! `skillcue add`.

use clap::Args;

use super::args::RosterArgs;
use super::exit::Exit;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::terminal;
use crate::author::{Addition, Subject, add, roster_suites};
use crate::error::{Error, Result};
use crate::report::Format;

#[derive(Args, Debug)]
#[command(mut_arg("skills", |arg| arg.help("The skill whose suite gets the case, unless PATH is one skill")))]
pub struct AddArgs {
    /// A request, as a user would type it
    prompt: String,
    #[command(flatten)]
    roster: RosterArgs,
    /// The skill should not fire on it
    #[arg(long)]
    negative: bool,
    /// This skill should fire instead; implies --negative
    #[arg(long, value_name = "NAME")]
    route_to: Option<String>,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
}

impl AddArgs {
    pub fn run(self) -> Result<Exit> {
        let roster = self.roster.roster()?;
        let subject = Subject::of(&roster)?;
        let rival = self.route_to.map(|name| Subject::named(&roster, &name)).transpose()?;
        let suites = roster_suites(&roster);
        roster.errors.iter().chain(&suites.errors).for_each(terminal::warning);
        let addition = Addition {
            prompt: self.prompt,
            should_trigger: !self.negative && rival.is_none(),
            route_to: rival.map(|rival| rival.skill.id.clone()),
        };
        let report = add(subject, &suites.cases, &[addition])?;
        if let Some(refused) = report.refused.first() {
            let help = "give another prompt, or edit the suite; nothing was changed";
            return Err(Error::usage(format!("the prompt {}", refused.reason), help));
        }
        report.warnings.iter().for_each(terminal::warning);
        self.output.emit(&report, false)?;
        if self.output.format() == Format::Console {
            terminal::note("`skillcue trigger` runs it, and says first what that costs");
        }
        Ok(Exit::Passed)
    }
}
