//! The cases, as the data that `web/data.js` reads.

use std::collections::HashMap;

use serde::Serialize;

use super::Section;
use super::competition::Cell;
use super::skills::Skills;
use super::text::{as_shown, clip, script_data};
use crate::predict::Explanation;
use crate::report::competition::Fit;
use crate::report::{advice, figures};
use crate::text::{Order, printable};
use crate::trigger::{CaseResult, TriggerReport, Verdict};

/// With the other sections, 5,000 cases stay under 5 MB. A larger run gets room in proportion.
const BYTES_PER_CASE: usize = 600;
const LEAST_CASES: usize = 5000;
/// Shared evenly among the skills.
const DESCRIPTION_BYTES: usize = 400_000;
/// However many they are, each has room for as much as an agent reads.
const LEAST_DESCRIPTION_BYTES: usize = 1600;

/// How much is kept of a case.
#[derive(Clone, Copy)]
struct Detail {
    prompt_bytes: usize,
    steps: usize,
    /// The advice, the deciding words and the trace's path.
    reasons: bool,
}

const WHOLE: Detail = Detail { prompt_bytes: usize::MAX, steps: usize::MAX, reasons: true };
const LONG: Detail = Detail { prompt_bytes: 2000, steps: 10, reasons: true };
const MEDIUM: Detail = Detail { prompt_bytes: 400, steps: 4, reasons: true };
const SHORT: Detail = Detail { prompt_bytes: 160, steps: 1, reasons: true };
const BARE: Detail = Detail { prompt_bytes: 60, steps: 0, reasons: false };

/// For the cases that pass, and for the others. The first pair that fits is used.
const LADDER: [(Detail, Detail); 7] = [
    (WHOLE, WHOLE),
    (LONG, WHOLE),
    (MEDIUM, LONG),
    (SHORT, MEDIUM),
    (SHORT, SHORT),
    (BARE, SHORT),
    (BARE, BARE),
];

/// The script takes it away, so it also shows where a viewer blocks scripts.
const NO_SCRIPT: &str = "<p class=\"notice unscripted\">This part needs JavaScript.</p>";

pub fn matrix_section(report: &TriggerReport) -> Section {
    let other = if report.is_prediction() { "fits its words best" } else { "took it" };
    let lead = format!(
        "The skill that each prompt was meant for, against the one that {other}. Choose a cell to list its cases below."
    );
    Section::new("matrix", "Matrix", &lead, NO_SCRIPT)
}

pub fn list_section(report: &TriggerReport) -> Section {
    let lead = match report.is_prediction() {
        true => {
            "The most contested first. Open a case to see who competes for it, and on which words."
        }
        false => "The worst first. Open a case to see why it went as it did.",
    };
    Section::new("cases", "Cases", lead, NO_SCRIPT)
}

pub fn status(result: &CaseResult) -> &'static str {
    Fit::of(result).map_or(result.verdict.name(), Fit::name)
}

/// Classes of `base.css`.
fn tone(result: &CaseResult) -> &'static str {
    match (Fit::of(result), result.verdict) {
        (Some(Fit::Outmatched | Fit::Unseen), _) => "inconclusive predicted",
        (Some(_), _) => "predicted",
        (None, Verdict::Pass) => "pass",
        (None, Verdict::Fail) => "fail",
        (None, Verdict::Inconclusive) => "inconclusive",
        (None, Verdict::Error) => "error",
    }
}

pub fn data(report: Option<&TriggerReport>, skills: &Skills) -> String {
    let mut results: Vec<_> = report.into_iter().flat_map(|report| &report.results).collect();
    let rank = |result: &CaseResult| {
        let order = [Verdict::Fail, Verdict::Error, Verdict::Inconclusive, Verdict::Pass];
        (Fit::of(result), order.iter().position(|&verdict| verdict == result.verdict))
    };
    let doubt = |result: &CaseResult| if result.passed { 0.0 } else { figures::wrongness(result) };
    results.order_by(|a, b| rank(a).cmp(&rank(b)).then(doubt(b).total_cmp(&doubt(a))));

    let each = (DESCRIPTION_BYTES / skills.descriptions.len().max(1)).max(LEAST_DESCRIPTION_BYTES);
    let skill = |(name, description): (&&str, &&str)| {
        [as_shown(name), as_shown(skills.file(name).unwrap_or_default()), shown(description, each)]
    };
    let skills = script_data(&skills.descriptions.iter().map(skill).collect::<Vec<_>>());

    let room = BYTES_PER_CASE * results.len().max(LEAST_CASES);
    let mut run = String::new();
    for (step, (passing, other)) in LADDER.into_iter().enumerate() {
        let mut strings = Strings::default();
        let case = |result: &&CaseResult| {
            Case::new(result, if result.passed { passing } else { other }, &mut strings)
        };
        let cases = results.iter().map(case).collect();
        run = script_data(&Run { shortened: step > 0, cases, strings: strings.all });
        if run.len() <= room {
            break;
        }
    }
    format!(r#"{{"skills":{skills},"run":{run}}}"#)
}

#[derive(Serialize)]
struct Run {
    shortened: bool,
    strings: Vec<String>,
    cases: Vec<Case>,
}

/// A place in [`Run::strings`], for text that many cases share.
type Shared = usize;

#[derive(Default)]
struct Strings {
    all: Vec<String>,
    places: HashMap<String, Shared>,
}

impl Strings {
    fn share(&mut self, text: &str) -> Shared {
        *self.places.entry(text.into()).or_insert_with(|| {
            self.all.push(as_shown(text));
            self.all.len() - 1
        })
    }
}

fn shown(text: &str, bytes: usize) -> String {
    printable(&clip(text, bytes)).into_owned()
}

#[derive(Serialize)]
struct Case {
    id: Shared,
    skill: Shared,
    runtime: Shared,
    r#type: Shared,
    status: Shared,
    tone: Shared,
    prompt: String,
    /// Whether it should fire.
    wanted: bool,
    /// Its row and column in the matrix, unless it has no result.
    cell: Option<[Shared; 2]>,
    /// The attempts that gave no result.
    errors: usize,
    /// Such as `3/3` or `rank 2`.
    share: String,
    outcome: Shared,
    file: Shared,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    taker: Option<Shared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    route: Option<Shared>,
    #[serde(flatten)]
    reasons: Reasons,
}

#[derive(Default, Serialize)]
struct Reasons {
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<Shared>,
    #[serde(skip_serializing_if = "Option::is_none")]
    basis: Option<Shared>,
    /// For, against, the rival's, missing but in the body, and missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<[Vec<Shared>; 5]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<Shared>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<String>,
}

impl Case {
    fn new(result: &CaseResult, detail: Detail, strings: &mut Strings) -> Self {
        let cell = Cell::of(result);
        Self {
            id: strings.share(&figures::case_label(result)),
            skill: strings.share(&result.skill),
            runtime: strings.share(&result.label()),
            r#type: strings.share(result.trigger_type.name()),
            status: strings.share(status(result)),
            tone: strings.share(tone(result)),
            prompt: shown(&result.prompt, detail.prompt_bytes),
            wanted: result.expected_trigger,
            cell: cell.map(|cell| [cell.from, cell.to].map(|it| strings.share(it))),
            errors: result.measured().map_or(0, |measured| measured.errors),
            share: figures::firing(result),
            outcome: strings.share(&figures::outcome(result)),
            file: strings.share(&result.file),
            line: result.line,
            taker: cell
                .filter(|cell| cell.is_pair() && cell.to != result.skill)
                .map(|cell| cell.to)
                .or(result.rival())
                .map(|taker| strings.share(taker)),
            route: result.route_to.as_deref().map(|rival| strings.share(rival)),
            reasons: match detail.reasons {
                true => Reasons::new(result, detail.steps, strings),
                false => Reasons::default(),
            },
        }
    }
}

impl Reasons {
    fn new(result: &CaseResult, most_steps: usize, strings: &mut Strings) -> Self {
        let explanation = result.explanation();
        let steps = result.measured().filter(|measured| measured.trials > 0).map(|measured| {
            let rest = (measured.steps.len() > most_steps).then_some("… (cut here)");
            let steps = measured.steps.iter().map(String::as_str).take(most_steps).chain(rest);
            steps.map(|step| strings.share(step)).collect()
        });
        Self {
            help: advice::for_failure(result).map(|help| strings.share(&help)),
            basis: explanation.and_then(advice::basis).map(|basis| strings.share(&basis)),
            words: explanation.map(|explanation| {
                let lists = words(explanation, result.expected_trigger);
                lists.map(|list| list.iter().map(|word| strings.share(word)).collect())
            }),
            steps,
            trace: figures::transcript(result).map(as_shown),
        }
    }
}

/// A word that the description lacks matters only where the skill should fire.
fn words(explanation: &Explanation, should_fire: bool) -> [Vec<String>; 5] {
    let missing = |in_body| match should_fire {
        true => advice::missing(explanation, in_body),
        false => Vec::new(),
    };
    [
        explanation.words_for.clone(),
        explanation.words_against.clone(),
        explanation.rival.as_ref().map(|rival| rival.words.clone()).unwrap_or_default(),
        missing(true),
        missing(false),
    ]
}
