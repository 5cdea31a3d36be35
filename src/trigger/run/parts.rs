//! The live runtimes of a run, each with one model, measured under one plan and one spend.

use super::TriggerOptions;
use crate::engine::Spend;
use crate::error::Result;
use crate::trigger::live::{LiveOptions, Measurement, Observer, Plan};
use crate::trigger::runtime::Runtime;
use crate::trigger::{Baseline, CaseResult, ModelTag, RuntimeInfo, Stop, Verdict};

/// A runtime that is ready to run.
pub struct Opened {
    pub runtime: Box<dyn Runtime>,
    pub live: LiveOptions,
    /// For the tree at `--baseline REF`.
    pub past: Option<(Box<dyn Runtime>, LiveOptions)>,
}

/// One live runtime's share of a run.
pub struct Part<'a> {
    pub opened: &'a Opened,
    /// The indices of its cases.
    pub indices: Vec<usize>,
    pub measurement: Measurement<'a>,
    /// The same cases on the old tree, unless that would make the very same trials.
    pub past: Option<Measurement<'a>>,
}

pub fn open_all(options: &TriggerOptions) -> Result<Vec<Opened>> {
    let min_model = options.guards.enforced_model(options.judge.gates.any());
    let mut all = Vec::new();
    for (kind, run) in &options.runtimes {
        let Some(runtime) = kind.open(run)? else { continue };
        let live = LiveOptions { min_model: min_model.clone(), ..options.live.clone() };
        let past = options.old_tree.as_ref().map(|tree| kind.open(&tree.options(run)));
        let past = past.transpose()?.flatten().map(|runtime| (runtime, live.clone()));
        all.push(Opened { runtime, live, past });
    }
    let models: Vec<_> = all.iter().map(|one| one.runtime.expected_model()).collect();
    let models: Vec<_> = models.iter().map(Option::as_deref).collect();
    for (Opened { live, past, .. }, &model) in all.iter_mut().zip(&models) {
        live.policy = live.policy.for_model(model, &models);
        past.iter_mut().for_each(|(_, past)| past.policy = live.policy);
        // What failed is measured afresh, but what it is compared with need not be.
        live.policy.reuse &= options.pick.last_run.is_none();
    }
    Ok(all)
}

pub fn plans(parts: &[Part], old_tree: Option<&str>) -> Vec<Plan> {
    let of_past =
        |past: &Measurement| Plan { baseline: old_tree.map(str::to_owned), ..past.plan() };
    let now = parts.iter().map(|part| part.measurement.plan());
    now.chain(parts.iter().filter_map(|part| part.past.as_ref().map(of_past))).collect()
}

/// Each with the model that answered, or with the one asked for where that would make two alike.
pub fn runtimes(parts: &[Part]) -> Vec<RuntimeInfo> {
    let reported: Vec<_> = parts.iter().map(|part| part.measurement.runtime_info()).collect();
    let distinct = parts.iter().zip(&reported).map(|(part, info)| {
        let is_twin =
            |other: &&RuntimeInfo| (&other.name, &other.model) == (&info.name, &info.model);
        match reported.iter().filter(is_twin).count() {
            1 => info.clone(),
            _ => RuntimeInfo { model: part.opened.runtime.info().model, ..info.clone() },
        }
    });
    distinct.collect()
}

/// Today's tree comes first, so that a cap leaves at least that measured.
pub fn measure(parts: &mut [Part], spend: &mut Spend, observer: &dyn Observer) -> Result<()> {
    for part in parts.iter_mut() {
        part.measurement.run(spend, observer)?;
    }
    for past in parts.iter_mut().filter_map(|part| part.past.as_mut()) {
        past.reuse_stored();
        past.run(spend, observer)?;
    }
    Ok(())
}

/// What the old tree gave, under the names of today's runtimes.
pub fn past_results(parts: &[Part], spend: &Spend) -> Vec<CaseResult> {
    let runtimes = runtimes(parts);
    let results = parts.iter().zip(&runtimes).flat_map(|(part, info)| {
        let model = ModelTag::of(info, &runtimes);
        let results = part.past.as_ref().unwrap_or(&part.measurement).results(spend);
        results.into_iter().map(move |result| CaseResult { model: model.clone(), ..result })
    });
    results.collect()
}

/// A case that fails now, and could not be measured on the old tree, may be a regression.
pub fn unjudged(parts: &[Part], spend: &Spend) -> Option<Stop> {
    let of_part = |part: &Part| {
        let mut lost = part.past.as_ref()?.results(spend);
        lost.retain(|result| result.verdict == Verdict::Error);
        let today = part.measurement.results(spend);
        lost.into_iter().find(|then| {
            let is_same =
                |now: &&CaseResult| (&now.skill, &now.prompt) == (&then.skill, &then.prompt);
            today.iter().filter(is_same).any(|now| now.verdict == Verdict::Fail)
        })
    };
    let CaseResult { skill, test_id, message, .. } = parts.iter().find_map(of_part)?;
    Some(Stop::new(
        format!("{skill} {test_id} fails, and could not be measured on the baseline: {message}"),
        "run it again to learn whether that is a regression; finished trials are reused",
    ))
}

/// Gives further trials to the cases that flipped against the baseline: on the old tree too, where
/// there is one, since a single trial there could prove nothing.
pub fn recheck(
    parts: &mut [Part],
    baseline: &Baseline,
    old_tree: Option<&str>,
    spend: &mut Spend,
    observer: &dyn Observer,
) -> Result<()> {
    for (info, Part { measurement, past, .. }) in runtimes(parts).iter().zip(&mut *parts) {
        if let Some(past) = past {
            let (runtime, results) = (vec![info.clone()], measurement.results(spend));
            let today = Baseline::of(String::new(), runtime, results, Default::default());
            past.recheck_flips(|case| today.passed(info, case));
        }
        measurement.recheck_flips(|case| baseline.passed(info, case));
    }
    let mut plans = plans(parts, old_tree);
    plans.retain(|plan| plan.trials_new > 0);
    if !plans.is_empty() {
        observer
            .notice("some cases have another result than in the baseline, so they get more trials");
        if let Err(declined) = observer.approve(&plans) {
            let message = "the cases that changed since the baseline got no more trials";
            spend.stop(Stop::new(message, declined.to_string()));
        }
    }
    measure(parts, spend, observer)
}
