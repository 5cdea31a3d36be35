//! One skill's rates on one runtime.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, ModelTag, TypeCounts};
use crate::stats::Rate;
use crate::suite::PromptType;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SkillRates {
    /// The skill's name.
    pub name: String,
    /// The runtime's name, such as `claude`.
    pub runtime: String,
    #[serde(flatten)]
    pub model: ModelTag,
    /// True if the figures come from comparing words offline.
    pub predicted: bool,
    /// How many other skills were installed. With none, real recall may be lower.
    pub competitors: usize,
    /// How often it fires when it should. Explicit prompts are left out, since they skip routing.
    pub recall: Option<Rate>,
    /// How often it fires when it should not.
    pub false_positive_rate: Option<Rate>,
    /// How often a firing is wanted. Null if no case should not fire, or when nothing fired.
    pub precision: Option<Rate>,
    /// How often it fires when a prompt calls it by name.
    pub explicit_rate: Option<Rate>,
    /// Its cases, by verdict.
    pub cases: TypeCounts,
}

impl SkillRates {
    pub fn label(&self) -> String {
        self.model.label(&self.runtime)
    }

    /// By skill, then by runtime and model.
    pub fn of_each(results: &[CaseResult], competitors: usize) -> Vec<Self> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for result in results {
            groups.entry((&result.skill, result.label())).or_default().push(result);
        }
        groups.into_values().map(|results| Self::of(&results, competitors)).collect()
    }

    fn of(results: &[&CaseResult], competitors: usize) -> Self {
        let CaseResult { skill, runtime, model, .. } = results[0];
        let rates = |wanted: fn(&CaseResult) -> bool| {
            rates_by_prompt(results.iter().copied().filter(|result| wanted(result)))
        };
        let routed =
            rates(|result| result.expected_trigger && result.trigger_type != PromptType::Explicit);
        let explicit =
            rates(|result| result.expected_trigger && result.trigger_type == PromptType::Explicit);
        let negatives = rates(|result| !result.expected_trigger);
        let (wanted, unwanted): (f64, f64) = (routed.iter().sum(), negatives.iter().sum());
        Self {
            name: skill.into(),
            runtime: runtime.into(),
            model: model.clone(),
            predicted: results.iter().any(|result| result.predicted),
            competitors,
            recall: Rate::over_prompts(&routed),
            false_positive_rate: Rate::over_prompts(&negatives),
            precision: Rate::of(wanted, wanted + unwanted).filter(|_| !negatives.is_empty()),
            explicit_rate: Rate::over_prompts(&explicit),
            cases: TypeCounts::of(results.iter().copied()),
        }
    }
}

/// One rate for each prompt: a prompt that a suite gives twice is still one sample.
fn rates_by_prompt<'a>(results: impl Iterator<Item = &'a CaseResult>) -> Vec<f64> {
    let mut by_prompt: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (result, rate) in results.filter_map(|result| Some((result, result.firing_rate()?))) {
        by_prompt.entry(&result.prompt).or_default().push(rate);
    }
    by_prompt.values().map(|rates| rates.iter().sum::<f64>() / rates.len() as f64).collect()
}
