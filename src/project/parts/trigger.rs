//! `trigger` as a part of `test`.

use std::path::Path;

use serde_json::Value;

use super::{Part, Run, Runner};
use crate::error::Result;
use crate::project::saved::{Sourced, take_part};
use crate::project::{Conclusion, Project, TestOptions, TestReport};
use crate::text::InputError;
use crate::trigger::{self, Criteria, RunResult, TriggerReport};

pub struct Trigger;

impl Runner for Trigger {
    fn reason_to_leave_out(&self, project: &Project, _: &TestOptions) -> Option<&'static str> {
        let suites = &project.suites;
        let why_none = if !suites.errors.is_empty() {
            "no suite could be read"
        } else if !suites.skipped.is_empty() {
            "every case in the suites was skipped"
        } else if project.roster.tested().count() < project.roster.skills.len() {
            "no tested skill has a suite of prompts"
        } else {
            "no skill has a suite of prompts"
        };
        project.reason_to_be_idle().or(suites.cases.is_empty().then_some(why_none))
    }

    fn run(&self, run: Run, report: &mut TestReport) -> Result<()> {
        let Project { roster, suites, .. } = run.project;
        match trigger::run(roster, suites, &run.options.trigger, run.observer)? {
            RunResult::Finished(trigger) => report.trigger = Some(*trigger),
            RunResult::Planned(plans) => {
                report.plans = plans;
                report.not_run.insert(Part::Trigger, "a dry run".into());
            }
        }
        Ok(())
    }

    fn conclusion(&self, report: &TestReport, criteria: &Criteria, _: bool) -> Option<Conclusion> {
        Some(Conclusion::of_trigger(report.trigger.as_ref()?, criteria))
    }

    fn read(&self, file: &Path, json: Value, into: &mut TestReport) -> Result<(), InputError> {
        into.trigger = Some(TriggerReport::from_json(file, json)?);
        Ok(())
    }

    fn merge(&self, saved: &mut Sourced<TestReport>, into: &mut TestReport) -> Result<()> {
        let reports = take_part(saved, |report| report.trigger.take());
        into.trigger = (!reports.is_empty()).then(|| trigger::merge(reports)).transpose()?;
        Ok(())
    }
}
