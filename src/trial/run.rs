//! A whole trigger run: choose the cases, hold them to the guards, answer them, judge the result.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Instant;

use super::live::{LiveOptions, Measurement, Observer, Plan, Spend, Store};
use super::report::{Guess, OFFLINE};
use super::runtime::{Runtime, RuntimeKind};
use super::shard::ShardInfo;
use super::{
    CaseResult, Evidence, Guards, Judge, OfflineOptions, RuntimeInfo, Shard, TriggerReport,
    Verdict, predict_cases,
};
use crate::agent::live::RunOptions;
use crate::agent::{Agent, Listing, ListingOptions, ListingSummary, State};
use crate::error::{Error, Result};
use crate::predict::Predictor;
use crate::skill::Roster;
use crate::suite::{Case, PromptType, SEARCHED, Skipped, Suites};
use crate::text::{Digest, count, show_path};

#[derive(Default)]
pub struct TriggerOptions {
    pub runtimes: Vec<(RuntimeKind, RunOptions)>,
    pub live: LiveOptions,
    pub offline: OfflineOptions,
    /// Predict from what this agent would list.
    pub agent: Option<Agent>,
    /// Sum up every agent's listing, which a live run always does.
    pub all_listings: bool,
    pub guards: Guards,
    pub judge: Judge,
    /// Run only cases of these types; all when empty.
    pub types: Vec<PromptType>,
    /// Pay only for the cases that the predictor is not sure of.
    pub only_unsure: bool,
    pub shard: Option<Shard>,
    pub state_dir: PathBuf,
    pub dry_run: bool,
}

pub enum Outcome {
    Finished(Box<TriggerReport>),
    /// After a dry run.
    Planned(Vec<Plan>),
}

pub fn run(
    roster: &Roster,
    suites: &Suites,
    options: &TriggerOptions,
    observer: &dyn Observer,
) -> Result<Outcome> {
    let started = Instant::now();
    let all = chosen_cases(roster, suites, options)?;
    options.refuse_conflicts()?;
    if options.runtimes.iter().any(|(kind, _)| *kind != RuntimeKind::Offline) {
        let models: Vec<_> =
            options.runtimes.iter().filter_map(|(_, run)| run.model.clone()).collect();
        if let Some(notice) =
            options.guards.check(roster, &all, &models, options.judge.gates.any())?
        {
            observer.notice(&notice);
        }
    }
    let ours = options.shard.map(|shard| shard.prompts(&all));
    let in_shard = |(_, case): &(usize, &Case)| {
        ours.as_ref().is_none_or(|prompts| prompts.contains(case.prompt.as_str()))
    };
    let (positions, cases): (Vec<_>, Vec<_>) =
        all.iter().copied().enumerate().filter(in_shard).unzip();

    let listing = options.agent.map(|agent| {
        listing_of(roster, agent, &options.runtimes[0].1, options.runtimes[0].1.model.clone())
    });
    let predictor = listing
        .as_ref()
        .map_or_else(|| Predictor::new(roster), |listing| Predictor::of_listing(roster, listing));
    let mut predictions = predict_cases(roster, &predictor, &cases, options.offline);
    if let Some(listing) = &listing {
        predictions.iter_mut().for_each(|result| note_listing(result, roster, listing));
    }

    let mut run = Run {
        roster,
        options,
        observer,
        cases,
        predictions,
        report: new_report(roster, suites, &all),
    };
    let mut placed = match run.answer()? {
        Answers::Results(placed) => placed,
        Answers::Plans(plans) => return Ok(Outcome::Planned(plans)),
    };
    let mut report = run.report;
    if report.is_prediction() {
        report.look_alikes = predictor.look_alikes_of_tested();
    }
    report.listings.extend(listing.as_ref().map(ListingSummary::of));
    if options.all_listings || !report.is_prediction() {
        add_other_listings(&mut report.listings, roster, &options.runtimes[0].1);
    }
    placed.sort_by_key(|(index, _)| *index);
    report.shard = options.shard.map(|Shard { index, count }| ShardInfo {
        index,
        count,
        fingerprint: fingerprint(roster, &all, options),
        positions: placed.iter().map(|(index, _)| positions[*index]).collect(),
    });
    report.results = placed.into_iter().map(|(_, result)| result).collect();
    report.duration_ms = started.elapsed().as_millis() as u64;
    report.summarise();
    options.judge.apply(&mut report);
    Ok(Outcome::Finished(Box::new(report)))
}

impl TriggerOptions {
    fn refuse_conflicts(&self) -> Result<()> {
        if self.runtimes.is_empty() {
            return Err(Error::usage("no runtime was chosen", "pass --runtime"));
        }
        if self.only_unsure && self.judge.gates.any() {
            let message =
                "--only-unsure measures only the hardest cases, so its rates cannot be gated";
            return Err(Error::usage(
                message,
                "leave out --only-unsure, or the gates in the flags and skillcue.toml",
            ));
        }
        let names = self.runtimes.iter().map(|(kind, _)| kind.name());
        self.judge.baseline.as_ref().map_or(Ok(()), |baseline| baseline.require_runtime(names))
    }
}

struct Run<'a> {
    roster: &'a Roster,
    options: &'a TriggerOptions,
    observer: &'a dyn Observer,
    cases: Vec<&'a Case>,
    /// One for each case.
    predictions: Vec<CaseResult>,
    report: TriggerReport,
}

enum Answers {
    /// Each with its case's index.
    Results(Vec<(usize, CaseResult)>),
    Plans(Vec<Plan>),
}

/// One live runtime's share of a run.
struct Part<'a> {
    runtime: &'a dyn Runtime,
    run: &'a RunOptions,
    /// The indices of its cases.
    indices: Vec<usize>,
    measurement: Measurement<'a>,
}

impl Run<'_> {
    fn answer(&mut self) -> Result<Answers> {
        let options = self.options;
        let mut runtimes = Vec::new();
        for (kind, run) in &options.runtimes {
            runtimes.extend(kind.open(run)?.map(|runtime| (runtime, run)));
        }
        let live = LiveOptions {
            min_model: options.guards.enforced_model(options.judge.gates.any()),
            ..options.live.clone()
        };
        let store = Store::at(options.state_dir.clone());
        let mut parts = Vec::new();
        for (runtime, run) in &runtimes {
            let indices = self.cases_for(&runtime.info().name);
            let cases: Vec<_> = indices.iter().map(|&index| self.cases[index]).collect();
            let measurement = Measurement::prepare(&**runtime, self.roster, &cases, &live, &store)?;
            parts.push(Part { runtime: &**runtime, run, indices, measurement });
        }
        let plans: Vec<_> = parts.iter().map(|part| part.measurement.plan()).collect();
        if options.dry_run {
            return Ok(Answers::Plans(plans));
        }

        let mut placed = Vec::new();
        if !parts.is_empty() {
            self.observer.approve(&plans)?;
            let spend = self.measure(&mut parts)?;
            let several = parts.len() > 1;
            for part in &mut parts {
                placed.extend(self.results_of(part, &spend, several));
            }
            (self.report.usage, self.report.stopped) = (spend.usage, spend.stopped);
        }
        let predicts_all = runtimes.len() < options.runtimes.len();
        let predictions =
            std::mem::take(&mut self.predictions).into_iter().zip(&self.cases).enumerate();
        let shown = predictions.filter(|(_, (result, case))| {
            predicts_all || (options.only_unsure && is_settled(case, result))
        });
        let measured = placed.len();
        placed.extend(shown.map(|(index, (result, _))| (index, result)));
        if predicts_all || placed.len() > measured {
            let version = Some(env!("CARGO_PKG_VERSION").into());
            self.report.runtimes.push(RuntimeInfo { name: OFFLINE.into(), version, model: None });
        }
        if placed.is_empty() && options.shard.is_none() {
            return Err(Error::usage(
                "every case asks for another runtime",
                "pass the --runtime that the cases name",
            ));
        }
        Ok(Answers::Results(placed))
    }

    /// The cases that this runtime must measure. Those meant for another are counted as skipped.
    fn cases_for(&mut self, runtime: &str) -> Vec<usize> {
        let mut elsewhere: BTreeMap<_, usize> = BTreeMap::new();
        let mut indices = Vec::new();
        for (index, (case, prediction)) in self.cases.iter().zip(&self.predictions).enumerate() {
            let is_run = |wanted: &&String| {
                self.options.runtimes.iter().any(|(kind, _)| kind.name() == *wanted)
            };
            match case.runtime.as_ref().filter(|wanted| *wanted != runtime) {
                Some(wanted) if is_run(&wanted) => {}
                Some(wanted) => *elsewhere.entry((show_path(&case.file), wanted)).or_default() += 1,
                None if self.options.only_unsure && is_settled(case, prediction) => {}
                None => indices.push(index),
            }
        }
        for ((file, wanted), count) in elsewhere {
            let skipped =
                Skipped { file, reason: format!("meant for the runtime {wanted}"), count };
            if !self.report.skipped.contains(&skipped) {
                self.report.skipped.push(skipped);
            }
        }
        indices
    }

    fn measure(&self, parts: &mut [Part]) -> Result<Spend> {
        let mut spend = Spend::default();
        for part in parts.iter_mut() {
            part.measurement.run(&mut spend, self.observer)?;
        }
        let Some(baseline) =
            self.options.judge.baseline.as_ref().filter(|_| spend.stopped.is_none())
        else {
            return Ok(spend);
        };
        for Part { runtime, measurement, .. } in parts {
            let name = runtime.info().name;
            measurement.recheck_flips(|case| baseline.passed(&name, case));
            let plan = measurement.plan();
            if plan.trials_new > 0 {
                self.observer
                    .notice("some cases flipped against the baseline, and get further trials");
                if let Err(declined) = self.observer.approve(&[plan]) {
                    spend.stop(super::Stop::new(
                        "the cases that flipped got no further trials",
                        declined.to_string(),
                    ));
                }
            }
            measurement.run(&mut spend, self.observer)?;
        }
        Ok(spend)
    }

    fn results_of(
        &mut self,
        part: &mut Part,
        spend: &Spend,
        several: bool,
    ) -> Vec<(usize, CaseResult)> {
        let info = part.measurement.runtime_info();
        part.measurement.publish_traces(several.then_some(&info.name), self.observer);
        if spend.stopped.is_none()
            && info.model != part.runtime.info().model
            && let Some(notice) = info.model.as_deref().and_then(Guards::model_notice)
        {
            self.observer.notice(&notice);
        }
        let listing = part
            .runtime
            .agent()
            .map(|agent| listing_of(self.roster, agent, part.run, info.model.clone()));
        self.report.runtimes.push(info);
        self.report.listings.extend(listing.as_ref().map(ListingSummary::of));
        let results = part.indices.iter().copied().zip(part.measurement.results(spend));
        let annotated = results.map(|(index, mut result)| {
            let predicted = &self.predictions[index];
            if let Evidence::Measured(measured) = &mut result.evidence {
                let guess = Guess {
                    fires: predicted.skill_triggered,
                    sure: predicted.verdict != Verdict::Inconclusive,
                };
                measured.prediction = self.cases[index].fired_when.is_none().then_some(guess);
            }
            if let Some(listing) = &listing {
                note_listing(&mut result, self.roster, listing);
            }
            (index, result)
        });
        annotated.collect()
    }
}

/// Whether a prediction leaves nothing for a live run to find out.
fn is_settled(case: &Case, prediction: &CaseResult) -> bool {
    prediction.verdict != Verdict::Inconclusive && case.checks.is_empty()
}

fn chosen_cases<'a>(
    roster: &Roster,
    suites: &'a Suites,
    options: &TriggerOptions,
) -> Result<Vec<&'a Case>> {
    let is_wanted =
        |case: &&Case| options.types.is_empty() || options.types.contains(&case.prompt_type);
    let cases: Vec<_> = suites
        .cases
        .iter()
        .filter(is_wanted)
        .filter(|case| roster.get(&case.skill).is_some())
        .collect();
    if !cases.is_empty() {
        return Ok(cases);
    }
    if !suites.cases.is_empty() {
        let message = format!("none of the {} is of that type", count(suites.cases.len(), "case"));
        return Err(Error::usage(message, "choose another --type, or leave it out"));
    }
    let skipped: String = suites
        .skipped
        .iter()
        .take(10)
        .map(|skipped| {
            format!(
                "\n  {}: skipped {}: {}",
                skipped.file,
                count(skipped.count, "case"),
                skipped.reason
            )
        })
        .collect();
    let message = format!(
        "found no cases for {} under {}{skipped}\n  {SEARCHED}",
        count(roster.tested().count(), "skill"),
        roster.shown_roots()
    );
    Err(Error::usage(
        message,
        "write a suite with `skillcue generate --scaffold SKILL`, or pass --suite FILE",
    ))
}

fn new_report(roster: &Roster, suites: &Suites, cases: &[&Case]) -> TriggerReport {
    let ids: HashSet<_> = cases.iter().map(|case| case.skill.as_str()).collect();
    let tested = ids.into_iter().filter_map(|id| roster.get(id));
    TriggerReport {
        roster_size: roster.skills.len(),
        skill_paths: tested.map(|skill| (skill.id.clone(), show_path(&skill.dir))).collect(),
        skipped: suites.skipped.clone(),
        errors: roster.errors.iter().chain(&suites.errors).cloned().collect(),
        warnings: suites.notices.clone(),
        ..TriggerReport::new()
    }
}

fn listing_of(roster: &Roster, agent: Agent, run: &RunOptions, model: Option<String>) -> Listing {
    Listing::of(
        roster,
        agent,
        &ListingOptions { model, builtins: run.builtins, ..ListingOptions::default() },
    )
}

/// Leaves one for each agent: the first that was there, else that of its default model.
fn add_other_listings(listings: &mut Vec<ListingSummary>, roster: &Roster, run: &RunOptions) {
    let all = Agent::ALL.map(|agent| {
        let known = listings.iter().find(|listing| listing.agent == agent).cloned();
        known.unwrap_or_else(|| ListingSummary::of(&listing_of(roster, agent, run, None)))
    });
    *listings = all.into();
}

/// Says so when a skill missed a prompt that it had no fair chance at.
fn note_listing(result: &mut CaseResult, roster: &Roster, listing: &Listing) {
    let missed =
        result.expected_trigger && !result.skill_triggered && result.verdict != Verdict::Error;
    let Some(listed) = roster.index_of(&result.skill).and_then(|index| listing.skills.get(index))
    else {
        return;
    };
    if missed && listed.state != State::Whole {
        let how_much = if listed.state == State::Cut {
            "only part of its description"
        } else {
            "its description never"
        };
        let note = format!("{how_much} reached the model");
        result.message += &format!("; {note}");
        result.listing_note =
            Some(listed.reason.as_ref().map_or(note.clone(), |reason| format!("{note}: {reason}")));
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
        live.trials, live.max_turns, live.stub, options.only_unsure, options.agent
    ));
    digest.hex()
}
