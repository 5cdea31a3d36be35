//! Saved outcome reports, read back and joined.

use std::path::PathBuf;

use serde_json::Value;

use super::EvalReport;
use crate::error::{Error, Result};
use crate::text::{InputError, Order, require_version, show_path};
use crate::trigger::{add_new, add_usage, check_shards};

const HELP: &str = "give reports that `eval --format json` wrote, and no other kind with them";

/// Joins all the shards of one run, or whole reports that have no skill, runtime and model in
/// common. The caller concludes the result.
pub fn merge(files: Vec<(PathBuf, Value)>) -> Result<EvalReport> {
    let read = |(file, json): (PathBuf, Value)| {
        let fault = |message: String| InputError::new(&file, message, HELP);
        require_version(&file, &json)?;
        if json["kind"] != "eval" {
            return Err(fault("is not a report of `eval`".into()));
        }
        let report: EvalReport = serde_json::from_value(json)
            .map_err(|error| fault(format!("is a damaged report: {error}")))?;
        Ok((file, report))
    };
    let reports = files.into_iter().map(read).collect::<Result<Vec<_>, InputError>>()?;
    let shards: Vec<_> = reports
        .iter()
        .map(|(file, it)| (file.as_path(), it.shard.as_ref(), it.results.len()))
        .collect();
    check_shards(&shards)?;

    let (mut whole, mut placed): (Option<EvalReport>, _) = (None, Vec::new());
    for (file, mut report) in reports {
        let shard = report.shard.take();
        let positions =
            shard.as_ref().map_or_else(|| vec![0; report.results.len()], |it| it.positions.clone());
        let earlier = placed.len();
        placed.extend(positions.into_iter().zip(std::mem::take(&mut report.results)));
        let Some(whole) = &mut whole else {
            whole = Some(report);
            continue;
        };
        let clash = |what: String| {
            Error::usage(
                format!("{} {what}", show_path(&file)),
                "give the shards of one run, or like runs of different skills",
            )
        };
        if (whole.runs, &whole.against) != (report.runs, &report.against) {
            return Err(clash("was run with other --trials or another --against".into()));
        }
        let is_repeated = |skill: &&_| {
            shard.is_none() && placed[..earlier].iter().any(|(_, result)| result.is_of(skill))
        };
        if let Some(skill) = report.skills.iter().find(is_repeated) {
            return Err(clash(format!("repeats {} on {}", skill.name, skill.runtime)));
        }
        whole.usage = add_usage(whole.usage, report.usage);
        whole.duration_ms = whole.duration_ms.max(report.duration_ms);
        whole.stopped = whole.stopped.take().or(report.stopped);
        add_new(&mut whole.runtimes, report.runtimes);
        add_new(&mut whole.skipped, report.skipped);
        add_new(&mut whole.errors, report.errors);
        add_new(&mut whole.warnings, report.warnings);
        match (&mut whole.judge, report.judge) {
            (Some(sum), Some(more)) if sum.model != more.model => {
                return Err(clash(format!(
                    "was judged by {}, and not by {}",
                    more.model, sum.model
                )));
            }
            (Some(sum), Some(more)) => {
                (sum.requests, sum.reused) = (
                    sum.requests.saturating_add(more.requests),
                    sum.reused.saturating_add(more.reused),
                );
                sum.tokens += more.tokens;
            }
            (none, more) => *none = none.take().or(more),
        }
    }
    placed.order_by_key(|(position, _)| *position);
    let whole = whole.ok_or_else(|| Error::usage("there is no report", HELP))?;
    Ok(EvalReport { results: placed.into_iter().map(|(_, result)| result).collect(), ..whole })
}
