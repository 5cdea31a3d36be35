//! `skillcue report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{OutputArgs, formats};
use super::exit::Exit;
use super::judge::{JudgeArgs, conclude, read_report};
use super::{terminal, trigger};
use crate::error::Result;
use crate::settings::Settings;
use crate::trial::{TriggerReport, merge};

#[derive(Args)]
pub struct ReportArgs {
    /// Reports that `--format json` wrote, such as all the shards of one run
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// List every case and every failure, however many there are
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    output: OutputArgs<{ formats::ALL }>,
    #[command(flatten)]
    judge: JudgeArgs,
}

impl ReportArgs {
    pub fn run(self) -> Result<Exit> {
        let judge = self.judge.judge(&Settings::find(Path::new("."))?)?;
        let read = |file: &PathBuf| {
            Ok((file.clone(), TriggerReport::from_json(file, read_report(file)?)?))
        };
        let mut report = merge(self.files.iter().map(read).collect::<Result<_>>()?)?;
        if let Some(baseline) = &judge.baseline {
            baseline
                .require_runtime(report.runtimes.iter().map(|runtime| runtime.name.as_str()))?;
        }
        judge.apply(&mut report);
        report.errors.iter().for_each(terminal::error);
        self.output.emit(&trigger::render(&report, self.output.format(), self.verbose))?;
        Ok(conclude(&report, &judge))
    }
}
