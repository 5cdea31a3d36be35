//! `skillcue report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::criteria::{CriteriaArgs, read_report, tell_stop};
use super::exit::Exit;
use super::output::{ALL_FORMATS, OutputArgs};
use super::terminal;
use crate::error::Result;
use crate::project::Saved;
use crate::report::OnePart;
use crate::report::grades;
use crate::settings::Settings;

#[derive(Args)]
pub struct ReportArgs {
    /// Reports that `--format json` wrote, such as all the shards of one run
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// List every case and every failure, however many there are
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<ALL_FORMATS>,
    #[command(flatten)]
    judge: CriteriaArgs,
}

impl ReportArgs {
    pub fn run(self) -> Result<Exit> {
        let settings = Settings::find(Path::new("."))?;
        let read = |file: &PathBuf| Ok((file.clone(), read_report(file)?));
        let mut saved = Saved::merge(self.files.iter().map(read).collect::<Result<_>>()?)?;
        saved.judge(self.judge.judge(&settings)?, settings.check.strict)?;
        grades::conclude_by_grades(&mut saved.report, settings.check.strict);
        match OnePart::of(&saved) {
            Some(part) => {
                part.0.errors().iter().for_each(terminal::error);
                self.output.emit(&part, self.verbose)?;
                saved.report.trigger.iter().for_each(tell_stop);
            }
            None => self.output.emit(&saved.report, self.verbose)?,
        }
        Ok(saved.report.outcome)
    }
}
