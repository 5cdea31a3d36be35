//! The format version of a saved report.

use std::path::Path;

use super::InputError;

/// Refuses a report whose major version is not that of `ours`.
pub fn require_version(
    file: &Path,
    saved: &serde_json::Value,
    ours: &str,
) -> Result<(), InputError> {
    let version = saved["schema_version"].as_str().unwrap_or_default();
    if version.split('.').next() == ours.split('.').next() {
        return Ok(());
    }
    let message = format!("has format version `{version}`, and this skillcue reads {ours}");
    Err(InputError::new(file, message, "upgrade skillcue"))
}
