//! The figures of a trigger report, in the words that every format uses.

use std::cmp::Reverse;

use crate::project::Conclusion;
use crate::stats::Rate;
use crate::text::{count, shorten};
use crate::trigger::runtime::RuntimeKind;
use crate::trigger::{
    Agreement, CaseChange, CaseResult, Evidence, OFFLINE, RuntimeInfo, SkillRates, TriggerReport,
    TypeCounts, Usage, Verdict,
};

const CASE_NAME_LENGTH: usize = 80;

pub const PREDICTED: &str = "predicted offline";

pub fn percent(share: f64) -> String {
    // Rounding must not turn "nearly all" into "all".
    let rounded = (share * 100.0).round();
    format!(
        "{}%",
        if share > 1e-9 && share < 1.0 - 1e-9 { rounded.clamp(1.0, 99.0) } else { rounded.abs() }
    )
}

/// Such as `80% (44–97)`.
pub fn rate(rate: Option<Rate>) -> String {
    rate.map_or("–".into(), |rate| {
        format!("{} ({:.0}–{:.0})", percent(rate.value), rate.low * 100.0, rate.high * 100.0)
    })
}

/// Such as `claude 2.1.328, claude-sonnet-5-5`.
pub fn runtime(runtime: &RuntimeInfo) -> String {
    let version = runtime.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
    let model = runtime.model.as_ref().map(|model| format!(", {model}")).unwrap_or_default();
    format!("{}{version}{model}", runtime.name)
}

/// Skill Lab's word for a pass rate. A run with errors has none, since they are no result.
pub fn band(report: &TriggerReport) -> Option<&'static str> {
    let bands = [(100, "excellent"), (80, "good"), (60, "fair"), (0, "poor")];
    // An unsure prediction counts the way that it leans, as it does in the rates.
    let unsure = report.results.iter().filter(|result| result.is_unsure());
    let leaning = unsure.filter(|result| result.skill_triggered == result.expected_trigger).count();
    let (right, all) = (report.tests_passed + leaning, report.tests_run);
    let band = bands.into_iter().find(|(floor, _)| right * 100 >= floor * all)?;
    (all > 0 && !report.is_incomplete()).then_some(band.1)
}

/// Such as `11 passed, 1 failed, 1 error of 13 cases`.
pub fn totals(report: &TriggerReport) -> String {
    totals_of(TypeCounts::of(&report.results), report.is_prediction())
}

pub fn totals_of(cases: TypeCounts, predicted: bool) -> String {
    let words = if predicted {
        ["predicted to pass", "to fail", "unsure"]
    } else {
        ["passed", "failed", "inconclusive"]
    };
    let counts = [cases.passed, cases.failed, cases.inconclusive];
    let mut parts: Vec<_> = counts
        .iter()
        .zip(words)
        .enumerate()
        .filter(|(at, (n, _))| *at == 0 || **n > 0)
        .map(|(_, (n, word))| format!("{n} {word}"))
        .collect();
    parts.extend((cases.errored > 0).then(|| count(cases.errored, "error")));
    format!("{}: {}", count(cases.total, "case"), parts.join(", "))
}

pub fn usage(usage: &Usage) -> String {
    let mut text = format!(
        "{} run, {} reused from the store",
        count(usage.trials_run, "trial"),
        usage.trials_cached
    );
    if usage.trials_run > 0 {
        let at_least = if usage.lower_bound { "at least " } else { "" };
        text += &format!(
            "; {at_least}{} input and {} output tokens",
            usage.tokens.input_tokens, usage.tokens.output_tokens
        );
        if let Some(cost) = usage.tokens.cost_usd {
            text += &format!(", {at_least}${cost:.3}");
        }
        if usage.lower_bound {
            text += " (lower bounds: trials were cut short)";
        }
    }
    text
}

fn agreement(Agreement { cases, agreed, sure, sure_agreed }: Agreement) -> String {
    let when_sure = match sure {
        0 => "was sure of none".into(),
        _ => format!("on {sure_agreed} of the {sure} that it was sure of"),
    };
    format!("the offline predictor agreed on {agreed} of {}, and {when_sure}", count(cases, "case"))
}

/// The name that a suite gives a case besides its id.
pub fn case_name(result: &CaseResult) -> Option<&str> {
    Some(result.test_name.as_str()).filter(|name| !name.is_empty() && *name != result.test_id)
}

/// Such as `neg-1 (Asks about tax)`.
pub fn case_label(result: &CaseResult) -> String {
    let name = case_name(result).map(|name| format!(" ({})", shorten(name, CASE_NAME_LENGTH)));
    format!("{}{}", result.test_id, name.unwrap_or_default())
}

/// In whole seconds, so that two quick runs on the same files print the same.
pub fn took(milliseconds: u64) -> String {
    match milliseconds / 1000 {
        0 => "the run took under 1 s".into(),
        seconds @ ..60 => format!("the run took {seconds} s"),
        seconds => format!("the run took {} min {} s", seconds / 60, seconds % 60),
    }
}

/// What a reader must know before trusting the figures, and what they cost.
pub fn notes(report: &TriggerReport) -> Vec<String> {
    let mut notes = Vec::new();
    if report.results.iter().any(|result| result.predicted) {
        notes.push("offline results are predictions from words, not measurements; a real agent may choose otherwise".into());
    }
    if report.runtimes.iter().any(|runtime| runtime.name == RuntimeKind::Api.name()) {
        notes.push("`api` results are the model's choice outside any agent; an agent has its own prompt, tools and listing budget".into());
        // Some local servers drop the tool without a word, and the model then cannot load anything.
        let on_api =
            || report.results.iter().filter(|result| result.runtime == RuntimeKind::Api.name());
        if on_api().all(|result| result.winner.is_none() && !result.skill_triggered)
            && on_api().any(|result| result.expected_trigger && result.measured().is_some())
        {
            notes.push("no skill won any prompt on `api`; before you edit a description, check that the model and its server can call tools".into());
        }
    }
    if report.roster_size == 1 {
        notes.push("no rival was installed, so recall is an upper bound; add rivals with --install-set DIR".into());
    }
    if let Some(shard) = &report.shard {
        notes.push(format!("this is shard {}/{}; `skillcue report` merges the shards and judges gates and baseline", shard.index, shard.count));
    }
    notes.extend((!report.is_prediction()).then(|| usage(&report.usage)));
    notes.extend(report.predictor_agreement.map(agreement));
    notes
}

/// Such as `measured on claude`.
pub fn basis(runtime: &str) -> String {
    if runtime == OFFLINE { PREDICTED.into() } else { format!("measured on {runtime}") }
}

/// Such as `2/3` for trials, or `~85%` for a prediction.
pub fn firing(result: &CaseResult) -> String {
    match &result.evidence {
        Evidence::Measured(measured) if measured.trials == 0 => "–".into(),
        Evidence::Measured(measured) => format!("{}/{}", measured.fired, measured.trials),
        Evidence::Predicted(predicted) => format!("~{}", percent(predicted.probability)),
    }
}

/// Such as `should fire: did not fire; pdf-split loaded instead`.
pub fn outcome(result: &CaseResult) -> String {
    let lead = match (result.verdict, result.expected_trigger) {
        (Verdict::Error, _) => "not measured",
        (_, true) => "should fire",
        (_, false) => "should not fire",
    };
    format!("{lead}: {}", result.message)
}

/// From 0, where the skill surely does as the case expects, to 1.
pub fn wrongness(result: &CaseResult) -> f64 {
    let fires = result.prediction().map(|predicted| predicted.probability).or(result.firing_rate());
    fires.map_or(0.0, |fires| if result.expected_trigger { 1.0 - fires } else { fires })
}

/// Such as `pass → fail`.
pub fn change(change: &CaseChange) -> String {
    let is_predicted = change.runtime == OFFLINE;
    let word = |verdict| match verdict {
        Verdict::Inconclusive if is_predicted => "unsure",
        verdict => verdict.name(),
    };
    format!("{} → {}", word(change.before), word(change.after))
}

pub fn gates(report: &TriggerReport) -> Option<String> {
    let passed = report.gates.iter().filter(|gate| gate.passed).count();
    (!report.gates.is_empty())
        .then(|| format!("{passed} of {} passed", count(report.gates.len(), "gate")))
}

pub fn baseline(report: &TriggerReport) -> Option<String> {
    let changes = report.baseline.as_ref()?;
    let outcome = if changes.regressed { "a regression" } else { "no regression" };
    let compared = count(changes.cases_compared, "case");
    Some(format!("{outcome} against {} ({compared} compared)", changes.file))
}

pub fn conclusion(outcome: Conclusion) -> &'static str {
    match outcome {
        Conclusion::Passed => "Passed",
        Conclusion::Failed => "Failed",
        Conclusion::Unmeasured => "Not measured",
        Conclusion::BadInput => "Incomplete",
    }
}

/// A skill's runtimes stay together.
pub fn worst_skills_first(report: &TriggerReport) -> Vec<&SkillRates> {
    let mut skills: Vec<_> = report.skills.chunk_by(|a, b| a.name == b.name).collect();
    skills.sort_by_cached_key(|runtimes| {
        let cases = || runtimes.iter().map(|skill| skill.cases);
        let bad = cases().map(|cases| cases.failed.max(cases.errored)).max();
        Reverse((bad, cases().map(|cases| cases.inconclusive).max()))
    });
    skills.into_iter().flatten().collect()
}
