//! The `[routes]` table.

use schemars::JsonSchema;
use serde::Deserialize;

/// Settings for `skillcue routes`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RoutesSettings {}
