//! `skillcue show`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::exit::Exit;
use super::output::{CONSOLE_AND_JSON, OutputArgs};
use super::pick::way_to;
use crate::engine::state_dir;
use crate::error::{Error, Result};
use crate::recap::{LastRun, find};
use crate::report::show::ShowReport;
use crate::text::show_from_here;

#[derive(Args)]
pub struct ShowArgs {
    /// ID or SKILL:ID, the start of either, or words of the prompt [default: list the failures]
    case: Option<String>,
    /// The path that was tested [default: .]
    path: Option<PathBuf>,
    /// Where the run kept its trials [default: .skillcue at the git root]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Print every trial in full, and tools' results; with no case, list the passes too
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<CONSOLE_AND_JSON>,
}

impl ShowArgs {
    pub fn run(mut self) -> Result<Exit> {
        // A lone folder is the PATH. No id is spelled so, but a skill's name may be a folder's too.
        let is_path = |word: &mut String| Path::new(word).is_dir();
        if self.path.is_none() {
            self.path = self.case.take_if(is_path).map(PathBuf::from);
        }
        let path = self.path.unwrap_or_else(|| ".".into());
        let dir = self.state_dir.unwrap_or_else(|| state_dir(&path));
        let mut cases = Vec::new();
        for command in LastRun::COMMANDS {
            cases.extend(LastRun::of(command, &dir).read()?);
        }
        if cases.is_empty() {
            return Err(Error::usage(
                format!("found no live run in {}", show_from_here(&dir)),
                "run `skillcue trigger` first, or give the PATH or --state-dir that it was given",
            ));
        }
        let report = match &self.case {
            Some(wanted) => ShowReport::of_case(find(cases, wanted)?),
            None => ShowReport::of_failures(cases, self.verbose, way_to(&dir)),
        };
        self.output.emit(&report, self.verbose)?;
        Ok(Exit::Passed)
    }
}
