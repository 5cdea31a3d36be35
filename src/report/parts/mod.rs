//! The results of one or more commands, as one report.

mod check;
mod flow;
mod routes;
mod trigger;

use quick_junit::TestSuite;

use super::problem::{Group, Problem, Weight};
use super::{Report, competition, earlier, figures, next_steps};
use crate::agent::ListingSummary;
use crate::check::CheckReport;
use crate::predict::LookAlike;
use crate::project::{Conclusion, Part, TestReport};
use crate::suite::Skipped;
use crate::text::{InputError, Order, count, shorten};
use crate::trigger::{CaseResult, Stop, TriggerReport, TypeCounts};

/// What a part of `test` gives to the formats that show all parts together.
pub trait PartReport: Report {
    fn part(&self) -> Part;

    fn outlines(&self) -> Vec<Outline>;

    fn problems(&self) -> Vec<Problem<'_>>;

    fn junit(&self) -> Vec<TestSuite>;

    /// The files that it could not read.
    fn errors(&self) -> &[InputError] {
        &[]
    }
}

/// Whatever ran. Every format leaves out the parts that did not.
#[derive(Default)]
pub struct Parts<'a> {
    pub each: Vec<&'a dyn PartReport>,
    /// These two are among `each`, and have sections of their own.
    pub check: Option<&'a CheckReport>,
    pub trigger: Option<&'a TriggerReport>,
    /// When empty, those of `trigger` are shown.
    pub listings: &'a [ListingSummary],
    /// When empty, those of `trigger` are shown.
    pub look_alikes: &'a [LookAlike],
    /// Unreadable files, beside those that the parts name.
    pub errors: &'a [InputError],
    /// Why parts that should have run are missing.
    pub stops: &'a [Stop],
    /// The run of `test` that these are the parts of, if they are.
    pub test: Option<&'a TestReport>,
}

/// One part's result in a line.
pub struct Outline {
    pub part: Part,
    /// Such as `measured on claude 2.1.328`.
    pub about: String,
    pub totals: String,
    /// What `counts` counts, and the word for those that neither pass nor fail.
    pub noun: &'static str,
    pub doubt: &'static str,
    /// With warnings counted as inconclusive.
    pub counts: TypeCounts,
    /// Those of the total that are in no other count, since a baseline has all their findings.
    pub only_old: usize,
    pub predicted: bool,
}

impl<'a> Parts<'a> {
    pub fn of(report: &'a TestReport) -> Self {
        let each: [Option<&dyn PartReport>; Part::ALL.len()] = [
            report.check.as_ref().map(|it| it as _),
            report.trigger.as_ref().map(|it| it as _),
            report.routes.as_ref().map(|it| it as _),
            report.flow.as_ref().map(|it| it as _),
        ];
        Self {
            each: each.into_iter().flatten().collect(),
            check: report.check.as_ref(),
            trigger: report.trigger.as_ref(),
            listings: &report.listings,
            look_alikes: &report.look_alikes,
            errors: &report.errors,
            stops: &report.stops,
            test: Some(report),
        }
    }

    pub(super) fn listings(&self) -> Vec<ListingSummary> {
        match (self.listings, self.trigger) {
            ([], Some(trigger)) => trigger.listings.clone(),
            (listings, _) => listings.to_vec(),
        }
    }

    pub(super) fn look_alikes(&self) -> &'a [LookAlike] {
        match (self.look_alikes, self.trigger) {
            ([], Some(trigger)) => &trigger.look_alikes,
            (pairs, _) => pairs,
        }
    }

    /// Each once, though every part that needed the file reports it.
    pub(super) fn input_errors(&self) -> Vec<&'a InputError> {
        let of_parts = self.each.iter().flat_map(|&part| part.errors());
        let mut errors: Vec<_> = of_parts.chain(self.errors).collect();
        errors.order_by_key(|error| (&error.file, error.line, &error.message));
        errors.dedup();
        errors
    }

    /// Whether a baseline has set any problem aside.
    pub(super) fn has_old(&self) -> bool {
        self.check.is_some_and(|it| it.baseline.iter().any(|since| since.old > 0))
            || self.test.is_some_and(|test| !test.set_aside.is_empty())
    }

    /// The offline cases that fail this run. A grade in the settings can let `test` pass with some.
    pub(super) fn strict_hints(&self) -> Vec<&'a CaseResult> {
        let has_passed = self.test.is_some_and(|test| test.outcome == Conclusion::Passed);
        self.trigger.filter(|_| !has_passed).map(competition::strict_hints).unwrap_or_default()
    }

    /// What was tested: a skill's name, or how many.
    pub(super) fn subject(&self) -> Option<String> {
        let names: Vec<_> = match (self.check, self.trigger) {
            (Some(check), _) => check.skills.iter().map(|skill| &skill.name).collect(),
            (None, trigger) => trigger?.skill_paths.keys().collect(),
        };
        Some(match names[..] {
            [only] => only.clone(),
            _ => count(names.len(), "skill"),
        })
    }

    /// Such as `2 failures, 14 warnings`. A prediction is never added to a failure.
    pub(super) fn headline(&self, groups: &[Group]) -> String {
        let tally = |weight, noun| {
            let of_weight = groups.iter().filter(|group| group.weight == weight);
            let number: usize = of_weight.map(Group::size).sum();
            (number > 0).then(|| count(number, noun))
        };
        let grave = [tally(Weight::Error, "error"), tally(Weight::Failure, "failure")];
        let mut tallies: Vec<_> = grave.into_iter().flatten().collect();
        if tallies.is_empty() {
            let predicts = self.trigger.is_some_and(TriggerReport::is_prediction);
            let is_unknown = predicts && !self.has_live_run();
            let none = if self.has_old() { "No new failures" } else { "No failures" };
            tallies.push(if is_unknown { "Triggers not measured" } else { none }.into());
            tallies.extend(self.earlier_firing());
        }
        tallies.extend(
            tally(Weight::Predicted, "prompt")
                .map(|prompts| format!("{prompts} that another skill fits better")),
        );
        tallies.extend(tally(Weight::Warning, "warning"));
        tallies.join(", ")
    }

    /// What a reader must know of the run's reach before trusting its figures.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = self.test.map(reach).unwrap_or_default();
        let hints = self.strict_hints();
        notes.extend((!hints.is_empty()).then(|| {
            let cases =
                Vec::from_iter(hints.iter().map(|it| format!("{} {}", it.skill, it.test_id)));
            format!(
                "strict mode fails on {}: {}",
                count(hints.len(), "offline hint"),
                shorten(&cases.join(", "), 250)
            )
        }));
        notes.extend(figures::skipped(self.skipped()));
        notes.extend(self.trigger.into_iter().flat_map(figures::notes));
        notes.extend(self.trigger.and_then(figures::agreement));
        let duration = self.test.map(|report| report.duration_ms);
        notes.extend(duration.or(self.trigger.map(|report| report.duration_ms)).map(figures::took));
        notes
    }

    pub(super) fn next_steps(&self) -> Vec<next_steps::Step> {
        let of_trigger = || self.trigger.and_then(competition::live_run).into_iter().collect();
        self.test.map_or_else(of_trigger, next_steps::of)
    }

    pub(super) fn skipped(&self) -> &'a [Skipped] {
        let of_test = || self.test.map(|test| &test.skipped[..]);
        self.trigger.map(|trigger| &trigger.skipped[..]).or_else(of_test).unwrap_or_default()
    }

    /// Whether an earlier run measured some of the cases that this one did not.
    pub(super) fn has_live_run(&self) -> bool {
        self.test.is_some_and(|test| test.last_trigger.is_some())
    }

    /// What that run says of firing, in a clause.
    pub(super) fn earlier_firing(&self) -> Option<String> {
        Some(earlier::firing(Some(self.test?.last_trigger.as_ref()?)))
    }

    pub(super) fn outlines(&self) -> Vec<Outline> {
        let mut outlines: Vec<_> = self.each.iter().flat_map(|part| part.outlines()).collect();
        for outline in &mut outlines {
            if let Some(trigger) = self.trigger.filter(|_| outline.predicted && self.has_live_run())
            {
                outline.totals = competition::totals_beside_live_run(trigger);
            }
            if let Some(old @ 1..) = self.test.map(|test| test.set_aside.count(outline.part)) {
                outline.totals += &format!(", beside {}", count(old, "old problem"));
            }
        }
        outlines
    }
}

/// What `test` left out.
fn reach(report: &TestReport) -> Vec<String> {
    let changed = report.changed.iter().map(|changes| {
        let skills = count(changes.skills.len(), "skill");
        let rivals = count(changes.rivals.len(), "competing skill");
        format!("this run is limited to the changes since {}: {skills}, {rivals}", changes.since)
    });
    let not_run = report.omissions();
    let not_run = not_run.map(|(part, reason)| format!("`{}` did not run: {reason}", part.name()));
    let untested = report.without_cases.len();
    let untested = (untested > 0 && report.trigger.is_some())
        .then(|| format!("there is no trigger case for {}", count(untested, "skill")));
    let outcomes = report.outcome_suites.len();
    let outcomes = (outcomes > 0).then(|| {
        format!("found {}, which only `skillcue eval` runs", count(outcomes, "outcome suite"))
    });
    let fired = report
        .last_trigger
        .iter()
        .map(|run| format!("firing was {}", earlier::of_trigger(run).join("; ")));
    let helped = report
        .last_eval
        .as_ref()
        .map(|run| format!("outcomes were {}", earlier::of_eval(run).join("; ")));
    changed.chain(not_run).chain(untested).chain(fired).chain(helped.or(outcomes)).collect()
}

fn counts(passed: usize, failed: usize, inconclusive: usize, errored: usize) -> TypeCounts {
    let total = [passed, failed, inconclusive, errored].into_iter().fold(0, usize::saturating_add);
    TypeCounts { total, passed, failed, inconclusive, errored }
}

/// Such as `6 skills: 5 passed, 1 failed`.
fn totals(counts: TypeCounts, noun: &str, doubt: &str) -> String {
    let others = [(counts.failed, "failed"), (counts.inconclusive, doubt)];
    let others = others.iter().filter(|(number, _)| *number > 0);
    let others: String = others.map(|(number, word)| format!(", {number} {word}")).collect();
    format!("{}: {} passed{others}", count(counts.total, noun), counts.passed)
}
