//! Reports that were saved as JSON, read back and merged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Part, TestReport};
use crate::error::{Error, Result};
use crate::project::report::NOT_IN_REPORTS;
use crate::text::{InputError, Order, require_version, show_path};
use crate::trigger::{Criteria, add_new};

const HELP: &str =
    "give a report that `test`, `trigger`, `check`, `routes` or `flow` wrote with `--format json`";

/// Any number of saved reports, as one.
pub struct Saved {
    pub report: TestReport,
    /// Set when every file came from this one command, whose own form the result then keeps.
    pub only: Option<Part>,
}

/// Each with the file that it came from.
pub(super) type Sourced<T> = Vec<(PathBuf, T)>;

impl Saved {
    /// What two files both hold must be the same in each, and then counts once.
    pub fn merge(files: Sourced<Value>) -> Result<Self> {
        let (mut kinds, mut saved) = (Vec::new(), Vec::new());
        for (file, json) in files {
            let (kind, report) = read(&file, json)?;
            kinds.push(kind);
            saved.push((file, report));
        }
        let of_test = saved.iter().zip(&kinds).filter(|(_, kind)| kind.is_none());
        let of_test = of_test.map(|((_, report), _)| report.clone());
        let mut whole = of_test.reduce(join).unwrap_or_else(TestReport::new);
        // What `report` writes may hold results that were paid for.
        whole.scope.dry_run = false;
        for part in Part::ALL {
            part.runner().merge(&mut saved, &mut whole)?;
        }
        fill_in(&mut whole);
        kinds.dedup();
        Ok(Self { report: whole, only: if let [kind] = kinds[..] { kind } else { None } })
    }

    /// Holds the reports to `judge`. One that was made under `--strict` stays strict.
    pub fn judge(&mut self, mut judge: Criteria, strict_check: bool) -> Result<()> {
        judge.strict |= self.report.scope.strict;
        match &mut self.report.trigger {
            Some(trigger) => {
                let runtimes = trigger.runtimes.iter().map(|runtime| runtime.name.as_str());
                judge.baseline.as_ref().map(|saved| saved.require_runtime(runtimes)).transpose()?;
                judge.apply(trigger);
            }
            None if judge.gates.any() && self.only.is_none() && self.report.changed.is_none() => {
                let help = "give a report that holds trigger cases, or leave out the gates";
                return Err(Error::usage("the gates have no trigger case to judge", help));
            }
            None => {}
        }
        self.report.conclude(&judge, strict_check);
        Ok(())
    }
}

/// A report of any kind as a `test` report, and its part if it is only one.
fn read(file: &Path, json: Value) -> Result<(Option<Part>, TestReport), InputError> {
    let refuse = |message: String| Err(InputError::new(file, message, HELP));
    let Some(kind) = json["kind"].as_str() else {
        return refuse("is not a skillcue report: it has no `kind`".into());
    };
    let part = Part::ALL.into_iter().find(|part| part.name() == kind);
    if part.is_none() && kind != "test" {
        return refuse(format!("is a `{kind}` report, which holds no test results"));
    }
    require_version(file, &json)?;
    let mut report = TestReport::new();
    match part {
        None => report = typed(file, json)?,
        Some(part) => part.runner().read(file, json, &mut report)?,
    }
    Ok((part, report))
}

pub(super) fn typed<T: DeserializeOwned>(file: &Path, json: Value) -> Result<T, InputError> {
    serde_json::from_value(json)
        .map_err(|error| InputError::new(file, format!("is a damaged report: {error}"), HELP))
}

/// Joins what two `test` reports hold beside their parts.
fn join(mut whole: TestReport, other: TestReport) -> TestReport {
    add_new(&mut whole.errors, other.errors);
    add_new(&mut whole.stops, other.stops);
    add_new(&mut whole.skipped, other.skipped);
    add_new(&mut whole.look_alikes, other.look_alikes);
    whole.look_alikes.order_by(|a, b| b.similarity.total_cmp(&a.similarity));
    whole.without_cases.extend(other.without_cases);
    add_new(&mut whole.outcome_suites, other.outcome_suites);
    whole.not_run.extend(other.not_run);
    whole.set_aside.add(other.set_aside);
    whole.fixed.add(other.fixed);
    whole.duration_ms = whole.duration_ms.max(other.duration_ms);
    whole.changed = whole.changed.filter(|changes| Some(changes) == other.changed.as_ref());
    let (scope, more) = (&mut whole.scope, other.scope);
    // A listing belongs to one roster.
    if (&scope.paths, &scope.plugins) != (&more.paths, &more.plugins) {
        whole.listings.clear();
    }
    // The results of earlier runs were counted for one choice of skills.
    if (&scope.paths, &scope.skills, &scope.plugins) != (&more.paths, &more.skills, &more.plugins) {
        (whole.last_trigger, whole.last_eval) = (None, None);
    }
    add_new(&mut scope.paths, more.paths);
    add_new(&mut scope.skills, more.skills);
    add_new(&mut scope.plugins, more.plugins);
    scope.skip_tests |= more.skip_tests;
    scope.roster_size = scope.roster_size.max(more.roster_size);
    whole
}

/// Makes what is said about the parts true of the merged ones.
fn fill_in(whole: &mut TestReport) {
    for part in Part::ALL {
        if part.is_in(whole) {
            whole.not_run.remove(&part);
        } else {
            whole.not_run.entry(part).or_insert_with(|| NOT_IN_REPORTS.into());
        }
    }
    let TestReport { check, trigger, scope, .. } = whole;
    let checked = check.as_ref().map_or(0, |check| check.skills.len());
    let (triggered, installed) =
        trigger.as_ref().map_or((0, 0), |run| (run.skill_paths.len(), run.roster_size));
    scope.tested = scope.tested.max(checked).max(triggered);
    scope.roster_size = scope.roster_size.max(installed).max(scope.tested);
}

/// The items of all files in order, each once. `name` says which are about the same thing.
pub(super) fn union<T: Serialize>(
    lists: Sourced<Vec<T>>,
    name: impl Fn(&T) -> String,
) -> Result<Vec<T>> {
    let mut seen: BTreeMap<String, (usize, usize)> = BTreeMap::new();
    let (files, lists): (Vec<_>, Vec<_>) = lists.into_iter().unzip();
    let mut all: Vec<T> = Vec::new();
    let json = |item: &T| serde_json::to_value(item).ok();
    for (source, list) in lists.into_iter().enumerate() {
        for item in list {
            let (first, at) = *seen.entry(name(&item)).or_insert((source, all.len()));
            if first == source {
                all.push(item);
            } else if json(&all[at]) != json(&item) {
                return Err(clash(&name(&item), &files[first], &files[source]));
            }
        }
    }
    Ok(all)
}

pub(super) fn clash(what: &str, first: &Path, second: &Path) -> Error {
    let (first, second) = (show_path(first), show_path(second));
    let message = format!("{first} and {second} have different results for {what}");
    Error::usage(message, "merge only reports of the same files, or render them one at a time")
}

/// One field of each report, taken out of it.
pub(super) fn take<R, T>(
    reports: &mut Sourced<R>,
    field: fn(&mut R) -> &mut Vec<T>,
) -> Sourced<Vec<T>> {
    reports.iter_mut().map(|(file, report)| (file.clone(), std::mem::take(field(report)))).collect()
}

/// One part of each report that has it, taken out of it.
pub(super) fn take_part<T>(
    saved: &mut Sourced<TestReport>,
    part: fn(&mut TestReport) -> Option<T>,
) -> Sourced<T> {
    saved.iter_mut().filter_map(|(file, report)| Some((file.clone(), part(report)?))).collect()
}
