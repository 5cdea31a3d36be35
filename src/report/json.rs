//! Any report as JSON.

use serde::Serialize;

pub fn render(report: &impl Serialize) -> String {
    // Reports hold only strings, numbers and maps with string keys, which always serialise.
    serde_json::to_string_pretty(report).unwrap_or_default() + "\n"
}
