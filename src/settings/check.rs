//! The `[check]` table.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, Deserializer, IntoDeserializer, MapAccess, Visitor};

use crate::agent_table::AGENT_NAMES;
use serde::{Deserialize, Serialize};

/// Settings for `skillcue check`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {
    #[schemars(description = describe_agents())]
    pub agents: Vec<String>,
    /// Which rules run, and how they are graded.
    pub profile: Profile,
    /// Fail on warnings too.
    pub strict: bool,
    /// Run no code from any skill.
    #[serde(alias = "skip-tests")]
    pub skip_tests: bool,
    /// Seconds for the Python tests of one skill.
    #[serde(alias = "test-timeout")]
    pub test_timeout: Option<NonZeroU32>,
    /// A grade for each rule, or for a family of rules such as `body.section`.
    pub rules: Grades,
    /// Grades for some paths. A later entry wins.
    pub overrides: Vec<Override>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Profile {
    /// Warn only of what will go wrong, and fail only on what is certain
    #[default]
    Default,
    /// Grade as Pi's skill evaluator does, with style as warnings
    Pi,
}

fn describe_agents() -> String {
    let (last, others) = AGENT_NAMES.split_last().unwrap_or((&"", &[]));
    format!("Judge frontmatter by what these agents make of it: {} or {last}.", others.join(", "))
}

/// Grades for the skills and files that some globs match.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Override {
    /// Globs, relative to this file. One that matches a folder covers all that is in it.
    pub paths: Vec<String>,
    /// A grade for each rule, or for a family of rules.
    pub rules: Grades,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    #[serde(alias = "allow")]
    Off,
    Note,
    #[serde(alias = "warning")]
    Warn,
    #[serde(alias = "failure", alias = "error")]
    Fail,
}

/// Grades by rule id. TOML reads an id without quotes as nested tables, so those are flattened.
#[derive(Clone, Debug, Default)]
pub struct Grades(pub BTreeMap<String, Grade>);

impl<'de> Deserialize<'de> for Grades {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(GradesVisitor)
    }
}

struct GradesVisitor;

impl<'de> Visitor<'de> for GradesVisitor {
    type Value = Grades;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#""off", "note", "warn" or "fail""#)
    }

    fn visit_str<E: de::Error>(self, grade: &str) -> Result<Grades, E> {
        Ok(Grades([(String::new(), Grade::deserialize(grade.into_deserializer())?)].into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Grades, A::Error> {
        let mut grades = BTreeMap::new();
        while let Some((key, Grades(inner))) = table.next_entry::<String, Grades>()? {
            for (rest, grade) in inner {
                grades.insert(
                    if rest.is_empty() { key.clone() } else { format!("{key}.{rest}") },
                    grade,
                );
            }
        }
        Ok(Grades(grades))
    }
}

impl JsonSchema for Grades {
    fn schema_name() -> Cow<'static, str> {
        "Grades".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let values = [generator.subschema_for::<Grade>(), generator.subschema_for::<Self>()];
        schemars::json_schema!({"type": "object", "additionalProperties": {"anyOf": values}})
    }
}
