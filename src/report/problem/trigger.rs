//! What went wrong in a trigger run.

use std::collections::BTreeMap;

use super::{Place, Problem, Source, Weight, kinds};
use crate::report::competition::{self, Fit};
use crate::report::{advice, figures};
use crate::suite::Skipped;
use crate::text::{Order, count, shorten};
use crate::trigger::{CaseResult, Direction, GateResult, SkillChange, TriggerReport, Verdict};

/// How many cases a problem names, where it stands for many.
const NAMED_CASES: usize = 5;

pub fn all(report: &TriggerReport) -> Vec<Problem<'_>> {
    let mut problems: Vec<_> = stop(report).into_iter().collect();
    problems.extend(unmeasured(report));
    problems.extend(report.gates.iter().filter_map(|result| gate(report, result)));
    let changes = report.baseline.iter().flat_map(|baseline| &baseline.skills);
    problems.extend(changes.filter_map(|change| regression(report, change)));

    let mut wrong: Vec<_> =
        report.measured().filter(|result| result.verdict != Verdict::Error).collect();
    wrong.order_by(|a, b| figures::wrongness(b).total_cmp(&figures::wrongness(a)));
    wrong.extend(competition::pairs(report).into_iter().flat_map(|pair| pair.cases));
    wrong.extend(
        [Fit::Overlaps, Fit::Apart]
            .into_iter()
            .flat_map(|fit| competition::cases_that(report, fit)),
    );
    problems.extend(wrong.into_iter().filter_map(case));
    problems.extend(competition::unseen(report).into_iter().map(|(skill, cause)| Problem {
        place: skill_file(report, skill),
        ..Problem::new(Weight::Warning, kinds::UNSEEN, skill, cause)
    }));
    problems.extend(report.warnings.iter().map(|text| warning(text)));
    problems
}

pub fn skipped(skipped: &Skipped) -> Problem<'_> {
    let table = skipped.settings.iter().map(|table| {
        let lines: Vec<_> = table.lines().map(|line| format!("`{line}`")).collect();
        format!("lines for skillcue.toml: {}", lines.join(", "))
    });
    Problem {
        details: table.collect(),
        help: Some(skipped.help.clone()).filter(|help| !help.is_empty()),
        place: Place::at(&skipped.file, 0),
        ..Problem::new(Weight::Note, kinds::SKIPPED, "", skipped.summary())
    }
}

/// Most warnings start with `file:line: `.
fn warning(text: &str) -> Problem<'_> {
    let placed = text.split_once(": ").and_then(|(place, message)| {
        let (file, line) = place.rsplit_once(':').filter(|_| !place.starts_with('"'))?;
        Some((Place::at(file, line.parse().ok()?), message))
    });
    let (place, message) = placed.unwrap_or((None, text));
    Problem { place, ..Problem::new(Weight::Warning, kinds::SUITE_WARNING, "", message) }
}

/// `None` for a pass, and where words show nothing that is worth a look.
pub fn case(result: &CaseResult) -> Option<Problem<'_>> {
    let (weight, kind) = match (Fit::of(result), result.verdict) {
        (Some(Fit::Outmatched), _) => (Weight::Predicted, kinds::OUTMATCHED),
        (Some(Fit::Overlaps), _) => (Weight::Note, kinds::OVERLAP),
        (Some(Fit::Apart), _) => (Weight::Note, kinds::APART),
        (Some(_), _) | (None, Verdict::Pass) => return None,
        (None, Verdict::Error) => (Weight::Error, kinds::UNMEASURED),
        (None, Verdict::Fail) => (Weight::Failure, kinds::FAILED),
        (None, Verdict::Inconclusive) => (Weight::Warning, kinds::INCONCLUSIVE),
    };
    let mut details = competition::words(result);
    if let Some(measured) = result.measured().filter(|measured| !measured.steps.is_empty()) {
        details.push(format!("steps: {}", measured.steps.join(" → ")));
    }
    details.extend(figures::transcript(result).map(|way| format!("transcript: {way}")));
    let on = if result.predicted { String::new() } else { format!(" on {}", result.label()) };
    let subject = format!("{} {}{on}", result.skill, figures::case_label(result));
    Some(Problem {
        source: Source::Case(result),
        prompt: Some(&result.prompt),
        details,
        help: advice::for_failure(result),
        place: Place::at(&result.file, result.line),
        ..Problem::new(weight, kind, subject, figures::outcome(result))
    })
}

/// One for each cause, at its first case, since errors come in floods.
fn unmeasured(report: &TriggerReport) -> impl Iterator<Item = Problem<'_>> {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in report.results.iter().filter(|result| result.verdict == Verdict::Error) {
        by_cause.entry((result.label(), &result.message)).or_default().push(result);
    }
    by_cause.into_values().filter_map(|results| {
        let mut problem = Problem { size: results.len(), ..case(results.first()?)? };
        if results.len() > 1 {
            problem.subject += &format!(" and {}", count(results.len() - 1, "other case"));
        }
        Some(problem)
    })
}

pub fn stop(report: &TriggerReport) -> Option<Problem<'_>> {
    let stop = report.stopped.as_ref()?;
    let first_lost = report.results.iter().min_by_key(|result| result.verdict != Verdict::Error);
    Some(Problem {
        help: Some(stop.help.clone()),
        place: first_lost.and_then(|result| Place::at(&result.file, result.line)),
        ..Problem::new(Weight::Error, kinds::STOPPED, "", &stop.message)
    })
}

/// A gate was asked for, so missing it is a failure even by a prediction.
pub fn gate<'a>(report: &'a TriggerReport, gate: &GateResult) -> Option<Problem<'a>> {
    let message = format!("--{}: {}", gate.gate, gate.message);
    (!gate.passed).then(|| Problem {
        place: skill_file(report, &gate.skill),
        ..Problem::new(Weight::Failure, kinds::GATE, subject(&gate.skill, &gate.label()), message)
    })
}

pub fn regression<'a>(report: &'a TriggerReport, change: &SkillChange) -> Option<Problem<'a>> {
    let baseline = report.baseline.as_ref().filter(|_| change.direction == Direction::Worse)?;
    let cases = baseline.cases.iter().filter(|case| {
        (&case.skill, case.label(), case.direction)
            == (&change.skill, change.label(), Direction::Worse)
    });
    let rest = cases.clone().count().saturating_sub(NAMED_CASES);
    let rest = (rest > 0).then(|| format!("and {}", count(rest, "more case")));
    let details = cases.take(NAMED_CASES).map(|case| {
        format!("{}, {}: {}", case.test_id, figures::change(case), shorten(&case.prompt, 120))
    });
    let subject = subject(&change.skill, &change.label());
    let (weight, kind) = match baseline.fails_on(change) {
        true => (Weight::Failure, kinds::REGRESSION),
        false => (Weight::Warning, kinds::OFFLINE_CHANGE),
    };
    Some(Problem {
        details: details.chain(rest).chain(baseline.differences.iter().cloned()).collect(),
        place: skill_file(report, &change.skill),
        ..Problem::new(weight, kind, subject, &change.message)
    })
}

/// Such as `pdf (measured on claude)`.
pub fn subject(skill: &str, runtime: &str) -> String {
    format!("{skill} ({})", figures::basis(runtime))
}

fn skill_file<'a>(report: &TriggerReport, skill: &str) -> Option<Place<'a>> {
    let file = match report.skill_paths.get(skill)?.as_str() {
        "." => "SKILL.md".into(),
        folder => format!("{folder}/SKILL.md"),
    };
    Some(Place { file: file.into(), line: Some(1), column: None })
}
