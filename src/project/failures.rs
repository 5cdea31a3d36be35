//! The route prompts and flow cases that failed in a baseline: they fail nothing now, or are fixed.

use std::collections::BTreeSet;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Part, Past, Project, TestOptions, TestReport};
use crate::error::Result;
use crate::flow::cases::{self, CaseVerdict, FlowReport};
use crate::routes::{self, PromptResult, Report as RoutesReport, RouteVerdict};

/// What went wrong in one run, each by its skill and its own text, so that lines may move.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Failures(BTreeSet<(Kind, String, String)>);

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "FailureKind")]
pub enum Kind {
    FailedPrompt,
    WeakPrompt,
    Table,
    FlowCase,
}

impl Failures {
    pub fn of(routes: Option<&RoutesReport>, flow: Option<&FlowReport>) -> Self {
        let mut all = BTreeSet::new();
        let mut add = |kind, skill: &str, text: &str| all.insert((kind, skill.into(), text.into()));
        for result in routes.iter().flat_map(|report| &report.results) {
            if let Some(kind) = kind_of(result) {
                add(kind, &result.skill, &result.prompt);
            }
        }
        for finding in routes.iter().flat_map(|report| &report.findings) {
            add(Kind::Table, &finding.skill, &gist(finding));
        }
        let cases = flow.iter().flat_map(|report| &report.results);
        for case in cases.filter(|case| case.verdict == CaseVerdict::Fail) {
            add(Kind::FlowCase, &case.skill, &case.name);
        }
        Self(all)
    }

    /// How many of them are of this part.
    pub fn count(&self, part: Part) -> usize {
        let part_of = |kind| if kind == Kind::FlowCase { Part::Flow } else { Part::Routes };
        self.0.iter().filter(|(kind, ..)| part_of(*kind) == part).count()
    }

    /// Each with its skill and its text: a prompt, a route's key or the name of a flow case.
    pub fn iter(&self) -> impl Iterator<Item = (Kind, &str, &str)> {
        self.0.iter().map(|(kind, skill, text)| match kind {
            Kind::Table => (*kind, &**skill, text.split_once(' ').unwrap_or_default().1),
            _ => (*kind, &**skill, &**text),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    fn has(&self, kind: Kind, skill: &str, text: &str) -> bool {
        self.0.contains(&(kind, skill.into(), text.into()))
    }

    /// Those that `report` tested again, and that now pass. One that was removed is not fixed.
    fn fixed_in(&self, report: &TestReport) -> Self {
        let prompts = report.routes.iter().flat_map(|routes| &routes.results);
        let prompts: BTreeSet<_> = prompts
            .filter(|result| result.verdict == RouteVerdict::Pass)
            .map(|result| (&result.skill, &result.prompt))
            .collect();
        let cases = report.flow.iter().flat_map(|flow| &flow.results);
        let cases: BTreeSet<_> = cases
            .filter(|case| case.verdict == CaseVerdict::Pass)
            .map(|case| (&case.skill, &case.name))
            .collect();
        let now = Self::of(report.routes.as_ref(), report.flow.as_ref());
        let fixed = self.0.difference(&now.0).filter(|(kind, skill, text)| match kind {
            Kind::FailedPrompt | Kind::WeakPrompt => prompts.contains(&(skill, text)),
            Kind::Table => report.routes.is_some(),
            Kind::FlowCase => cases.contains(&(skill, text)),
        });
        Self(fixed.cloned().collect())
    }

    /// Takes these out of the parts of `report`, if `may_be_old` says so of their file.
    fn set_aside(&self, report: &mut TestReport, may_be_old: &dyn Fn(&str) -> bool) {
        let all = Self::of(report.routes.as_ref(), report.flow.as_ref());
        if let Some(RoutesReport { results, findings, summary, .. }) = &mut report.routes {
            let is_old = |result: &mut PromptResult| {
                let was = |kind| self.has(kind, &result.skill, &result.prompt);
                kind_of(result).is_some_and(|kind| was(kind) || was(Kind::FailedPrompt))
                    && may_be_old(&result.file)
            };
            results.extract_if(.., is_old).for_each(|old| summary.leave_out(&old));
            findings.retain(|one| {
                !(self.has(Kind::Table, &one.skill, &gist(one)) && may_be_old(&one.file))
            });
        }
        if let Some(FlowReport { mut results, coverage, errors, .. }) = report.flow.take() {
            results.retain(|case| {
                let is_old =
                    self.has(Kind::FlowCase, &case.skill, &case.name) && may_be_old(&case.file);
                !(case.verdict == CaseVerdict::Fail && is_old)
            });
            report.flow = Some(FlowReport::new(results, coverage, errors));
        }
        let left = Self::of(report.routes.as_ref(), report.flow.as_ref());
        report.set_aside = Self(&all.0 - &left.0);
    }
}

fn kind_of(result: &PromptResult) -> Option<Kind> {
    match result.verdict {
        RouteVerdict::Pass => None,
        RouteVerdict::Weak => Some(Kind::WeakPrompt),
        _ => Some(Kind::FailedPrompt),
    }
}

/// Its message may name a line or a path, which can change while the fault stays.
fn gist(finding: &routes::Finding) -> String {
    format!("{:?} {}", finding.kind, finding.intent.as_deref().unwrap_or_default())
}

impl Project {
    /// With no baseline, `--changed` still sets aside the old failures in untouched files.
    pub(super) fn set_aside_old_failures(
        &self,
        report: &mut TestReport,
        options: &TestOptions,
    ) -> Result<()> {
        match (&options.past, self.changes.as_ref().zip(self.diff.as_ref())) {
            (Some(past), _) => {
                let failures = match past {
                    Past::Report(_, failures) => failures,
                    Past::Ref(name) => &self.failures_at(name, options, report)?,
                };
                report.fixed = failures.fixed_in(report);
                if let Past::Ref(_) = past {
                    // A flow may fail there only for want of a build, which git does not hold.
                    report.fixed.0.retain(|(kind, ..)| *kind != Kind::FlowCase);
                }
                failures.set_aside(report, &|_| true);
            }
            (None, Some((changes, diff))) => {
                let failures = self.failures_at(&changes.since, options, report)?;
                failures.set_aside(report, &|file| !diff.has(Path::new(file)));
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// Runs again, on the files of a git ref, only what could excuse a failure of `now` or, under
    /// `--baseline`, show that a route was fixed.
    fn failures_at(&self, name: &str, options: &TestOptions, now: &TestReport) -> Result<Failures> {
        let failing = Failures::of(now.routes.as_ref(), now.flow.as_ref()).0;
        let seeks_fixes = options.past.is_some() && now.routes.is_some();
        let then = if failing.is_empty() && !seeks_fixes { None } else { self.at(name)? };
        let Some(Self { mut roster, suites, settings, table, .. }) = then else {
            return Ok(Failures::default());
        };
        // A table that could not be read then excuses nothing.
        let table = table.filter(|_| now.routes.is_some());
        let routes =
            table.and_then(|table| routes::quick(&table, &roster, &suites, &settings).ok());
        for skill in &mut roster.skills {
            skill.tested =
                failing.iter().any(|(kind, id, _)| *kind == Kind::FlowCase && *id == skill.id);
        }
        let flow =
            cases::has_cases(&roster).then(|| cases::run(&roster, &options.flow)).transpose()?;
        Ok(Failures::of(routes.as_ref(), flow.as_ref()))
    }
}
