//! The flags of a trigger run that `trigger` and `test` share.

use std::path::{Path, PathBuf};

use clap::Args;

use super::args::RosterArgs;
use super::criteria::{CriteriaArgs, share};
use super::live::LiveArgs;
use super::pick::{remember, way_to};
use crate::error::Result;
use crate::project::Past;
use crate::report::show::recap_trigger;
use crate::report::{Format, write_messages};
use crate::settings::Settings;
use crate::skill::Roster;
use crate::text::{InputError, did_you_mean};
use crate::trigger::runtime::RuntimeKind;
use crate::trigger::{Guards, MODEL_TIERS, OfflineOptions, OldTree, TriggerOptions, TriggerReport};

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub live: LiveArgs,
    /// Show how many trials are planned and what they would cost, and start none
    #[arg(long, help_heading = "Spending")]
    dry_run: bool,
    /// Pay only for the cases that are inconclusive offline. Real failures are often among the rest
    #[arg(long, alias = "only-unsure", help_heading = "Spending")]
    only_inconclusive: bool,
    #[command(flatten)]
    pub judge: CriteriaArgs,
    #[command(flatten)]
    guards: GuardArgs,
}

impl RunArgs {
    /// For a run on `path` that is reported in `format`.
    pub fn options(
        &self,
        runtimes: &[RuntimeKind],
        settings: &Settings,
        path: &Path,
        format: Format,
    ) -> Result<TriggerOptions> {
        Ok(TriggerOptions {
            runtimes: self.live.runtimes(runtimes)?,
            live: self.live.options()?,
            offline: OfflineOptions { explain_all: format == Format::Html },
            guards: self.guards.guards(settings)?,
            judge: self.judge.judge(settings)?,
            only_inconclusive: self.only_inconclusive,
            state_dir: self.live.state_dir(path),
            dry_run: self.dry_run,
            ..TriggerOptions::default()
        })
    }
}

/// The tree that `past` names, if it is a git ref.
pub fn old_tree(
    past: Option<&Past>,
    roster: &RosterArgs,
    rivals: &[PathBuf],
) -> Result<Option<OldTree>> {
    let Some(Past::Ref(name)) = past else { return Ok(None) };
    OldTree::at(name, &roster.selection(), rivals).map(Some)
}

/// Puts a new run's results into words, and keeps them for `show` and `--failed`.
pub fn conclude(
    report: &mut TriggerReport,
    roster: &Roster,
    options: &TriggerOptions,
    live: &LiveArgs,
) {
    write_messages(report);
    let mut cases = recap_trigger(report, &way_to(&options.state_dir), &live.trial_flags());
    // A case that the run never reached has not failed, and keeps its last result.
    let is_whole = report.stopped.is_none();
    cases.retain(|case| is_whole || !case.trials.is_empty());
    remember("trigger", &options.state_dir, roster, cases, is_whole && options.has_all_cases());
}

#[derive(Args, Clone, Debug)]
#[command(
    next_help_heading = "Minimums for a reliable live run (checked if there is a gate, or if given)"
)]
struct GuardArgs {
    /// Each skill needs this many prompts that should fire, and as many that should not [default: 10]
    #[arg(long, value_name = "N")]
    min_prompts: Option<usize>,
    /// How much any two prompts must differ, from 0 to 1 [default: 0.3]
    #[arg(long, value_name = "DISTANCE", value_parser = share)]
    min_distance: Option<f64>,
    /// The weakest model allowed: haiku, sonnet or opus [default: sonnet]
    #[arg(long, value_name = "MODEL", value_parser = model_tier)]
    min_model: Option<String>,
}

impl GuardArgs {
    fn guards(&self, settings: &Settings) -> Result<Guards> {
        let set = &settings.trigger;
        let unknown = |help| {
            InputError::new(
                &settings.file,
                "min_model under [trigger] is not a known model family",
                help,
            )
        };
        let min_model = set.min_model.as_deref().map(model_tier).transpose().map_err(unknown)?;
        Ok(Guards {
            min_prompts: self.min_prompts.or(set.min_prompts),
            min_distance: self.min_distance.or(set.min_distance),
            min_model: self.min_model.clone().or(min_model),
        })
    }
}

fn model_tier(text: &str) -> Result<String, String> {
    let is_known = MODEL_TIERS.iter().any(|tier| text.to_lowercase().contains(tier));
    if is_known { Ok(text.into()) } else { Err(did_you_mean(text, MODEL_TIERS)) }
}
