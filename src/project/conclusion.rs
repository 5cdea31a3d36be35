//! Whether a report passes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::check::CheckReport;
use crate::flow::cases::FlowReport;
use crate::routes::Report as RoutesReport;
use crate::trigger::{Criteria, TriggerReport};

/// The result of the whole run. Where several apply, the last of them is given.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    /// Exit code 0.
    #[default]
    Passed,
    /// Exit code 1.
    Failed,
    /// Exit code 3: the run was cut short, or something that should have been measured was not.
    Unmeasured,
    /// Exit code 2: a file could not be read, or a part refused to run.
    BadInput,
}

impl Conclusion {
    pub fn of(failed: bool, unmeasured: bool, bad_input: bool) -> Self {
        match (bad_input, unmeasured, failed) {
            (true, ..) => Self::BadInput,
            (_, true, _) => Self::Unmeasured,
            (.., true) => Self::Failed,
            _ => Self::Passed,
        }
    }

    pub fn of_check(report: &CheckReport, strict: bool) -> Self {
        Self::of(report.failed(strict), report.summary.unmeasured > 0, false)
    }

    pub fn of_trigger(report: &TriggerReport, judge: &Criteria) -> Self {
        Self::of(judge.fails(report), report.is_incomplete(), report.has_bad_input())
    }

    pub fn of_routes(report: &RoutesReport, strict: bool) -> Self {
        let failed = report.failed() || (strict && report.has_warnings());
        Self::of(failed, false, !report.errors.is_empty())
    }

    pub fn of_flow(FlowReport { summary, errors, .. }: &FlowReport, strict: bool) -> Self {
        let failed = summary.failed > 0 || (strict && summary.warnings > 0);
        Self::of(failed, summary.errored > 0, !errors.is_empty())
    }
}
