//! Fields of events, where one that is absent or of another type counts as empty.

use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Content is a string or a list of blocks.
pub fn joined_text(content: &Value) -> String {
    std::iter::once(text(content))
        .chain(list(content).iter().map(|block| text(&block["text"])))
        .collect()
}
