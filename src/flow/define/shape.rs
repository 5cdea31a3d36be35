//! The shape that params, answers, stores and outputs must have.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::text::{MismatchKind, Validator};

const MAX_ERRORS_SHOWN: usize = 8;

/// A compiled JSON Schema, and perhaps the Rust type that it came from.
pub(in crate::flow) struct Shape {
    pub schema: Arc<Value>,
    /// A schema that does not compile is reported when the skill is built.
    validator: Result<Validator, String>,
    /// A type may refuse more than its schema says, as `u32` and `IpAddr` do.
    parse: fn(&Value) -> serde_json::Result<()>,
}

impl Shape {
    pub fn new(schema: Value) -> Self {
        let validator = Validator::new(&schema);
        Self { schema: Arc::new(schema), validator, parse: |_| Ok(()) }
    }

    pub fn of<T: DeserializeOwned + JsonSchema>() -> Self {
        let schema = schemars::schema_for!(T).to_value();
        Self { parse: |value| T::deserialize(value).map(drop), ..Self::new(schema) }
    }

    /// Why this is no JSON Schema.
    pub fn flaw(&self) -> Option<&str> {
        self.validator.as_ref().err().map(String::as_str)
    }

    pub fn check(&self, value: &Value) -> Result<(), String> {
        let fits = self.check_schema(value, None);
        // Of a bad enum, the schema says only that no variant fits. The type says why.
        if fits.is_err() {
            self.check_schema(value, Some(MismatchKind::NoAlternative))?;
        }
        (self.parse)(value).map_err(|error| error.to_string())?;
        fits
    }

    /// Like [`Shape::check`], for a value that later steps may still add keys to.
    pub fn check_partial(&self, value: &Value) -> Result<(), String> {
        self.check_schema(value, Some(MismatchKind::MissingKey))
    }

    fn check_schema(&self, value: &Value, ignored: Option<MismatchKind>) -> Result<(), String> {
        let mismatches = self.validator.as_ref().map_err(String::clone)?.mismatches(value);
        let errors = mismatches.into_iter().filter(|mismatch| Some(mismatch.kind) != ignored);
        let errors: Vec<_> = errors.take(MAX_ERRORS_SHOWN).map(|error| error.message).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors.join("; ")) }
    }

    /// Gives each absent key of `value` the default that the schema has for it.
    pub fn fill_defaults(&self, value: &mut Value) {
        let (Some(properties), Some(value)) =
            (self.schema["properties"].as_object(), value.as_object_mut())
        else {
            return;
        };
        for (key, property) in properties {
            if let Some(default) = property.get("default") {
                value.entry(key).or_insert_with(|| default.clone());
            }
        }
    }
}
