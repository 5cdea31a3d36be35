//! Which model a result is from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::RuntimeInfo;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ModelTag {
    /// The model, as in `runtimes`. Null offline.
    #[serde(rename = "model")]
    pub name: Option<String>,
    /// The run compared several models on this runtime.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub models_compared: bool,
}

impl ModelTag {
    /// For the results of `runtime`, which is one of `all`.
    pub fn of(runtime: &RuntimeInfo, all: &[RuntimeInfo]) -> Self {
        Self::among(&runtime.name, runtime.model.clone(), all)
    }

    pub(in crate::trigger) fn among(
        runtime: &str,
        name: Option<String>,
        all: &[RuntimeInfo],
    ) -> Self {
        Self { name, models_compared: all.iter().filter(|one| one.name == runtime).count() > 1 }
    }

    /// Sets these results apart from the rest of the run's: `claude`, or `claude/MODEL`.
    pub fn label(&self, runtime: &str) -> String {
        match self.name.as_ref().filter(|_| self.models_compared) {
            Some(model) => format!("{runtime}/{model}"),
            None => runtime.into(),
        }
    }
}
