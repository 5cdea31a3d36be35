//! The figures of a trigger report, in the words that every format uses.

use crate::stats::Rate;
use crate::text::count;
use crate::trial::{Agreement, RuntimeInfo, TriggerReport, Usage};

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
    // An unsure prediction is neither for nor against the skill.
    let unsure = report.results.iter().filter(|result| result.is_unsure()).count();
    let judged = report.tests_run.saturating_sub(unsure);
    let band = bands.into_iter().find(|(floor, _)| report.tests_passed * 100 >= floor * judged)?;
    (judged > 0 && !report.is_incomplete()).then_some(band.1)
}

/// Such as `11 passed, 1 failed, 1 error of 13 cases`.
pub fn totals(report: &TriggerReport) -> String {
    let words = if report.is_prediction() {
        ["predicted to pass", "to fail", "unsure"]
    } else {
        ["passed", "failed", "inconclusive"]
    };
    let counts = [report.tests_passed, report.tests_failed, report.tests_inconclusive];
    let mut parts: Vec<_> = counts
        .iter()
        .zip(words)
        .enumerate()
        .filter(|(at, (n, _))| *at == 0 || **n > 0)
        .map(|(_, (n, word))| format!("{n} {word}"))
        .collect();
    parts.extend((report.tests_errored > 0).then(|| count(report.tests_errored, "error")));
    format!("{}: {}", count(report.tests_run, "case"), parts.join(", "))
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

pub fn agreement(Agreement { cases, agreed, sure, sure_agreed }: Agreement) -> String {
    format!(
        "the offline predictor agreed on {agreed} of {}, and on {sure_agreed} of the {sure} that it was sure of",
        count(cases, "case")
    )
}

/// What a reader must know before trusting the figures.
pub fn caveats(report: &TriggerReport) -> Vec<String> {
    let mut caveats = Vec::new();
    if report.results.iter().any(|result| result.predicted) {
        caveats.push("offline results are predictions from words, not measurements; a real agent may choose otherwise".into());
    }
    if report.roster_size == 1 {
        caveats.push("no rival was installed, so recall is an upper bound; add rivals with --install-set DIR".into());
    }
    if let Some(shard) = &report.shard {
        caveats.push(format!("this is shard {}/{}; `skillcue report` merges the shards and judges gates and baseline", shard.index, shard.count));
    }
    caveats
}
