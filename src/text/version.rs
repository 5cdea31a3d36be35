//! Versions: that of the JSON reports' format, and the order of others'.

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

/// Orders versions such as `1.9.0` and `1.10.0` by their numbers.
pub fn version_key(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).map_while(|part| part.parse().ok()).collect()
}
