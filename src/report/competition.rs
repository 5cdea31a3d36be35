//! What an offline run may say: who competes for which prompt and on which words, and which skills
//! the model cannot see whole. Words predict real failures poorly, so nothing here is a pass, a
//! rate or a fault of a description.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::advice::word_list;
use super::figures::wrongness;
use super::money;
use super::next_steps::{Step, step};
use crate::agent::Agent;
use crate::predict::Basis;
use crate::text::{Order, count};
use crate::trigger::live::UsualPlan;
use crate::trigger::{CaseResult, TriggerReport, Verdict};

/// By how much another skill's probability must be higher for it to fit clearly better.
const CLEAR_LEAD: f64 = 0.5;

pub const CAVEAT: &str =
    "no agent ran: comparing words shows which skills compete, not whether one fires";

/// How the words of a prompt sit with its label. The most telling comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Another skill clearly fits better than the one that the prompt is meant for.
    Outmatched,
    /// The model does not see all of the skill's description.
    Unseen,
    /// The prompt should not fire the skill, and clearly has its words.
    Overlaps,
    /// The prompt has few words of the skill that it is meant for, and no other skill fits.
    Apart,
    /// No skill stands out where one should, or one does narrowly where it should not.
    Unclear,
    /// It has `fired_when` or run checks.
    NeedsLiveRun,
    /// The words agree with the label.
    Agrees,
}

impl Fit {
    /// `None` for a measured result.
    pub fn of(result: &CaseResult) -> Option<Self> {
        let is_clear = result.verdict == Verdict::Fail;
        let rival = result.explanation().and_then(|explanation| explanation.rival.as_ref());
        let lead = rival.map_or(0.0, |rival| rival.probability) - result.prediction()?.probability;
        let is_outmatched = is_clear || (result.expected_trigger && lead >= CLEAR_LEAD);
        Some(match result.prediction()? {
            _ if result.listing_note.is_some() => Self::Unseen,
            predicted if predicted.needs_live_run => Self::NeedsLiveRun,
            _ if is_outmatched && contest(result).is_some() => Self::Outmatched,
            _ if is_clear && result.skill_triggered && !result.expected_trigger => Self::Overlaps,
            _ if is_clear => Self::Apart,
            _ if result.skill_triggered != result.expected_trigger => Self::Unclear,
            _ => Self::Agrees,
        })
    }

    /// Whether the totals count it.
    pub fn is_hint(self) -> bool {
        !matches!(self, Self::Unclear | Self::Agrees)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Outmatched => "another skill fits",
            Self::Unseen => "not shown in full",
            Self::Overlaps => "shares words",
            Self::Apart => "few words",
            Self::Unclear => "inconclusive wording",
            Self::NeedsLiveRun => "needs a live run",
            Self::Agrees => "as expected",
        }
    }
}

/// The skill that a prompt is meant for, and the other one that fits it best.
fn contest(result: &CaseResult) -> Option<(&str, &str)> {
    let meant = if result.expected_trigger { &result.skill } else { result.route_to.as_ref()? };
    Some((meant.as_str(), result.winner.as_deref().filter(|winner| winner != meant)?))
}

/// The skill that fits a prompt best, marked if it is the agent's own.
fn best(result: &CaseResult) -> Option<String> {
    let rival = result.explanation().and_then(|explanation| explanation.rival.as_ref());
    let mark = if rival.is_some_and(|rival| rival.builtin) { " (built-in)" } else { "" };
    result.winner.as_ref().map(|winner| format!("{winner}{mark}"))
}

/// Such as `pdf-split on: pages, split`, for each of the two skills that has words of the prompt.
pub fn words(result: &CaseResult) -> Vec<String> {
    let Some(explanation) = result.explanation() else { return Vec::new() };
    let rival = explanation.rival.iter().map(|rival| (&rival.skill, &rival.words));
    let sides = rival.chain([(&result.skill, &explanation.words_for)]);
    let sides = sides.filter(|(_, words)| !words.is_empty());
    sides.map(|(skill, words)| format!("{skill} matches: {}", word_list(words))).collect()
}

/// What the words of one case show, in a clause.
pub fn describe(result: &CaseResult) -> String {
    let (skill, best) = (&result.skill, best(result));
    let is_call = result.explanation().is_some_and(|explanation| explanation.basis == Basis::Call);
    let fit = match (&result.listing_note, best) {
        (Some(note), _) => note.clone(),
        (None, Some(best)) if is_call => format!("the prompt calls {best} by name"),
        (None, Some(best)) => match contest(result) {
            Some((meant, _)) => format!("{best} fits its words better than {meant}"),
            None => format!("{best} fits its words best"),
        },
        (None, None) if result.expected_trigger => {
            format!("no skill stands out by its words, {skill} included")
        }
        (None, None) => "no skill stands out by its words".into(),
    };
    let needs_run = result.prediction().is_some_and(|predicted| predicted.needs_live_run);
    if needs_run { format!("{fit}; only a live run can judge its checks") } else { fit }
}

pub fn cases_that(report: &TriggerReport, fit: Fit) -> Vec<&CaseResult> {
    let mut cases: Vec<_> =
        report.results.iter().filter(|result| Fit::of(result) == Some(fit)).collect();
    cases.order_by(|a, b| wrongness(b).total_cmp(&wrongness(a)));
    cases
}

/// The offline cases that are clear enough to fail the run, if it is strict.
pub fn strict_hints(report: &TriggerReport) -> Vec<&CaseResult> {
    if !report.strict {
        return Vec::new();
    }
    report.doubtful().into_iter().filter(|result| result.predicted).collect()
}

/// The prompts meant for one skill that another clearly fits better.
pub struct Pair<'a> {
    pub meant: &'a str,
    pub fits: String,
    pub cases: Vec<&'a CaseResult>,
}

impl Pair<'_> {
    pub fn title(&self) -> String {
        format!("{} fits {} meant for {}", self.fits, count(self.cases.len(), "prompt"), self.meant)
    }
}

/// Those with the most prompts first.
pub fn pairs(report: &TriggerReport) -> Vec<Pair<'_>> {
    let mut by_pair: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in cases_that(report, Fit::Outmatched) {
        let key = contest(result).map(|(meant, _)| meant).zip(best(result));
        key.into_iter().for_each(|key| by_pair.entry(key).or_default().push(result));
    }
    let pairs = by_pair.into_iter().map(|((meant, fits), cases)| Pair { meant, fits, cases });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.order_by_key(|pair| Reverse(pair.cases.len()));
    pairs
}

/// Each skill that is hidden, cut or not listed, with the cause. That much is certain.
pub fn unseen(report: &TriggerReport) -> BTreeMap<&str, String> {
    let notes = cases_that(report, Fit::Unseen).into_iter();
    let mut unseen: BTreeMap<_, _> = notes
        .filter_map(|result| Some((result.skill.as_str(), result.listing_note.clone()?)))
        .collect();
    let listing = report
        .listings
        .iter()
        .find(|listing| report.is_prediction() && Some(listing.agent) == report.agent);
    if let Some(listing) = listing {
        for loss in
            listing.losses.iter().filter(|loss| report.skill_paths.contains_key(&loss.skill))
        {
            let reason =
                loss.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
            unseen.insert(
                &loss.skill,
                format!("{} in {}{reason}", loss.state.title(), listing.agent.title()),
            );
        }
    }
    unseen
}

/// Such as `40 cases, not measured; by their words, another skill fits 2 prompts better`.
pub fn totals<'a>(results: impl Iterator<Item = &'a CaseResult>) -> String {
    totals_as(", not measured", &mut results.filter_map(Fit::of))
}

/// [`totals`], for cases that an earlier run has measured.
pub fn totals_beside_live_run(report: &TriggerReport) -> String {
    totals_as(" compared offline", &mut report.results.iter().filter_map(Fit::of))
}

fn totals_as(how: &str, fits: &mut dyn Iterator<Item = Fit>) -> String {
    let fits: Vec<_> = fits.collect();
    let number = |wanted| fits.iter().filter(|fit| **fit == wanted).count();
    let lead = match number(Fit::Outmatched) {
        0 => "no other skill clearly fits better".into(),
        prompts => format!("another skill fits {} better", count(prompts, "prompt")),
    };
    let others = [
        (Fit::Unseen, ["is", "are"], "for a skill that the model does not see in full"),
        (Fit::Overlaps, ["shares", "share"], "words with a skill that should not fire"),
        (Fit::Apart, ["shares", "share"], "few words with the skill that should fire"),
        (Fit::NeedsLiveRun, ["has", "have"], "checks that need a live run"),
    ];
    let others = others.map(|(fit, [one, several], what)| match number(fit) {
        0 => String::new(),
        1 => format!("; 1 prompt {one} {what}"),
        cases => format!("; {cases} prompts {several} {what}"),
    });
    format!("{}{how}; by their words, {lead}{}", count(fits.len(), "case"), others.concat())
}

/// The command that measures the cases of an offline run, and roughly what it costs.
pub fn live_run(report: &TriggerReport) -> Option<Step> {
    let size =
        report.live_plan.map(|plan| format!(": {}{}", count(plan.trials, "trial"), price(plan)));
    let reason = format!("measures whether they fire{}", size.unwrap_or_default());
    (report.is_prediction() && !report.results.is_empty()).then(|| step(live_words(report), reason))
}

pub fn live_words(report: &TriggerReport) -> Vec<&str> {
    let arguments = report.arguments.iter().map(String::as_str);
    ["trigger"].into_iter().chain(arguments).chain(live_flags(report)).collect()
}

pub fn live_flags(report: &TriggerReport) -> [&'static str; 2] {
    ["--runtime", report.agent.unwrap_or(Agent::Claude).name()]
}

/// Such as `, about $0.20 to $0.35`. Empty for an agent whose model is not known beforehand.
pub fn price(plan: UsualPlan) -> String {
    plan.cost_usd.map(|cost| format!(", about {}", money::range(cost))).unwrap_or_default()
}
