//! `skillcue usage`.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::args::RosterArgs;
use super::exit::Exit;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::terminal;
use crate::agent::Agent;
use crate::agent::history::parse_time;
use crate::author::Subject;
use crate::error::{Error, Result};
use crate::skill::Roster;
use crate::usage::{Focus, History, Prompts, Scope};

#[derive(Args, Debug)]
pub struct UsageArgs {
    /// Report only the skills under this path [default: all that the sessions saw]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Report only this skill (repeatable)
    #[arg(long = "skill", value_name = "NAME")]
    skills: Vec<String>,
    /// Read only this agent's sessions: claude or codex [default: both]
    #[arg(
        long = "agent",
        value_name = "AGENT",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    agents: Vec<Agent>,
    /// Only from this date (2026-03-01, in UTC) or within this span (12h, 7d, 2w, 3months)
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<SystemTime>,
    /// Only what was done in this folder or below it
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    /// Show the prompts behind the counts, with keys and tokens masked
    #[arg(long)]
    prompts: bool,
    /// Offer real prompts as cases for --skill or the skill at PATH, and write those that you accept to its suite
    #[arg(long)]
    add: bool,
    /// With --add, take every prompt that fired the skill and no other, without asking
    #[arg(short, long, requires = "add")]
    yes: bool,
    /// Show every finding, unused built-in skills, and with --prompts every prompt in full
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
}

impl UsageArgs {
    pub fn run(self) -> Result<Exit> {
        let roster = self.roster()?;
        let history = self.history()?;
        let focus = match &roster {
            Some(roster) => Focus::Tested(roster),
            None if self.skills.is_empty() => Focus::All,
            None => Focus::Named(&self.skills),
        };
        let candidates = match roster.as_ref().filter(|_| self.add) {
            Some(roster) => Some(super::usage_add::offer(&history, roster, self.yes)?),
            None => None,
        };
        let mut report = history.report(focus, self.prompts);
        report.candidates = candidates;
        self.output.emit(&report, self.verbose)?;
        let has_errors = roster.is_some_and(|roster| !roster.errors.is_empty());
        Ok(Exit::BadInput.when(has_errors).max(Exit::Unmeasured.when(report.is_unmeasured())))
    }

    /// Counting needs no skill's files, so they are read only under a path or for their suites.
    fn roster(&self) -> Result<Option<Roster>> {
        if self.paths.is_empty() && !self.add {
            return Ok(None);
        }
        let (paths, skills) = (self.paths.clone(), self.skills.clone());
        let roster = RosterArgs { paths, skills, plugins: Vec::new(), isolated: false }.roster()?;
        roster.errors.iter().for_each(terminal::error);
        if self.add && self.skills.is_empty() {
            Subject::of(&roster)?;
        }
        Ok(Some(roster))
    }

    fn history(&self) -> Result<History> {
        if let Some(agent) = self.agents.iter().find(|agent| agent.history().is_none()) {
            let message = format!("skillcue does not read the sessions of {}", agent.title());
            return Err(Error::usage(message, "pass --agent claude or --agent codex"));
        }
        let is_chosen = |agent: &Agent| self.agents.is_empty() || self.agents.contains(agent);
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} session files, {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        History::read(&Scope {
            progress: &|read, all| {
                if read == 0 {
                    bar.set_length(all as u64);
                }
                bar.set_position(read as u64);
            },
            agents: Agent::ALL.into_iter().filter(is_chosen).collect(),
            since: self.since,
            project: self.project.clone(),
            prompts: match (self.prompts, self.add) {
                (true, _) => Prompts::All,
                (false, true) => Prompts::Short,
                (false, false) => Prompts::None,
            },
        })
    }
}

fn since(text: &str) -> Result<SystemTime, String> {
    let ago = |span| SystemTime::now().checked_sub(span).unwrap_or(UNIX_EPOCH).max(UNIX_EPOCH);
    parse_time(text)
        .or_else(|| parse_time(&format!("{text} 00:00:00")))
        .or_else(|| humantime::parse_duration(text).map(ago).ok())
        .ok_or_else(|| "expected a date such as 2026-03-01, or a span such as 12h, 7d or 2w".into())
}
