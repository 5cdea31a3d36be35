//! The `[routes]` table.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

/// Settings for `skillcue routes`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RoutesSettings {
    /// The formula that scores a prompt against a route.
    pub scorer: Scorer,
    /// The least score at which a route takes a prompt: by default 6, or 3 for `hook`.
    #[serde(deserialize_with = "threshold")]
    #[schemars(range(min = 0))]
    pub threshold: Option<f64>,
}

/// A formula that scores a prompt against a route.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Scorer {
    /// The formula of Mtest-skill's simulation
    #[default]
    Mtest,
    /// The formula of the production router, prompt-check.mjs
    Hook,
}

impl Scorer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mtest => "mtest",
            Self::Hook => "hook",
        }
    }

    pub fn default_threshold(self) -> f64 {
        match self {
            Self::Mtest => 6.0,
            Self::Hook => 3.0,
        }
    }
}

impl RoutesSettings {
    /// `number`, if it can serve as a threshold.
    pub fn valid_threshold(number: Option<f64>) -> Result<f64, &'static str> {
        number
            .filter(|number| number.is_finite() && *number >= 0.0)
            .ok_or("a threshold is a number from 0 up, such as 6")
    }
}

fn threshold<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    let number = f64::deserialize(from)?;
    RoutesSettings::valid_threshold(Some(number)).map(Some).map_err(de::Error::custom)
}
