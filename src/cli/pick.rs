//! `--case` and `--failed`, and the record of a run that they and `show` rest on.

use std::path::Path;

use clap::Args;

use super::terminal;
use crate::engine::state_dir;
use crate::error::{Error, Result};
use crate::recap::{CaseRecap, LastRun, Pick};
use crate::skill::Roster;
use crate::text::{show_from_here, show_path};

#[derive(Args, Clone, Debug)]
pub struct PickArgs {
    /// Run only this case: ID or SKILL:ID, with * and ? (repeatable)
    #[arg(long = "case", value_name = "ID")]
    cases: Vec<String>,
    /// Run only the cases that did not pass last time, and measure them again
    #[arg(long)]
    pub failed: bool,
}

impl PickArgs {
    /// For a run of `command`, which keeps its trials in `state_dir`.
    pub fn pick(&self, command: &str, state_dir: &Path) -> Result<Pick> {
        let last_run = self.failed.then(|| LastRun::of(command, state_dir).read()).transpose()?;
        if last_run.as_ref().is_some_and(Vec::is_empty) {
            let message =
                format!("--failed found no earlier live run in {}", show_from_here(state_dir));
            return Err(Error::usage(message, "run it once without --failed"));
        }
        Ok(Pick { patterns: self.cases.clone(), last_run })
    }
}

/// Keeps a run's cases for `show` and `--failed`. The report matters more, so a failure only warns.
pub fn remember(
    command: &str,
    state_dir: &Path,
    roster: &Roster,
    cases: Vec<CaseRecap>,
    has_all: bool,
) {
    if !cases.is_empty()
        && let Err(error) = LastRun::of(command, state_dir).record(roster, cases, has_all)
    {
        terminal::warning(format!("`show` and --failed will not know of this run: {error}"));
    }
}

/// The words after `skillcue show CASE` that lead it from here to `dir`.
pub fn way_to(dir: &Path) -> Vec<String> {
    let is_usual = dir == state_dir(Path::new("."));
    if is_usual { Vec::new() } else { vec!["--state-dir".into(), show_path(dir)] }
}
