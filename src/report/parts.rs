//! The results of one or more commands, as one report.

use super::annotation::Annotation;
use super::problem::{self, Group, Problem, Weight};
use super::{figures, github, html, json, junit, markdown, next_steps, sarif};
use crate::agent::ListingSummary;
use crate::check::CheckReport;
use crate::flow::cases::FlowReport;
use crate::predict::LookAlike;
use crate::project::TestReport;
use crate::routes::Report as RoutesReport;
use crate::text::{InputError, count};
use crate::trigger::{Stop, TriggerReport, TypeCounts};

/// Whatever ran. Every format leaves out the parts that did not.
#[derive(Clone, Copy, Default)]
pub struct Parts<'a> {
    pub check: Option<&'a CheckReport>,
    pub trigger: Option<&'a TriggerReport>,
    pub routes: Option<&'a RoutesReport>,
    pub flow: Option<&'a FlowReport>,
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
pub(super) struct Outline {
    pub command: &'static str,
    /// Such as `measured on claude 2.1.328`.
    pub about: String,
    pub totals: String,
    /// What `counts` counts, and the word for those that neither pass nor fail.
    pub noun: &'static str,
    pub doubt: &'static str,
    /// With warnings counted as inconclusive.
    pub counts: TypeCounts,
    pub predicted: bool,
}

impl<'a> Parts<'a> {
    pub fn of(report: &'a TestReport) -> Self {
        Self {
            check: report.check.as_ref(),
            trigger: report.trigger.as_ref(),
            routes: report.routes.as_ref(),
            flow: report.flow.as_ref(),
            listings: &report.listings,
            look_alikes: &report.look_alikes,
            errors: &report.errors,
            stops: &report.stops,
            test: Some(report),
        }
    }

    pub fn html(&self) -> String {
        html::render(self)
    }

    pub fn junit(&self) -> String {
        junit::render(self)
    }

    /// Short enough for a pull request comment.
    pub fn markdown(&self) -> String {
        markdown::comment(self)
    }

    pub fn sarif(&self) -> String {
        self.annotate(|annotations| json::render(&sarif::log(annotations)))
    }

    pub fn github(&self) -> String {
        self.annotate(github::render)
    }

    fn annotate(&self, render: fn(&[Annotation]) -> String) -> String {
        let problems = problem::worst_first(self);
        render(&problems.iter().map(Problem::annotation).collect::<Vec<_>>())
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
        let lists = [
            self.trigger.map(|report| &report.errors),
            self.routes.map(|report| &report.errors),
            self.flow.map(|report| &report.errors),
        ];
        let mut errors: Vec<_> = lists.into_iter().flatten().flatten().chain(self.errors).collect();
        errors.sort_by_key(|error| (&error.file, error.line, &error.message));
        errors.dedup();
        errors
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
        let grave = [
            tally(Weight::Error, "error"),
            tally(Weight::Failure, "failure"),
            tally(Weight::Predicted, "predicted failure"),
        ];
        let mut tallies: Vec<_> = grave.into_iter().flatten().collect();
        if tallies.is_empty() {
            let predicts = self.trigger.is_some_and(TriggerReport::is_prediction);
            tallies.push(if predicts { "No failure predicted" } else { "No failure" }.into());
        }
        tallies.extend(tally(Weight::Warning, "warning"));
        tallies.join(", ")
    }

    /// What a reader must know of the run's reach before trusting its figures.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = self.test.map(reach).unwrap_or_default();
        notes.extend(self.trigger.into_iter().flat_map(figures::notes));
        notes
    }

    pub(super) fn next_steps(&self) -> Vec<next_steps::Step> {
        self.test.map(next_steps::of).unwrap_or_default()
    }

    pub(super) fn outlines(&self) -> Vec<Outline> {
        let mut outlines: Vec<_> = self.check.map(check_outline).into_iter().collect();
        outlines.extend(self.trigger.into_iter().flat_map(trigger_outlines));
        outlines.extend(self.routes.map(routes_outline));
        outlines.extend(self.flow.map(flow_outline));
        outlines
    }
}

/// What `test` left out.
fn reach(report: &TestReport) -> Vec<String> {
    let changed = report.changed.iter().map(|changes| {
        let skills = count(changes.skills.len(), "skill");
        let rivals = count(changes.rivals.len(), "rival");
        format!("this run is limited to the changes since {}: {skills}, {rivals}", changes.since)
    });
    let not_run = report.not_run.iter();
    let not_run = not_run.map(|(part, reason)| format!("`{}` did not run: {reason}", part.name()));
    let untested = report.without_cases.len();
    let untested = (untested > 0 && report.trigger.is_some())
        .then(|| format!("there is no trigger case for {}", count(untested, "skill")));
    changed.chain(not_run).chain(untested).collect()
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

fn check_outline(CheckReport { summary, .. }: &CheckReport) -> Outline {
    let counts = counts(summary.passed, summary.failed, summary.warned, 0);
    let findings = [(summary.hard_failures, "failure"), (summary.warnings, "warning")];
    Outline {
        command: "check",
        about: findings.map(|(number, noun)| count(number, noun)).join(" and "),
        totals: totals(counts, "skill", "with warnings"),
        noun: "skill",
        doubt: "warn",
        counts,
        predicted: false,
    }
}

/// One for each runtime, so that predictions are never added to measurements.
fn trigger_outlines(report: &TriggerReport) -> impl Iterator<Item = Outline> {
    report.runtimes.iter().map(|runtime| {
        let counts = TypeCounts::of(report.results.iter().filter(|r| r.runtime == runtime.name));
        let predicted = runtime.is_offline();
        Outline {
            command: "trigger",
            about: match predicted {
                true => figures::PREDICTED.into(),
                false => format!("measured on {}", figures::runtime(runtime)),
            },
            totals: figures::totals_of(counts, predicted),
            noun: "case",
            doubt: if predicted { "unsure" } else { "inconclusive" },
            counts,
            predicted,
        }
    })
}

fn routes_outline(report: &RoutesReport) -> Outline {
    let summary = report.summary;
    let counts =
        counts(summary.pass, summary.total.saturating_sub(summary.passed), summary.weak, 0);
    Outline {
        command: "routes",
        about: format!("{} in {}", count(report.routes, "route"), report.table),
        totals: totals(counts, "prompt", "weak"),
        noun: "prompt",
        doubt: "weak",
        counts,
        predicted: false,
    }
}

fn flow_outline(report: &FlowReport) -> Outline {
    let summary = report.summary;
    Outline {
        command: "flow",
        about: count(report.coverage.len(), "workflow skill"),
        totals: super::flow::totals(report),
        noun: "case",
        doubt: "inconclusive",
        counts: counts(summary.passed, summary.failed, 0, summary.errored),
        predicted: false,
    }
}
