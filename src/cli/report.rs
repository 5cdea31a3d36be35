//! `skillcue report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::criteria::{CriteriaArgs, read_report, tell_stop};
use super::eval::{OutcomeGates, conclude};
use super::exit::Exit;
use super::output::{ALL_FORMATS, OutputArgs};
use super::terminal;
use crate::error::{Error, Result};
use crate::eval::EvalReport;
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
    #[command(flatten)]
    outcome_gates: OutcomeGates,
}

impl ReportArgs {
    pub fn run(self) -> Result<Exit> {
        let settings = Settings::find(Path::new("."))?;
        let read = |file: &PathBuf| Ok((file.clone(), read_report(file)?));
        let files: Vec<_> = self.files.iter().map(read).collect::<Result<_>>()?;
        if files.iter().any(|(_, json)| json["kind"] == "eval") {
            return self.outcomes(crate::eval::merge(files)?);
        } else if self.outcome_gates.any() {
            let help = "give a report that `eval` wrote, or leave them out";
            return Err(Error::usage(
                "--min-score and --min-lift have no outcome test to judge",
                help,
            ));
        }
        let mut saved = Saved::merge(files)?;
        saved.judge(self.judge.judge(&settings)?, settings.check.strict)?;
        grades::conclude_by_grades(&mut saved.report, settings.check.strict);
        match OnePart::of(&saved) {
            Some(part) => {
                part.0.errors().iter().for_each(terminal::error);
                self.output.conclude(&part, self.verbose, saved.report.outcome)?;
                saved.report.trigger.iter().for_each(tell_stop);
            }
            None => self.output.emit(&saved.report, self.verbose)?,
        }
        Ok(saved.report.outcome)
    }

    fn outcomes(&self, mut report: EvalReport) -> Result<Exit> {
        let criteria = self.judge.judge(&Settings::default())?;
        if criteria.gates.any() || criteria.baseline.is_some() {
            let message = "the gates and the baseline of `trigger` cannot judge an outcome test";
            return Err(Error::usage(message, "use --min-score and --min-lift"));
        }
        report.gates = self.outcome_gates.over(report.gates, report.against.as_deref())?;
        report.conclude();
        report.errors.iter().for_each(terminal::error);
        self.output.emit(&report, self.verbose)?;
        Ok(conclude(&report))
    }
}
