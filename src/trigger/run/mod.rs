//! A whole trigger run: choose the cases, hold them to the guards, answer them, judge the result.

mod answer;
mod cases;
mod listings;
mod parts;
mod unprotected;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use answer::{Answers, Run};
pub use cases::picked_cases;
use cases::{chosen_cases, without_variants};
pub use listings::misplaced_skills;
use listings::{add_other_listings, listing_options, note_listing};

use unprotected::unprotected;

use super::live::{LiveOptions, Observer, Plan, UsualPlan};
use super::runtime::RuntimeKind;
use super::shard::ShardInfo;
use super::{
    CaseResult, Criteria, Guards, OfflineOptions, OldTree, Shard, TriggerReport, predict_cases,
};
use crate::agent::{Agent, Listing, ListingSummary, RunOptions};
use crate::error::{Error, Result};
use crate::predict::{Offered, Predictor};
use crate::recap::Pick;
use crate::skill::Roster;
use crate::stats::Trials;
use crate::suite::{Case, PromptType, Suites};
use crate::text::{Digest, Order, show_path};

#[derive(Default)]
pub struct TriggerOptions {
    pub runtimes: Vec<(RuntimeKind, RunOptions)>,
    pub live: LiveOptions,
    pub offline: OfflineOptions,
    /// Predict from what this agent would list.
    pub agent: Option<Agent>,
    /// The version of that agent, if not the current one.
    pub agent_version: Option<String>,
    /// Sum up every agent's listing, which a live run always does.
    pub all_listings: bool,
    pub guards: Guards,
    pub judge: Criteria,
    /// Run only cases of these types; all when empty.
    pub types: Vec<PromptType>,
    pub pick: Pick,
    /// Takes the place of a saved baseline.
    pub old_tree: Option<OldTree>,
    /// Pay only for the cases that the predictor is not sure of.
    pub only_inconclusive: bool,
    pub shard: Option<Shard>,
    pub state_dir: PathBuf,
    pub dry_run: bool,
    /// The paths and flags that chose the skills and cases.
    pub arguments: Vec<String>,
}

pub enum RunResult {
    Finished(Box<TriggerReport>),
    /// After a dry run.
    Planned(Vec<Plan>),
}

pub fn run(
    roster: &Roster,
    suites: &Suites,
    options: &TriggerOptions,
    observer: &dyn Observer,
) -> Result<RunResult> {
    let started = Instant::now();
    let chosen = chosen_cases(roster, suites, options)?;
    let roster = &*without_variants(roster, &chosen);
    let old_roster = options.old_tree.as_ref().map(|tree| without_variants(&tree.roster, &chosen));
    let all = picked_cases(chosen.clone(), &options.pick)?;
    options.refuse_conflicts()?;
    if options.runtimes.iter().any(|(kind, _)| *kind != RuntimeKind::Offline) {
        let models: Vec<_> =
            options.runtimes.iter().filter_map(|(_, run)| run.model.clone()).collect();
        options.guards.check(roster, &all, &models, options.judge.gates.any())?;
    }
    if options.only_inconclusive {
        observer.notice("--only-inconclusive skips the cases that look clear offline, and real failures are often among them; run without it before you rely on the result");
    }
    let ours = options.shard.map(|shard| shard.prompts(&all));
    let in_shard = |(_, case): &(usize, &Case)| {
        ours.as_ref().is_none_or(|prompts| prompts.contains(case.prompt.as_str()))
    };
    let (positions, cases): (Vec<_>, Vec<_>) =
        all.iter().copied().enumerate().filter(in_shard).unzip();

    let listing = options.listing(roster);
    if let Some(listing) = listing.as_ref().filter(|listing| listing.names_only) {
        observer.notice(&listing.agent.names_only_note());
    }
    let offered = listing.as_ref().map(|listing| Offered::of(roster, listing));
    let predictor = offered.as_ref().map_or_else(|| Predictor::new(roster), Predictor::of_offered);
    let predicted = if options.dry_run && !options.only_inconclusive { &[] } else { &cases[..] };
    let mut predictions = predict_cases(predictor.roster, &predictor, predicted, options.offline);
    if let Some(listing) = &listing {
        predictions.iter_mut().for_each(|result| note_listing(result, roster, listing));
    }

    let past = old_roster.as_deref().map(|old| (old, predict_past(old, predicted, options)));
    let report = new_report(roster, suites, &all);
    let mut run = Run { roster, options, observer, cases, predictions, report, past };
    let (mut placed, past) = match run.answer()? {
        Answers::Results(placed, past) => (placed, past),
        Answers::Plans(plans) => return Ok(RunResult::Planned(plans)),
    };
    let mut report = run.report;
    if report.is_prediction() {
        report.look_alikes = predictor.look_alikes_of_tested();
        report.live_plan = Some(UsualPlan::of(options.agent, roster, &chosen));
    }
    report.listings.extend(listing.as_ref().map(ListingSummary::of));
    if options.all_listings || !report.is_prediction() {
        add_other_listings(&mut report.listings, roster, &options.runtimes[0].1);
    }
    placed.order_by_key(|(index, _)| *index);
    report.shard = options.shard.map(|Shard { index, count }| ShardInfo {
        index,
        count,
        fingerprint: fingerprint(roster, &all, options),
        positions: placed.iter().map(|(index, _)| positions[*index]).collect(),
    });
    report.results = placed.into_iter().map(|(_, result)| result).collect();
    report.descriptions = descriptions(predictor.roster, &report.results);
    (report.agent, report.arguments) = (options.agent, options.arguments.clone());
    report.duration_ms = started.elapsed().as_millis() as u64;
    report.summarise();
    options.judge.apply(&mut report);
    past.iter().for_each(|past| options.judge.compare(past, &mut report));
    let baseline = past.as_ref().or(options.judge.baseline.as_ref());
    if let Some((changes, baseline)) = report.baseline.as_mut().zip(baseline) {
        changes.unprotected = unprotected(roster, suites, baseline, &report.results);
    }
    Ok(RunResult::Finished(Box::new(report)))
}

fn predict_past(roster: &Roster, cases: &[&Case], options: &TriggerOptions) -> Vec<CaseResult> {
    if roster.skills.is_empty() {
        return Vec::new();
    }
    let offered = options.listing(roster).map(|listing| Offered::of(roster, &listing));
    let predictor = offered.as_ref().map_or_else(|| Predictor::new(roster), Predictor::of_offered);
    predict_cases(predictor.roster, &predictor, cases, OfflineOptions::default())
}

impl TriggerOptions {
    /// Whether the suites may come from `load_folded`: the run only plans, and its plan is the same
    /// whichever skill a prompt for no skill is counted for.
    pub fn takes_folded_cases(&self) -> bool {
        let is_uniform = matches!(self.live.trials, Trials::Fixed(_)) || !self.state_dir.exists();
        self.dry_run && !self.only_inconclusive && is_uniform
    }

    /// Whether every case of the tested skills is run.
    pub fn has_all_cases(&self) -> bool {
        self.pick.is_all()
            && self.types.is_empty()
            && self.shard.is_none()
            && !self.only_inconclusive
    }

    /// That of `--agent`, from which the predictions are made.
    fn listing(&self, roster: &Roster) -> Option<Listing> {
        let run = &self.runtimes[0].1;
        let options = listing_options(run, run.model.clone(), self.agent_version.clone());
        Some(Listing::in_place(roster, self.agent?, &options))
    }

    fn refuse_conflicts(&self) -> Result<()> {
        if self.runtimes.is_empty() {
            return Err(Error::usage("no runtime was chosen", "pass --runtime"));
        }
        if self.only_inconclusive && self.judge.gates.any() {
            let message =
                "--only-inconclusive measures only the hardest cases, so its rates cannot be gated";
            return Err(Error::usage(
                message,
                "leave out --only-inconclusive, or the gates in the flags and skillcue.toml",
            ));
        }
        if self.old_tree.is_some() && self.shard.is_some() {
            let help = "run the shards on that ref too, and give `skillcue report` their merged report as --baseline";
            return Err(Error::usage("a shard cannot be compared with a git ref", help));
        }
        let names = self.runtimes.iter().map(|(kind, _)| kind.name());
        self.judge.baseline.as_ref().map_or(Ok(()), |baseline| baseline.require_runtime(names))
    }
}

fn descriptions(roster: &Roster, results: &[CaseResult]) -> BTreeMap<String, String> {
    let named = results.iter().flat_map(|result| [Some(&result.skill), result.winner.as_ref()]);
    let ids: HashSet<_> = named.flatten().collect();
    let skills = ids.into_iter().filter_map(|id| roster.get(id));
    skills.map(|skill| (skill.id.clone(), skill.description.clone())).collect()
}

fn new_report(roster: &Roster, suites: &Suites, cases: &[&Case]) -> TriggerReport {
    let ids: HashSet<_> = cases.iter().map(|case| case.skill.as_str()).collect();
    let tested = ids.into_iter().filter_map(|id| roster.get(id));
    TriggerReport {
        repository: roster.repository(),
        roster_size: roster.skills.len(),
        skill_paths: tested.map(|skill| (skill.id.clone(), show_path(&skill.dir))).collect(),
        skipped: suites.skipped.clone(),
        errors: roster.errors.iter().chain(&suites.errors).cloned().collect(),
        warnings: suites.notices.clone(),
        ..TriggerReport::new()
    }
}

/// What all the shards of one run have in common, wherever they were checked out.
fn fingerprint(roster: &Roster, cases: &[&Case], options: &TriggerOptions) -> String {
    let mut digest = Digest::default();
    for skill in &roster.skills {
        digest.add(&skill.id).add(skill.text[..skill.frontmatter.body_start].replace('\r', ""));
    }
    for case in cases {
        digest
            .add(&case.skill)
            .add(&case.id)
            .add(&case.prompt)
            .add([u8::from(case.should_trigger)]);
    }
    for (kind, run) in &options.runtimes {
        digest.add(format!(
            "{kind} {:?} {:?} {:?} {}",
            run.model, run.effort, run.allowed_tools, run.builtins
        ));
    }
    let live = &options.live;
    digest.add(format!(
        "{:?} {:?} {} {} {:?}",
        live.trials, live.max_turns, live.stub, options.only_inconclusive, options.agent
    ));
    digest.hex()
}
