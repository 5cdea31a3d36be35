//! The figures of a trigger report, in the words that every format uses.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::{competition, money};
use crate::predict::LookAlike;
use crate::project::Conclusion;
use crate::sandbox::PreflightStatus;
use crate::stats::Rate;
use crate::suite::Skipped;
use crate::text::{Order, count, shorten};
use crate::trigger::runtime::RuntimeKind;
use crate::trigger::{
    Agreement, CaseChange, CaseResult, Comparison, Evidence, Firing, GateResult, OFFLINE,
    RuntimeInfo, SkillRates, TriggerReport, TypeCounts, Usage, Verdict,
};

const CASE_NAME_LENGTH: usize = 80;

pub const PREDICTED: &str = "compared offline, by words";
pub const OFFLINE_CHANGE: &str = "a change in the offline hints, which fails nothing";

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

/// Skill Lab's word for a measured pass rate. A run with errors has none, since they are no result.
pub fn band(report: &TriggerReport) -> Option<&'static str> {
    let bands = [(100, "excellent"), (80, "good"), (60, "fair"), (0, "poor")];
    let TypeCounts { passed, total, .. } = TypeCounts::of(report.measured());
    let band = bands.into_iter().find(|(floor, _)| passed * 100 >= floor * total)?;
    (total > 0 && !report.is_incomplete()).then_some(band.1)
}

/// Such as `13 cases: 11 passed, 1 failed, 1 error`.
pub fn totals_of(cases: TypeCounts) -> String {
    let words = ["passed", "failed", "inconclusive"];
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
    let mut text = format!("{} run", count(usage.trials_run, "trial"));
    if usage.trials_cached > 0 {
        text += &format!(", {} reused from earlier runs", usage.trials_cached);
    }
    if usage.trials_run > 0 {
        text += &format!("; {}", money::spent(usage.tokens, usage.lower_bound));
    } else {
        text += "; nothing was spent";
    }
    text
}

/// How far the offline hints can be trusted on these skills.
pub fn agreement(report: &TriggerReport) -> Option<String> {
    let Agreement { cases, agreed, sure, sure_agreed } = report.predictor_agreement?;
    let clear = match sure {
        1.. if sure < cases => format!(", and for {sure_agreed} of the {sure} that it found clear"),
        _ => String::new(),
    };
    let cases = count(cases, "case");
    Some(format!("comparing words offline gives the same answer for {agreed} of {cases}{clear}"))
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

/// For a terminal, where the reader has just waited for it.
pub fn took_a_while(milliseconds: u64) -> Option<String> {
    (milliseconds >= 1000).then(|| took(milliseconds))
}

pub fn unchecked(report: &TriggerReport) -> Option<String> {
    let outcome_tests = report.results.iter().filter(|result| result.assertions_unchecked);
    let tests =
        outcome_tests.map(|result| (&result.skill, &result.test_id)).collect::<HashSet<_>>().len();
    let does = match report.is_prediction() {
        true => "compares only the prompt's words",
        false => "tests only whether the skill fires",
    };
    (tests > 0).then(|| {
        format!(
            "for {}, this {does}; `skillcue eval` checks the assertions",
            count(tests, "outcome test")
        )
    })
}

/// What a reader must know before trusting the figures, and what they cost.
pub fn notes(report: &TriggerReport) -> Vec<String> {
    let mut notes = Vec::new();
    if report.is_prediction() {
        notes.extend(report.results.first().map(|_| competition::CAVEAT.into()));
    } else if report.results.iter().any(|result| result.predicted) {
        notes.push("the offline results only compare words: they show which skills compete, not whether one fires".into());
        let measured: HashSet<_> = report.measured().map(|it| (&it.skill, &it.test_id)).collect();
        if report.results.iter().any(|it| !measured.contains(&(&it.skill, &it.test_id))) {
            notes.push("real failures are often among the cases that were not measured".into());
        }
    }
    notes.extend(unchecked(report));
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
    let unverified =
        |runtime: &&RuntimeInfo| runtime.preflight == Some(PreflightStatus::Unverified);
    notes.extend(report.runtimes.iter().filter(unverified).map(|runtime| {
        format!(
            "{} is unverified: the free self-test before the run could not prove that skills load",
            runtime.name
        )
    }));
    if report.measured().filter_map(|result| Some(result.measured()?.trials)).max() == Some(1) {
        notes.push("each case had one trial, and a single result is noisy; `--trials auto` repeats a case until it is clear".into());
    }
    if report.roster_size == 1 {
        let so = if report.is_prediction() { "" } else { ", so real recall may be lower" };
        notes.push(format!(
            "no other skill was installed{so}; add competing skills with --install-set DIR"
        ));
    }
    if let Some(shard) = &report.shard {
        notes.push(format!("this is shard {}/{}; `skillcue report` merges the shards and judges gates and baseline", shard.index, shard.count));
    }
    notes.extend((!report.is_prediction()).then(|| usage(&report.usage)));

    notes
}

/// Such as `measured on claude`.
pub fn basis(runtime: &str) -> String {
    if runtime == OFFLINE { PREDICTED.into() } else { format!("measured on {runtime}") }
}

/// Such as `12 cases skipped in 3 files, and 1 file not read`. `None` if nothing was left out.
pub fn skipped(skipped: &[Skipped]) -> Option<String> {
    let files = |is_counted| {
        let skips = skipped.iter().filter(|skip| (skip.count > 0) == is_counted);
        skips.map(|skip| &skip.file).collect::<HashSet<_>>().len()
    };
    let cases: usize = skipped.iter().map(|skip| skip.count).sum();
    let counted = (cases > 0)
        .then(|| format!("{} skipped in {}", count(cases, "case"), count(files(true), "file")));
    let unread = (files(false) > 0).then(|| format!("{} not read", count(files(false), "file")));
    counted.into_iter().chain(unread).reduce(|counted, unread| format!("{counted}, and {unread}"))
}

/// From 0 to 1. It is no percentage, as it is no share of anything.
pub fn similarity(pair: &LookAlike) -> String {
    format!("{:.2}", pair.similarity)
}

/// Such as `2/3` for trials, or `rank 2` for a prediction.
pub fn firing(result: &CaseResult) -> String {
    match &result.evidence {
        Evidence::Measured(measured) if measured.trials == 0 => "–".into(),
        Evidence::Measured(measured) => format!("{}/{}", measured.fired, measured.trials),
        Evidence::Predicted(predicted) => format!("rank {}", predicted.rank),
    }
}

/// Such as `should fire: did not fire; pdf-split loaded instead`.
pub fn outcome(result: &CaseResult) -> String {
    let lead = match (result.verdict, result.expected_trigger) {
        (Verdict::Error, _) => "not measured",
        (_, true) => "should fire",
        (_, false) => "should not fire",
    };
    let what =
        if result.predicted { competition::describe(result) } else { result.message.clone() };
    format!("{lead}: {what}")
}

/// From 0, where the skill surely does as the case expects, to 1.
pub fn wrongness(result: &CaseResult) -> f64 {
    let fires = result.prediction().map(|predicted| predicted.probability).or(result.firing_rate());
    fires.map_or(0.0, |fires| if result.expected_trigger { 1.0 - fires } else { fires })
}

/// The command that prints a case's transcript. A report from before `show` has only a path.
pub fn transcript(result: &CaseResult) -> Option<&str> {
    result.show.as_deref().or(result.trace_path.as_deref())
}

/// Such as `fired 0/3, pdf-split took it`.
pub fn trials(Firing { fired, trials, rival }: &Firing) -> String {
    let rival = rival.as_ref().map(|rival| format!(", {rival} took it")).unwrap_or_default();
    format!("fired {fired}/{trials}{rival}")
}

pub fn unprotected(changes: &Comparison) -> Option<String> {
    let skills = shorten(&changes.unprotected.join(", "), 300);
    (!skills.is_empty()).then(|| {
        format!(
            "these skills compete with a changed one, and have no suite to protect them: {skills}"
        )
    })
}

/// Such as `pass → fail`, with the trials behind each where they are known.
pub fn change(change: &CaseChange) -> String {
    let is_predicted = change.runtime == OFFLINE;
    let word = |verdict| match verdict {
        Verdict::Pass if is_predicted => "as expected",
        Verdict::Inconclusive if is_predicted => "inconclusive wording",
        Verdict::Fail if is_predicted => "not as expected",
        verdict => verdict.name(),
    };
    let [was, is] = change.trials.as_ref().map_or_else(Default::default, |both| {
        both.each_ref().map(|firing| format!(" ({})", trials(firing)))
    });
    format!("{}{was} → {}{is}", word(change.before), word(change.after))
}

pub fn gates(report: &TriggerReport) -> Option<String> {
    let gates = count(report.gates.len(), "gate");
    match report.gates.iter().filter(|gate| !gate.passed).count() {
        0 => (!report.gates.is_empty()).then(|| format!("{gates} passed")),
        failed => Some(format!("{failed} of {gates} failed")),
    }
}

/// Those that were missed come first.
pub fn offline_gates(report: &TriggerReport) -> Vec<&GateResult> {
    let mut gates: Vec<_> = report.gates.iter().filter(|gate| gate.runtime == OFFLINE).collect();
    gates.order_by_key(|gate| gate.passed);
    gates
}

pub fn baseline(report: &TriggerReport) -> Option<String> {
    let changes = report.baseline.as_ref()?;
    let outcome = match (changes.fails(), changes.regressed) {
        (true, _) => "a regression",
        (false, true) => "a change in the offline hints",
        (false, false) if changes.cases_compared == 0 => "nothing to compare",
        (false, false) => "no regression",
    };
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

/// Those that were measured. A skill's runtimes stay together.
pub fn worst_skills_first(report: &TriggerReport) -> Vec<&SkillRates> {
    let mut skills: Vec<_> = report.skills.chunk_by(|a, b| a.name == b.name).collect();
    skills.order_by_key(|runtimes| {
        let cases = || runtimes.iter().filter(|skill| !skill.predicted).map(|skill| skill.cases);
        let bad = cases().map(|cases| cases.failed.max(cases.errored)).max();
        Reverse((bad, cases().map(|cases| cases.inconclusive).max()))
    });
    skills.into_iter().flatten().filter(|skill| !skill.predicted).collect()
}

/// Such as `2 of 6 installed skills`, or `2 skills` where those are all.
pub fn tested_skills(tested: usize, installed: usize) -> String {
    match tested < installed {
        true => format!("{tested} of {}", count(installed, "installed skill")),
        false => count(tested, "skill"),
    }
}
