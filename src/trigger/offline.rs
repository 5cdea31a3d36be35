//! Cases answered by the offline predictor.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::report::OFFLINE;
use super::{CaseResult, Evidence, Predicted, Remark, Verdict};
use crate::predict::{Basis, Forecast, Predictor};
use crate::skill::Roster;
use crate::suite::Case;
use crate::text::Order;

const HIDDEN: &str =
    "its description never reached the model: `disable-model-invocation: true` hides the skill";

#[derive(Clone, Copy, Debug, Default)]
pub struct OfflineOptions {
    /// Explain the cases that pass, too.
    pub explain_all: bool,
}

/// One result for each case, in order. Every case's skill must be in `roster`.
pub fn predict_cases(
    roster: &Roster,
    predictor: &Predictor,
    cases: &[&Case],
    options: OfflineOptions,
) -> Vec<CaseResult> {
    // A prompt for no skill is a case of every skill, and one forecast serves them all.
    let mut by_prompt: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (at, case) in cases.iter().enumerate() {
        by_prompt.entry(&case.prompt).or_default().push(at);
    }
    let predict = |(prompt, places): (&str, Vec<usize>)| {
        let forecast = predictor.forecast(prompt);
        let result = |at: usize| Some((at, predict_case(roster, &forecast, cases[at], options)?));
        places.into_iter().filter_map(result).collect::<Vec<_>>()
    };
    let mut results: Vec<_> =
        Vec::from_iter(by_prompt).into_par_iter().flat_map_iter(predict).collect();
    results.order_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

fn predict_case(
    roster: &Roster,
    forecast: &Forecast,
    case: &Case,
    options: OfflineOptions,
) -> Option<CaseResult> {
    let skill = roster.index_of(&case.skill)?;
    let prediction = forecast.of(skill);
    let winner = prediction.winner.map(|winner| roster.skills[winner].id.clone());
    let fires = prediction.probability >= 0.5;

    let mut passes = prediction.sure.then_some(fires == case.should_trigger);
    let mut remarks =
        vec![Remark::Predicted { probability: prediction.probability, sure: prediction.sure }];
    remarks.extend(winner.clone().filter(|winner| *winner != case.skill).map(Remark::FitsBest));
    let needs_live_run = case.fired_when.is_some() || !case.checks.is_empty();
    if needs_live_run {
        passes = None;
        remarks.push(match case.fired_when {
            Some(_) => Remark::CannotPredictFiredWhen,
            None => Remark::CannotPredictChecks,
        });
    } else if let Some(rival) = case.route_to.as_ref().filter(|_| passes != Some(false)) {
        let takes_it = roster.index_of(rival).map(|rival| forecast.of(rival));
        if winner.as_ref() != Some(rival) {
            let surely_not = takes_it.is_some_and(|rival| rival.sure && rival.probability < 0.5);
            passes = surely_not.then_some(false);
            remarks.push(Remark::ShouldGoTo(rival.clone()));
        }
    }

    let verdict = Verdict::from(passes);
    let is_miss = verdict == Verdict::Fail || fires != case.should_trigger;
    let explanation = (options.explain_all || is_miss).then(|| Box::new(forecast.explain(skill)));
    let predicted = Predicted {
        probability: prediction.probability,
        rank: prediction.rank,
        needs_live_run,
        explanation,
    };
    let result = CaseResult::new(case, OFFLINE, verdict, Evidence::Predicted(predicted));
    let is_hidden = case.should_trigger
        && forecast.basis(skill) == Basis::NotOffered
        && roster.skills[skill].is_manual_only();
    let listing_note = is_hidden.then(|| HIDDEN.into());
    Some(CaseResult { skill_triggered: fires, winner, remarks, listing_note, ..result })
}
