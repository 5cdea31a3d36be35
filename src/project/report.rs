//! What `skillcue test` found.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::failures::Failures;
use super::{Changes, Conclusion, EarlierRun, Part};
use crate::agent::ListingSummary;
use crate::check::CheckReport;
use crate::flow::cases::FlowReport;
use crate::predict::LookAlike;
use crate::routes::Report as RoutesReport;
use crate::settings::Grade;
use crate::suite::Skipped;
use crate::text::{InputError, SCHEMA_VERSION, timestamp};
use crate::trigger::live::Plan;
use crate::trigger::{Criteria, Stop, TriggerReport};

/// The report of `skillcue test`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct TestReport {
    /// The version of this report's format.
    pub schema_version: String,
    /// Always `test`.
    pub kind: String,
    /// The name of the repository's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<String>,
    /// The time of the run, in ISO 8601 and UTC.
    pub timestamp: String,
    /// How long the run took, in milliseconds.
    pub duration_ms: u64,
    /// The result of the whole run, which gives the exit code.
    pub outcome: Conclusion,
    /// What was asked for.
    pub scope: Scope,
    /// What `--changed` found; null without it.
    pub changed: Option<Changes>,
    /// Why each part that is null did not run.
    pub not_run: BTreeMap<Part, String>,
    /// Why a part that should have run could not.
    pub stops: Vec<Stop>,
    /// Skills, suites and route tables that could not be read. The rest still ran.
    pub errors: Vec<InputError>,
    /// The trigger cases that were left out, also where `trigger` had none left to run.
    #[serde(default)]
    pub skipped: Vec<Skipped>,
    /// The tested skills that have no trigger case: each one's folder.
    pub without_cases: BTreeMap<String, String>,
    /// The suites for `skillcue eval` under the paths. `test` never runs them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcome_suites: Vec<String>,
    /// What the last live `trigger` run found, if this run measured nothing. It fails nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_trigger: Option<EarlierRun>,
    /// What the last `eval` found. It fails nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_eval: Option<EarlierRun>,
    /// How the installed skills fit each agent's listing.
    pub listings: Vec<ListingSummary>,
    /// Pairs of skills that are hard to tell apart, the most alike first.
    pub look_alikes: Vec<LookAlike>,
    /// What a live run would cost, after `--dry-run`.
    pub plans: Vec<Plan>,
    /// The grades that the settings give to ids other than those of `check`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub grades: BTreeMap<String, Grade>,
    /// The problems of `routes` and `flow` that the baseline has too, as kind, skill and text. Their
    /// reports leave these out, and they are kept here so that this report can be the next baseline.
    #[serde(default, skip_serializing_if = "Failures::is_empty")]
    pub set_aside: Failures,
    /// The problems of `routes` and `flow` that the baseline has and that now pass, in the same form.
    #[serde(default, skip_serializing_if = "Failures::is_empty")]
    pub fixed: Failures,
    /// The report of `check`; null if that part did not run.
    pub check: Option<CheckReport>,
    /// The report of `trigger`; null if that part did not run.
    pub trigger: Option<TriggerReport>,
    /// The report of `routes`; null if that part did not run.
    pub routes: Option<RoutesReport>,
    /// The report of `flow`; null if that part did not run.
    pub flow: Option<FlowReport>,
}

/// What was asked for, and how many skills that came to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "TestScope")]
pub struct Scope {
    /// As they were given; empty for the working directory.
    pub paths: Vec<String>,
    /// The values of `--skill`.
    pub skills: Vec<String>,
    /// The values of `--plugin`.
    pub plugins: Vec<String>,
    /// Whether `--isolated` was given.
    pub isolated: bool,
    /// Whether running the skills' code was turned off.
    pub skip_tests: bool,
    /// Whether warnings fail the run.
    pub strict: bool,
    /// Present, and true, after `--dry-run`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    /// How many skills were tested.
    pub tested: usize,
    /// How many were installed, competing skills included.
    pub roster_size: usize,
}

// Reasons in `not_run` which say only that a part has nothing to work on.
pub(super) const NO_ROUTE_TABLE: &str = "no route table";
pub(super) const NO_FLOW_CASES: &str = "no flow cases";
pub(super) const NOT_IN_REPORTS: &str = "not in these reports";

impl TestReport {
    /// The parts that did not run and that a reader would miss, each with the reason.
    pub fn omissions(&self) -> impl Iterator<Item = (Part, &str)> {
        let all = self.not_run.iter().map(|(part, reason)| (*part, reason.as_str()));
        all.filter(|&(part, reason)| match part {
            _ if reason == NOT_IN_REPORTS => false,
            Part::Check | Part::Trigger => true,
            Part::Routes | Part::Flow => {
                self.scope.tested > 0 && ![NO_ROUTE_TABLE, NO_FLOW_CASES].contains(&reason)
            }
        })
    }

    pub(super) fn new() -> Self {
        Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "test".into(),
            timestamp: timestamp(),
            ..Self::default()
        }
    }

    /// A file that could not be read is also a finding. If that is old, it fails nothing.
    pub(super) fn forgive_old_input(&mut self) {
        let Some(checked) = &self.check else { return };
        let old = checked.baseline.iter().flat_map(|compared| &compared.old_findings);
        let mut files: HashSet<_> = old.map(|finding| &*finding.file).collect();
        checked.faults().iter().for_each(|new| _ = files.remove(&*new.file));
        let lists = [
            Some(&mut self.errors),
            self.trigger.as_mut().map(|part| &mut part.errors),
            self.routes.as_mut().map(|part| &mut part.errors),
            self.flow.as_mut().map(|part| &mut part.errors),
        ];
        lists
            .into_iter()
            .flatten()
            .for_each(|errors| errors.retain(|error| !files.contains(&*error.file)));
    }

    /// Sets the outcome to the worst of the parts'. The settings can make `check` alone strict.
    pub fn conclude(&mut self, judge: &Criteria, strict_check: bool) {
        let is_refused = self.stops.iter().any(|stop| stop.refused);
        let own =
            Conclusion::of(false, !self.stops.is_empty(), is_refused || !self.errors.is_empty());
        let of_part = |part: Part| part.runner().conclusion(self, judge, strict_check);
        self.outcome = Part::ALL.into_iter().filter_map(of_part).fold(own, Ord::max);
        self.scope.strict = judge.strict;
    }
}
