//! What an offline run shows: the pairs of skills that compete, and the figures of its gates.

use super::text::{Text, clip};
use super::{Section, badge, table};
use crate::report::competition::{self, Pair};
use crate::report::figures;
use crate::trigger::{GateResult, TriggerReport};

const MAX_ROWS: usize = 100;
const MAX_PROMPTS: usize = 5;
const PROMPT_BYTES: usize = 200;

pub fn section(report: &TriggerReport) -> Option<Section> {
    let pairs = competition::pairs(report);
    let rows: Vec<_> = pairs.iter().take(MAX_ROWS).map(pair).collect();
    let body = table(
        "competition",
        &["Meant for", "Fits better", "Cases", "Prompts and words"],
        &rows,
        pairs.len(),
    );
    let lead = "The prompts whose words another skill clearly fits better. A real model often chooses otherwise.";
    (!pairs.is_empty()).then(|| Section::new("competition", "Competition", lead, &body))
}

fn pair(pair: &Pair) -> String {
    let prompts = pair.cases.iter().take(MAX_PROMPTS).map(|result| {
        let words = Text(competition::words(result).join("; "));
        format!(
            "<p>“{}”<br><span class=\"quiet\">{words}</span></p>",
            Text(clip(&result.prompt, PROMPT_BYTES))
        )
    });
    format!(
        "<tr><td class=\"name\">{}</td><td class=\"name\">{}</td><td class=\"number\">{}</td><td class=\"wide\">{}</td></tr>\n",
        Text(pair.meant),
        Text(&pair.fits),
        pair.cases.len(),
        prompts.collect::<String>(),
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
            "<tr><td>{result}</td><td class=\"name\">{}</td><td class=\"wide\">{}</td></tr>\n",
            Text(&gate.skill),
            Text(&gate.message)
        )
    };
    let gates = figures::offline_gates(report);
    let rows: Vec<_> = gates.iter().take(MAX_ROWS).map(row).collect();
    let body = table("changes", &["Gate", "Skill", "Figure"], &rows, gates.len());
    let lead = "These figures count matches of words, not what an agent did.";
    (!gates.is_empty()).then(|| Section::new("gates", "Gates", lead, &body))
}
