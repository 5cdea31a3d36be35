//! The `[trigger]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

/// Settings for `skillcue trigger`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TriggerSettings {
    /// Fail when a tested skill's recall is below this, from 0 to 1.
    #[serde(alias = "min-recall", deserialize_with = "share")]
    #[schemars(range(min = 0, max = 1))]
    pub min_recall: Option<f64>,
    /// Fail when a tested skill's false-positive rate is above this, from 0 to 1.
    #[serde(alias = "max-false-positive", deserialize_with = "share")]
    #[schemars(range(min = 0, max = 1))]
    pub max_false_positive: Option<f64>,
    /// Fail when a tested skill's precision is below this, from 0 to 1.
    #[serde(alias = "min-precision", deserialize_with = "share")]
    #[schemars(range(min = 0, max = 1))]
    pub min_precision: Option<f64>,
    /// Judge gates by the worse end of each interval.
    pub confident: bool,
    /// Refuse a live run if a skill has fewer prompts than this that should fire, or that should not.
    #[serde(alias = "min-prompts")]
    pub min_prompts: Option<usize>,
    /// Refuse a live run with two prompts closer than this, from 0 to 1.
    #[serde(alias = "min-distance", deserialize_with = "share")]
    #[schemars(range(min = 0, max = 1))]
    pub min_distance: Option<f64>,
    /// Refuse a live run on a weaker model than this: haiku, sonnet or opus.
    #[serde(alias = "min-model")]
    pub min_model: Option<String>,
}

impl TriggerSettings {
    /// Drops the gates and guards on rates, which a few chosen cases cannot give.
    pub fn keep_for_single_cases(&mut self) {
        *self = Self { min_model: self.min_model.take(), ..Self::default() };
    }
}

fn share<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    let number = f64::deserialize(from)?;
    if (0.0..=1.0).contains(&number) {
        return Ok(Some(number));
    }
    Err(de::Error::custom(format!(
        "{number} is out of range: expected a number from 0 to 1, such as 0.8"
    )))
}
