//! The flags that decide whether a trigger run passes, and its exit code.

use std::path::{Path, PathBuf};

use clap::Args;

use super::terminal;
use crate::error::Result;
use crate::files::{name_input, read_text};
use crate::settings::Settings;
use crate::text::{InputError, MIB, Position};
use crate::trigger::{Baseline, Criteria, Gates, TriggerReport};

const MAX_REPORT_BYTES: u64 = 1024 * MIB;

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Gates")]
pub struct CriteriaArgs {
    /// Fail if a skill fires on less than this share of the prompts that should fire it (0 to 1)
    #[arg(long, value_name = "RATE", value_parser = share)]
    min_recall: Option<f64>,
    /// Fail if a skill fires on more than this share of the prompts that should not fire it
    #[arg(long, value_name = "RATE", value_parser = share)]
    max_false_positive: Option<f64>,
    /// Fail if less than this share of a skill's firings are wanted
    #[arg(long, value_name = "RATE", value_parser = share)]
    min_precision: Option<f64>,
    /// Pass a gate only if the whole 95% interval passes it, and not just the estimate
    #[arg(long)]
    confident: bool,
    /// Fail only for a real regression since this saved JSON report
    #[arg(long, value_name = "REPORT.json")]
    pub baseline: Option<PathBuf>,
    /// Report offline changes since the baseline as warnings, which fail nothing
    #[arg(long)]
    advisory: bool,
    /// Also fail on a warning, an inconclusive live case, or an offline case that clearly looks wrong
    #[arg(long)]
    pub strict: bool,
}

impl CriteriaArgs {
    pub fn judge(&self, settings: &Settings) -> Result<Criteria> {
        let set = &settings.trigger;
        let gates = Gates {
            min_recall: self.min_recall.or(set.min_recall),
            max_false_positive: self.max_false_positive.or(set.max_false_positive),
            min_precision: self.min_precision.or(set.min_precision),
            confident: self.confident || set.confident,
        };
        let read = |file: &PathBuf| -> Result<_> {
            Ok(Baseline::new(file, TriggerReport::from_json(file, read_report(file)?)?))
        };
        Ok(Criteria {
            gates,
            baseline: self.baseline.as_ref().map(read).transpose()?,
            advisory: self.advisory,
            strict: self.strict,
        })
    }
}

/// A saved report of any kind.
pub fn read_report(file: &Path) -> Result<serde_json::Value, InputError> {
    name_input(file);
    serde_json::from_str(&read_text(file, MAX_REPORT_BYTES)?.text).map_err(|error| {
        let position = Position { line: error.line().max(1), column: error.column().max(1) };
        InputError::new(
            file,
            format!("is not a JSON report: {error}"),
            "give a file that `--format json` wrote",
        )
        .at(position)
    })
}

/// Says on standard error why the run was cut short, if it was.
pub fn tell_stop(report: &TriggerReport) {
    if let Some(stop) = &report.stopped {
        terminal::error(format!("{}\n  help: {}", stop.message, stop.help));
    }
}

const SHARE: &str = "expected a number from 0 to 1, such as 0.8";

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or(SHARE)
}
