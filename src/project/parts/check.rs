//! `check` as a part of `test`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::{Run, Runner};
use crate::check::{CheckOptions, CheckReport};
use crate::error::Result;
use crate::project::saved::{Sourced, clash, take, take_part, typed, union};
use crate::project::{Conclusion, Project, TestOptions, TestReport};
use crate::text::InputError;
use crate::trigger::Criteria;

pub struct Check;

impl Runner for Check {
    fn reason_to_leave_out(&self, project: &Project, _: &TestOptions) -> Option<&'static str> {
        let Project { roster, suites, .. } = project;
        let faults = roster.errors.len() + roster.misnamed_files.len() + suites.faults.len();
        project.reason_to_be_idle().filter(|_| faults == 0)
    }

    fn run(&self, run: Run, report: &mut TestReport) -> Result<()> {
        let options =
            CheckOptions { skip_tests: !run.options.runs_code(), ..run.options.check.clone() };
        report.check = Some(run.project.check(&options, run.options.past.as_ref())?);
        Ok(())
    }

    fn conclusion(
        &self,
        report: &TestReport,
        criteria: &Criteria,
        strict_check: bool,
    ) -> Option<Conclusion> {
        Some(Conclusion::of_check(report.check.as_ref()?, criteria.strict || strict_check))
    }

    fn read(&self, file: &Path, json: Value, into: &mut TestReport) -> Result<(), InputError> {
        into.check = Some(typed(file, json)?);
        Ok(())
    }

    fn merge(&self, saved: &mut Sourced<TestReport>, into: &mut TestReport) -> Result<()> {
        let mut reports = take_part(saved, |report| report.check.take());
        if reports.len() < 2 {
            into.check = reports.pop().map(|(_, report)| report);
            return Ok(());
        }
        // The output of a skill's tests has their times in it, so only the findings are compared.
        let mut seen = BTreeMap::new();
        for (file, report) in &mut reports {
            let mut fresh = Vec::new();
            for skill in report.skills.drain(..) {
                let findings: Vec<_> =
                    skill.findings().map(|f| (f.check.clone(), f.place())).collect();
                match seen.get(&skill.skill_path) {
                    None => {
                        seen.insert(skill.skill_path.clone(), (file.clone(), findings));
                        fresh.push(skill);
                    }
                    Some((_, known)) if *known == findings => {}
                    Some((first, _)) => return Err(clash(&skill.skill_path, first, file)),
                }
            }
            report.skills = fresh;
        }
        let others = take(&mut reports, |report| &mut report.other_findings);
        let others = union(others, |finding| format!("{} at {}", finding.check, finding.place()))?;
        into.check =
            CheckReport::join(reports.into_iter().map(|(_, report)| report).collect(), others);
        Ok(())
    }
}
