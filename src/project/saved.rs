//! Reports that were saved as JSON, read back and merged.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Part, TestReport};
use crate::check::CheckReport;
use crate::error::{Error, Result};
use crate::flow::cases::FlowReport;
use crate::routes::Report as RoutesReport;
use crate::text::{InputError, require_version, show_path};
use crate::trigger::{self, Criteria, TriggerReport, add_new};

const HELP: &str =
    "give a report that `test`, `trigger`, `check`, `routes` or `flow` wrote with `--format json`";

/// Any number of saved reports, as one.
pub struct Saved {
    pub report: TestReport,
    /// Set when every file came from this one command, whose own form the result then keeps.
    pub only: Option<Part>,
}

/// Each with the file that it came from.
type Sourced<T> = Vec<(PathBuf, T)>;

impl Saved {
    /// What two files both hold must be the same in each, and then counts once.
    pub fn merge(files: Sourced<Value>) -> Result<Self> {
        let mut kinds = Vec::new();
        let mut whole = TestReport::new();
        let (mut checks, mut triggers, mut routes, mut flows) = Default::default();
        for (file, json) in files {
            let (kind, mut report) = read(&file, json)?;
            kinds.push(kind);
            collect(&mut checks, &file, report.check.take());
            collect(&mut triggers, &file, report.trigger.take());
            collect(&mut routes, &file, report.routes.take());
            collect(&mut flows, &file, report.flow.take());
            if kind.is_none() {
                let is_first = kinds.iter().filter(|kind| kind.is_none()).count() == 1;
                whole = if is_first { report } else { join(whole, report) };
            }
        }
        whole.check = merge_checks(checks)?;
        whole.routes = merge_routes(routes)?;
        whole.flow = merge_flows(flows)?;
        whole.trigger = (!triggers.is_empty()).then(|| trigger::merge(triggers)).transpose()?;
        fill_in(&mut whole);
        kinds.dedup();
        Ok(Self { report: whole, only: if let [kind] = kinds[..] { kind } else { None } })
    }

    /// Holds the reports to `judge`. One that was made under `--strict` stays strict.
    pub fn judge(&mut self, mut judge: Criteria, strict_check: bool) -> Result<()> {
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
        judge.strict |= self.report.scope.strict;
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
        Some(Part::Check) => report.check = Some(typed(file, json)?),
        Some(Part::Trigger) => report.trigger = Some(TriggerReport::from_json(file, json)?),
        Some(Part::Routes) if json["mode"] == "batch" || json.get("routed_to").is_some() => {
            let help = "give the report of `skillcue routes`, with or without --full or a NAME";
            let message = "is from `routes --batch` or `routes --prompt`, which list no test cases";
            return Err(InputError::new(file, message, help));
        }
        Some(Part::Routes) => report.routes = Some(typed(file, json)?),
        Some(Part::Flow) => report.flow = Some(typed(file, json)?),
    }
    Ok((part, report))
}

fn typed<T: DeserializeOwned>(file: &Path, json: Value) -> Result<T, InputError> {
    serde_json::from_value(json)
        .map_err(|error| InputError::new(file, format!("is a damaged report: {error}"), HELP))
}

fn collect<T>(all: &mut Sourced<T>, file: &Path, report: Option<T>) {
    all.extend(report.map(|report| (file.to_owned(), report)));
}

/// Joins what two `test` reports hold beside their parts.
fn join(mut whole: TestReport, other: TestReport) -> TestReport {
    add_new(&mut whole.errors, other.errors);
    add_new(&mut whole.stops, other.stops);
    add_new(&mut whole.look_alikes, other.look_alikes);
    whole.look_alikes.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    whole.without_cases.extend(other.without_cases);
    whole.not_run.extend(other.not_run);
    whole.duration_ms = whole.duration_ms.max(other.duration_ms);
    whole.changed = whole.changed.filter(|changes| Some(changes) == other.changed.as_ref());
    let (scope, more) = (&mut whole.scope, other.scope);
    // A listing belongs to one roster.
    if (&scope.paths, &scope.plugins) != (&more.paths, &more.plugins) {
        whole.listings.clear();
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
    let TestReport { check, trigger, routes, flow, scope, not_run, .. } = whole;
    let ran = [check.is_some(), trigger.is_some(), routes.is_some(), flow.is_some()];
    for (part, ran) in Part::ALL.into_iter().zip(ran) {
        if ran {
            not_run.remove(&part);
        } else {
            not_run.entry(part).or_insert_with(|| "not in these reports".into());
        }
    }
    let checked = check.as_ref().map_or(0, |check| check.skills.len());
    let (triggered, installed) =
        trigger.as_ref().map_or((0, 0), |run| (run.skill_paths.len(), run.roster_size));
    scope.tested = scope.tested.max(checked).max(triggered);
    scope.roster_size = scope.roster_size.max(installed).max(scope.tested);
}

/// The items of all files in order, each once. `name` says which are about the same thing.
fn union<T: Serialize>(lists: Sourced<Vec<T>>, name: impl Fn(&T) -> String) -> Result<Vec<T>> {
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

fn clash(what: &str, first: &Path, second: &Path) -> Error {
    let (first, second) = (show_path(first), show_path(second));
    let message = format!("{first} and {second} have different results for {what}");
    Error::usage(message, "merge only reports of the same files, or render them one at a time")
}

/// One field of each report, taken out of it.
fn take<R, T>(reports: &mut Sourced<R>, field: fn(&mut R) -> &mut Vec<T>) -> Sourced<Vec<T>> {
    reports.iter_mut().map(|(file, report)| (file.clone(), std::mem::take(field(report)))).collect()
}

fn merge_checks(mut reports: Sourced<CheckReport>) -> Result<Option<CheckReport>> {
    if reports.len() < 2 {
        return Ok(reports.pop().map(|(_, report)| report));
    }
    // The output of a skill's tests has their times in it, so only the findings are compared.
    let mut seen = BTreeMap::new();
    for (file, report) in &mut reports {
        let mut fresh = Vec::new();
        for skill in report.skills.drain(..) {
            let findings: Vec<_> = skill.findings().map(|f| (f.check.clone(), f.place())).collect();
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
    Ok(CheckReport::join(reports.into_iter().map(|(_, report)| report).collect(), others))
}

fn merge_flows(mut reports: Sourced<FlowReport>) -> Result<Option<FlowReport>> {
    if reports.is_empty() {
        return Ok(None);
    }
    let results = take(&mut reports, |report| &mut report.results);
    let coverage = take(&mut reports, |report| &mut report.coverage);
    let errors = take(&mut reports, |report| &mut report.errors);
    Ok(Some(FlowReport::new(
        union(results, |case| format!("the flow case `{}` in {}", case.name, case.file))?,
        union(coverage, |coverage| format!("the coverage of {}", coverage.skill))?,
        union(errors, ToString::to_string)?,
    )))
}

/// Its totals and proposals are about a whole table, so two reports cannot be added up.
fn merge_routes(reports: Sourced<RoutesReport>) -> Result<Option<RoutesReport>> {
    let mut reports = reports.into_iter();
    let Some((first_file, first)) = reports.next() else { return Ok(None) };
    let gist = |report: &RoutesReport| serde_json::to_value((&report.table, &report.results)).ok();
    match reports.find(|(_, report)| gist(report) != gist(&first)) {
        Some((file, _)) => Err(clash("routes", &first_file, &file)),
        None => Ok(Some(first)),
    }
}
