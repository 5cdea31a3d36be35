//! The format version of the JSON reports.

use std::path::Path;

use super::InputError;

/// Every report's `schema_version`. Fields may be added within a major version.
pub const SCHEMA_VERSION: &str = "1.0";

/// Refuses a report whose major version is not ours.
pub fn require_version(file: &Path, saved: &serde_json::Value) -> Result<(), InputError> {
    let version = saved["schema_version"].as_str().unwrap_or_default();
    if version.split('.').next() == SCHEMA_VERSION.split('.').next() {
        return Ok(());
    }
    let message =
        format!("has format version `{version}`, and this skillcue reads {SCHEMA_VERSION}");
    Err(InputError::new(file, message, "upgrade skillcue"))
}
