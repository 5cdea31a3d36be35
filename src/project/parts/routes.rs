//! `routes` as a part of `test`.

use std::path::Path;

use serde_json::Value;

use super::{Run, Runner};
use crate::error::Result;
use crate::project::report::NO_ROUTE_TABLE;
use crate::project::saved::{Sourced, clash, take_part, typed};
use crate::project::{Conclusion, Project, TestOptions, TestReport};
use crate::routes::{self, Report};
use crate::text::InputError;
use crate::trigger::Criteria;

pub struct Routes;

impl Runner for Routes {
    fn reason_to_leave_out(&self, project: &Project, _: &TestOptions) -> Option<&'static str> {
        match project.table {
            None => Some(NO_ROUTE_TABLE),
            Some(_) => project.reason_to_be_idle().filter(|_| project.all_routed.is_none()),
        }
    }

    fn run(&self, run: Run, report: &mut TestReport) -> Result<()> {
        let Project { roster, suites, settings, table, all_routed, .. } = run.project;
        let (roster, suites) = all_routed.as_ref().map_or((roster, suites), |all| (&all.0, &all.1));
        let quick = |table| routes::quick(table, roster, suites, settings);
        report.routes = table.as_deref().map(quick).transpose()?;
        Ok(())
    }

    fn conclusion(&self, report: &TestReport, criteria: &Criteria, _: bool) -> Option<Conclusion> {
        Some(Conclusion::of_routes(report.routes.as_ref()?, criteria.strict))
    }

    fn read(&self, file: &Path, json: Value, into: &mut TestReport) -> Result<(), InputError> {
        if json["mode"] == "batch" || json.get("routed_to").is_some() {
            let help = "give the report of `skillcue routes`, with or without --full or a NAME";
            let message = "is from `routes --batch` or `routes --prompt`, which list no test cases";
            return Err(InputError::new(file, message, help));
        }
        into.routes = Some(typed(file, json)?);
        Ok(())
    }

    /// Its totals and proposals are about a whole table, so two reports cannot be added up.
    fn merge(&self, saved: &mut Sourced<TestReport>, into: &mut TestReport) -> Result<()> {
        let mut reports = take_part(saved, |report| report.routes.take()).into_iter();
        let Some((first_file, first)) = reports.next() else { return Ok(()) };
        let gist = |report: &Report| serde_json::to_value((&report.table, &report.results)).ok();
        if let Some((file, _)) = reports.find(|(_, report)| gist(report) != gist(&first)) {
            return Err(clash("routes", &first_file, &file));
        }
        into.routes = Some(first);
        Ok(())
    }
}
