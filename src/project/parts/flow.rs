//! `flow` as a part of `test`.

use std::path::Path;

use serde_json::Value;

use super::{Run, Runner};
use crate::error::Result;
use crate::flow::cases::{self, FlowReport};
use crate::project::report::NO_FLOW_CASES;
use crate::project::saved::{Sourced, take, take_part, typed, union};
use crate::project::{Conclusion, Project, TestOptions, TestReport};
use crate::text::InputError;
use crate::trigger::Criteria;

pub struct Flow;

impl Runner for Flow {
    fn reason_to_leave_out(
        &self,
        project: &Project,
        options: &TestOptions,
    ) -> Option<&'static str> {
        project
            .reason_to_be_idle()
            .or_else(|| (!cases::has_cases(&project.own_changes())).then_some(NO_FLOW_CASES))
            .or((!options.runs_code()).then_some("skipped, as it runs the skills' code"))
    }

    fn run(&self, run: Run, report: &mut TestReport) -> Result<()> {
        let roster = &run.project.own_changes();
        (run.options.before_flows)(&cases::with_cases(roster).collect::<Vec<_>>());
        report.flow = Some(cases::run(roster, &run.options.flow)?);
        Ok(())
    }

    fn conclusion(&self, report: &TestReport, criteria: &Criteria, _: bool) -> Option<Conclusion> {
        Some(Conclusion::of_flow(report.flow.as_ref()?, criteria.strict))
    }

    fn read(&self, file: &Path, json: Value, into: &mut TestReport) -> Result<(), InputError> {
        into.flow = Some(typed(file, json)?);
        Ok(())
    }

    fn merge(&self, saved: &mut Sourced<TestReport>, into: &mut TestReport) -> Result<()> {
        let mut reports = take_part(saved, |report| report.flow.take());
        if reports.is_empty() {
            return Ok(());
        }
        let results = take(&mut reports, |report| &mut report.results);
        let coverage = take(&mut reports, |report| &mut report.coverage);
        let errors = take(&mut reports, |report| &mut report.errors);
        into.flow = Some(FlowReport::new(
            union(results, |case| format!("the flow case `{}` in {}", case.name, case.file))?,
            union(coverage, |coverage| format!("the coverage of {}", coverage.skill))?,
            union(errors, ToString::to_string)?,
        ));
        Ok(())
    }
}
