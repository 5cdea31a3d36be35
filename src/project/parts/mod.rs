//! The parts of `test`, a file each: when one applies, how it runs, and how its reports merge.

mod check;
mod flow;
mod routes;
mod trigger;

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::saved::Sourced;
use super::{Conclusion, Project, TestOptions, TestReport};
use crate::error::Result;
use crate::text::InputError;
use crate::trigger::Criteria;
use crate::trigger::live::Observer;

/// Each part keeps its own report in a field of [`TestReport`].
pub(super) trait Runner {
    fn reason_to_leave_out(&self, project: &Project, options: &TestOptions)
    -> Option<&'static str>;

    fn run(&self, run: Run, report: &mut TestReport) -> Result<()>;

    /// `None` if `report` does not hold this part. The settings can make `check` alone strict.
    fn conclusion(
        &self,
        report: &TestReport,
        criteria: &Criteria,
        strict_check: bool,
    ) -> Option<Conclusion>;

    /// Reads what the part's own command saved.
    fn read(&self, file: &Path, json: Value, into: &mut TestReport) -> Result<(), InputError>;

    /// Takes this part out of each saved report, and joins them.
    fn merge(&self, saved: &mut Sourced<TestReport>, into: &mut TestReport) -> Result<()>;
}

pub(super) struct Run<'a> {
    pub project: &'a Project,
    pub options: &'a TestOptions,
    pub observer: &'a dyn Observer,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Check,
    Trigger,
    Routes,
    Flow,
}

impl Part {
    /// In the order in which they are shown.
    pub const ALL: [Self; 4] = [Self::Check, Self::Trigger, Self::Routes, Self::Flow];

    /// The command that runs it alone.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub(super) fn is_in(self, report: &TestReport) -> bool {
        self.runner().conclusion(report, &Criteria::default(), false).is_some()
    }

    pub(super) fn runner(self) -> &'static dyn Runner {
        self.entry().1
    }

    fn entry(self) -> (&'static str, &'static dyn Runner) {
        match self {
            Self::Check => ("check", &check::Check),
            Self::Trigger => ("trigger", &trigger::Trigger),
            Self::Routes => ("routes", &routes::Routes),
            Self::Flow => ("flow", &flow::Flow),
        }
    }
}
