//! Which skill takes the prompts that are meant for which. The matrix, the pairs, "lost to" and the
//! first screen all count by [`Cell`], so that they agree.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::text::{Text, address};
use super::{Section, about, badge, skill_link, table};
use crate::report::competition::Fit;
use crate::report::figures;
use crate::text::{Order, count, shorten};
use crate::trigger::{CaseResult, GateResult, OFFLINE, TriggerReport, TypeCounts, Verdict};

// `web/confusion.js` has these three too.
/// The row of the prompts that should fire nothing, and that name no skill to go to.
pub const NOT_MEANT: &str = "(should not fire)";
pub const NO_SKILL: &str = "(none)";
/// For such a prompt, any skill but the one that had to leave it alone.
const ANOTHER: &str = "(another skill)";

const PROMPT_LENGTH: usize = 200;

/// A case's place in the matrix: the skill that its prompt is meant for, and the one that took it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

impl<'a> Cell<'a> {
    /// `None` for a case with no result.
    pub fn of(result: &'a CaseResult) -> Option<Self> {
        let skill = result.skill.as_str();
        let meant = if result.expected_trigger { Some(skill) } else { result.route_to.as_deref() };
        let taker = match Fit::of(result) {
            _ if result.verdict == Verdict::Error => return None,
            None => measured_taker(result),
            Some(Fit::Outmatched) => result.winner.as_deref(),
            Some(Fit::Overlaps) if meant.is_none() => Some(skill),
            // A narrow lead in words makes no pair.
            Some(_) if meant.is_none() => result.rival(),
            Some(_) => meant.filter(|_| result.winner.as_deref() == meant),
        };
        let to = match taker {
            Some(taker) if meant.is_none() && taker != skill => ANOTHER,
            taker => taker.unwrap_or(NO_SKILL),
        };
        Some(Self { from: meant.unwrap_or(NOT_MEANT), to })
    }

    pub fn is_pair(self) -> bool {
        self.from != self.to && self.from != NOT_MEANT && self.to != NO_SKILL
    }
}

/// Where trials disagree, this follows those that went wrong. A skill that loaded ahead of the
/// right one took the prompt, though the case passes.
fn measured_taker(result: &CaseResult) -> Option<&str> {
    let (measured, skill) = (result.measured()?, result.skill.as_str());
    let first = measured.loaded.first().map(String::as_str).filter(|first| *first != skill);
    let other = first.filter(|_| !result.passed).or(result.rival());
    let is_split = result.verdict == Verdict::Inconclusive;
    if result.expected_trigger {
        let has_fired =
            if is_split { measured.fired == measured.trials } else { result.skill_triggered };
        other.or(has_fired.then_some(skill))
    } else if result.skill_triggered || (is_split && measured.fired > 0) {
        Some(skill)
    } else if result.passed {
        result.route_to.as_deref().or(other)
    } else {
        other.filter(|other| Some(*other) != result.route_to.as_deref())
    }
}

/// The prompts that one skill loses to another, on one runtime.
pub struct Pair<'a> {
    pub cell: Cell<'a>,
    pub runtime: String,
    cases: Vec<&'a CaseResult>,
}

impl Pair<'_> {
    pub fn size(&self) -> usize {
        self.cases.len()
    }

    pub fn address(&self) -> String {
        let Cell { from, to } = self.cell;
        address("cases", &[("from", from), ("to", to), ("runtime", &self.runtime)])
    }
}

/// Those that were measured come first, and then those with the most prompts.
pub fn pairs(report: &TriggerReport) -> Vec<Pair<'_>> {
    let mut by_pair: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for result in &report.results {
        if let Some(cell) = Cell::of(result).filter(|cell| cell.is_pair()) {
            by_pair.entry((cell, result.label())).or_default().push(result);
        }
    }
    let pairs = by_pair.into_iter().map(|((cell, runtime), cases)| Pair { cell, runtime, cases });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.order_by_key(|pair| (pair.runtime == OFFLINE, Reverse(pair.size())));
    pairs
}

pub fn section(report: &TriggerReport, pairs: &[Pair]) -> Option<Section> {
    let rows: String = pairs.iter().map(|one| pair(one, report.runtimes.len() > 1)).collect();
    let (taker, lead) = match report.is_prediction() {
        true => (
            "Fits better",
            "The prompts whose words another skill clearly fits better. A real model often chooses otherwise.",
        ),
        false => ("Lost to", "The prompts on which the agent chose another skill first."),
    };
    let header = ["Meant for", taker, "Prompts", "Such as"];
    let body = table("competition", &header, Some("pair"), &rows);
    (!pairs.is_empty()).then(|| Section::new("competition", "Lost to", lead, &body))
}

fn pair(pair: &Pair, name_runtime: bool) -> String {
    let Cell { from, to } = pair.cell;
    let TypeCounts { failed, inconclusive, passed, .. } =
        TypeCounts::of(pair.cases.iter().copied());
    let shares = [
        (failed, Verdict::Fail.name()),
        (inconclusive, Verdict::Inconclusive.name()),
        (passed, "loaded it later"),
    ];
    let shares = shares.iter().filter(|(number, _)| *number > 0 && pair.runtime != OFFLINE);
    let mut remarks: Vec<_> = shares.map(|(number, what)| format!("{number} {what}")).collect();
    remarks.extend(name_runtime.then(|| figures::basis(&pair.runtime)));
    let worst = pair.cases.iter().min_by_key(|result| result.passed);
    format!(
        "<tr{}><td class=\"name\">{}</td><td class=\"name taker\">{}</td><td><a class=\"number\" href=\"{}\">{}</a> <small>{}</small></td><td class=\"wide\" dir=\"auto\">“{}”</td></tr>\n",
        about(&[from, to]),
        skill_link(from),
        skill_link(to),
        pair.address(),
        count(pair.size(), "prompt"),
        Text(remarks.join(", ")),
        Text(shorten(worst.map_or("", |result| &result.prompt), PROMPT_LENGTH)),
    )
}

pub fn gates(report: &TriggerReport) -> Option<Section> {
    let row = |gate: &&GateResult| {
        let result = if gate.passed {
            badge("pass predicted", "holds")
        } else {
            badge("fail predicted", "fails")
        };
        format!(
            "<tr{}><td>{result}</td><td class=\"name\">{}</td><td class=\"wide\">{}</td></tr>\n",
            about(&[&gate.skill]),
            skill_link(&gate.skill),
            Text(&gate.message)
        )
    };
    let gates = figures::offline_gates(report);
    let rows: String = gates.iter().map(row).collect();
    let body = table("changes", &["Gate", "Skill", "Figure"], Some("gate"), &rows);
    let lead = "These figures count matches of words, not what an agent did.";
    (!gates.is_empty()).then(|| Section::new("gates", "Gates", lead, &body))
}
