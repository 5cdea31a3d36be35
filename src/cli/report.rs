//! `skillcue report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::{OutputArgs, formats};
use super::criteria::{CriteriaArgs, read_report, tell_stop};
use super::exit::Exit;
use super::{terminal, test};
use crate::error::Result;
use crate::project::{Part, Saved, TestReport};
use crate::report::{Parts, console};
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
    output: OutputArgs<{ formats::ALL }>,
    #[command(flatten)]
    judge: CriteriaArgs,
}

impl ReportArgs {
    pub fn run(self) -> Result<Exit> {
        let settings = Settings::find(Path::new("."))?;
        let read = |file: &PathBuf| Ok((file.clone(), read_report(file)?));
        let mut saved = Saved::merge(self.files.iter().map(read).collect::<Result<_>>()?)?;
        saved.judge(self.judge.judge(&settings)?, settings.check.strict)?;
        self.emit(&saved.report, saved.only)?;
        Ok(saved.report.outcome)
    }

    /// The reports of one command keep that command's form.
    fn emit(&self, whole: &TestReport, only: Option<Part>) -> Result<()> {
        let (output, verbose) = (&self.output, self.verbose);
        let parts = Parts { test: None, ..Parts::of(whole) };
        match (only, whole) {
            (Some(Part::Check), TestReport { check: Some(report), .. }) => {
                output.emit_any(report, &parts, || console::check(report, verbose))
            }
            (Some(Part::Trigger), TestReport { trigger: Some(report), .. }) => {
                report.errors.iter().for_each(terminal::error);
                output.emit_any(report, &parts, || console::trigger::render(report, verbose))?;
                tell_stop(report);
                Ok(())
            }
            (Some(Part::Routes), TestReport { routes: Some(report), .. }) => {
                report.errors.iter().for_each(terminal::error);
                output.emit_any(report, &parts, || console::routes::render(report, true))
            }
            (Some(Part::Flow), TestReport { flow: Some(report), .. }) => {
                report.errors.iter().for_each(terminal::error);
                output.emit_any(report, &parts, || console::flow(report))
            }
            _ => test::emit(output, whole, verbose),
        }
    }
}
