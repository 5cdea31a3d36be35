//! One run split over several machines, and put together again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ModelTag, TriggerReport, Usage};
use crate::error::{Error, Result};
use crate::sandbox::PreflightStatus;
use crate::suite::Case;
use crate::text::{Order, sha256_hex, show_path};

/// `K/N`: part `index`, from 1, of `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ShardInfo {
    /// K of `--shard K/N`, from 1.
    pub index: usize,
    /// N of `--shard K/N`.
    pub count: usize,
    /// Equal in all shards of one run: it covers the installed skills, the cases and the options.
    pub fingerprint: String,
    /// Where each of `results` stands in the whole run.
    pub positions: Vec<usize>,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            let (index, count): (u16, u16) = (index.parse().ok()?, count.parse().ok()?);
            (1..=count)
                .contains(&index)
                .then_some(Self { index: index.into(), count: count.into() })
        };
        parse().ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}

impl Shard {
    /// The prompts that fall to this shard.
    ///
    /// Equal runs of them in the order of their hashes: sizes differ by one at most, cases that
    /// share a prompt stay together, and a new case moves at most one prompt at each boundary.
    pub fn prompts<'a>(self, cases: &[&'a Case]) -> HashSet<&'a str> {
        let all: BTreeSet<_> =
            cases.iter().map(|case| (sha256_hex(&case.prompt), case.prompt.as_str())).collect();
        let total = all.len();
        let ours = all
            .into_iter()
            .enumerate()
            .filter(|(rank, _)| rank * self.count / total + 1 == self.index);
        ours.map(|(_, (_, prompt))| prompt).collect()
    }
}

/// Joins all the shards of one run, or whole reports that have no skill and runtime in common.
pub fn merge(mut reports: Vec<(PathBuf, TriggerReport)>) -> Result<TriggerReport> {
    if reports.iter().any(|(_, report)| report.shard.is_some()) {
        let parts = reports.iter().map(|(file, it)| (&**file, it.shard.as_ref(), it.results.len()));
        check_shards(&parts.collect::<Vec<_>>())?;
        reports.order_by_key(|(_, report)| report.shard.as_ref().map(|shard| shard.index));
    } else if reports.len() == 1 {
        return Ok(reports.remove(0).1);
    } else {
        check_disjoint(&reports)?;
    }
    let mut merged = TriggerReport::new();
    merged.timestamp =
        reports.iter().map(|(_, report)| &report.timestamp).min().cloned().unwrap_or_default();
    let mut placed = Vec::new();
    for (file, report) in reports {
        let places = add_runtimes(&mut merged, &report).map_err(|name| {
            let message = format!(
                "{} ran another version or model of {name} than the other reports",
                show_path(&file)
            );
            Error::usage(message, "pin the agent's version and the model in every job")
        })?;
        merged.usage = add_usage(merged.usage, report.usage);
        merged.duration_ms = merged.duration_ms.max(report.duration_ms);
        merged.roster_size = merged.roster_size.max(report.roster_size);
        merged.stopped = merged.stopped.or(report.stopped);
        merged.skill_paths.extend(report.skill_paths);
        merged.descriptions.extend(report.descriptions);
        add_new(&mut merged.errors, report.errors);
        add_new(&mut merged.skipped, report.skipped);
        add_new(&mut merged.warnings, report.warnings);
        merged.repository = merged.repository.or(report.repository);
        merged.agent = merged.agent.or(report.agent);
        merged.live_plan = merged.live_plan.or(report.live_plan);
        if merged.arguments.is_empty() {
            merged.arguments = report.arguments;
        }
        if merged.look_alikes.is_empty() {
            merged.look_alikes = report.look_alikes;
        }
        if merged.listings.is_empty() {
            merged.listings = report.listings;
        }
        let positions = report
            .shard
            .into_iter()
            .flat_map(|shard| shard.positions)
            .chain(std::iter::repeat(usize::MAX));
        let runtimes = report.results.iter().map(|result| places.get(&result.label()).copied());
        let runtimes: Vec<_> = runtimes.collect();
        placed.extend(positions.zip(runtimes.into_iter().zip(report.results)));
    }
    placed.order_by_key(|(position, _)| *position);
    for (_, (runtime, mut result)) in placed {
        if let Some(at) = runtime {
            result.model = ModelTag::of(&merged.runtimes[at], &merged.runtimes);
        }
        merged.results.push(result);
    }
    merged.summarise();
    Ok(merged)
}

/// Each report is its file, its place in the run and the number of its results.
pub fn check_shards(reports: &[(&Path, Option<&ShardInfo>, usize)]) -> Result<()> {
    let help = "give the report of every shard of one run, once each";
    let Some((first_file, first)) =
        reports.iter().find_map(|&(file, shard, _)| Some((file, shard?)))
    else {
        return Ok(());
    };
    let mut seen = HashSet::new();
    for &(file, shard, results) in reports {
        let matches = |shard: &&ShardInfo| {
            (shard.count, &shard.fingerprint) == (first.count, &first.fingerprint)
                && shard.positions.len() == results
        };
        let Some(shard) = shard.filter(matches) else {
            let (file, first) = (show_path(file), show_path(first_file));
            let message = format!(
                "mismatched shards: {file} and {first} differ in their skills, cases, options or number of shards"
            );
            return Err(Error::usage(message, help));
        };
        if !seen.insert(shard.index) {
            return Err(Error::usage(
                format!("shard {}/{} is repeated in {}", shard.index, shard.count, show_path(file)),
                help,
            ));
        }
    }
    let missing: Vec<_> = (1..=first.count)
        .filter(|index| !seen.contains(index))
        .take(20)
        .map(|index| format!("{index}/{}", first.count))
        .collect();
    if missing.is_empty() {
        Ok(())
    } else {
        Err(Error::usage(format!("missing shard {}", missing.join(", ")), help))
    }
}

fn check_disjoint(reports: &[(PathBuf, TriggerReport)]) -> Result<()> {
    let mut seen = HashSet::new();
    for (file, report) in reports {
        if let Some(skill) =
            report.skills.iter().find(|skill| !seen.insert((&skill.name, skill.label())))
        {
            let message =
                format!("{} on {} is repeated in {}", skill.name, skill.label(), show_path(file));
            return Err(Error::usage(
                message,
                "to compare two runs, pass the older one with --baseline",
            ));
        }
    }
    Ok(())
}

/// Returns the place of each of the report's labels. `Err` names a runtime that they disagree about.
fn add_runtimes(
    merged: &mut TriggerReport,
    report: &TriggerReport,
) -> Result<HashMap<String, usize>, String> {
    let mut places = HashMap::new();
    for runtime in &report.runtimes {
        // The models of one runtime are paired in their order.
        let is_free = |at: &usize| !places.values().any(|taken| taken == at);
        let mut free = (0..merged.runtimes.len()).filter(is_free);
        let at = free.find(|&at| merged.runtimes[at].name == runtime.name);
        let at = at.unwrap_or(merged.runtimes.len());
        places.insert(report.label(runtime), at);
        // A shard that measured nothing knows only the name by which the model was asked for.
        let has_run = |report: &TriggerReport| {
            report.usage.trials_cached > 0 || report.usage.tokens.total() > 0
        };
        let both_ran = has_run(merged) && has_run(report);
        if let Some(known) = merged.runtimes.get_mut(at) {
            add_new(&mut known.warnings, runtime.warnings.clone());
            // The whole run is proven only as far as its least proven shard.
            if known.preflight == Some(PreflightStatus::Passed) {
                known.preflight = runtime.preflight;
            }
        }
        match merged.runtimes.get_mut(at) {
            None => merged.runtimes.push(runtime.clone()),
            Some(known)
                if known.version != runtime.version
                    || (both_ran && known.model != runtime.model) =>
            {
                return Err(runtime.name.clone());
            }
            Some(known) if has_run(report) => known.model.clone_from(&runtime.model),
            Some(_) => {}
        }
    }
    Ok(places)
}

pub fn add_usage(mut total: Usage, more: Usage) -> Usage {
    total.trials_run = total.trials_run.saturating_add(more.trials_run);
    total.trials_cached = total.trials_cached.saturating_add(more.trials_cached);
    total.tokens += more.tokens;
    total.lower_bound |= more.lower_bound;
    total
}

/// Appends those of `more` that `all` does not have yet.
pub fn add_new<T: PartialEq>(all: &mut Vec<T>, more: Vec<T>) {
    let new: Vec<_> = more.into_iter().filter(|item| !all.contains(item)).collect();
    all.extend(new);
}
