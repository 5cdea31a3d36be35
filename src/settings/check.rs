//! The `[check]` table.

use schemars::JsonSchema;
use serde::Deserialize;

/// Settings for `skillcue check`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {}
