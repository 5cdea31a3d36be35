//! Keeps secrets that a skill has printed out of the report, and so out of every format.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::report::FlowReport;
use crate::transcript::redact;

impl FlowReport {
    pub(super) fn redact(&mut self, secrets: &[String]) {
        if !secrets.is_empty() {
            hide_in(&mut self.results, secrets);
            hide_in(&mut self.coverage, secrets);
        }
    }
}

/// By way of JSON, so that no field can be forgotten.
fn hide_in<T: Serialize + DeserializeOwned>(items: &mut [T], secrets: &[String]) {
    for item in items {
        let Ok(Value::Object(mut fields)) = serde_json::to_value(&*item) else { continue };
        let mut has_changed = false;
        for (name, value) in &mut fields {
            // They are from the case files, and tie a result to its skill and its line.
            if !["skill", "file", "name"].contains(&name.as_str()) {
                has_changed |= hide(value, secrets);
            }
        }
        if has_changed && let Ok(hidden) = serde_json::from_value(fields.into()) {
            *item = hidden;
        }
    }
}

/// Returns whether there was anything to hide.
fn hide(value: &mut Value, secrets: &[String]) -> bool {
    let hidden =
        |text: &str| Some(redact(text, secrets)).filter(|hidden| hidden != text).map(String::from);
    match value {
        Value::String(text) => hidden(text).map(|hidden| *text = hidden).is_some(),
        Value::Array(items) => items.iter_mut().fold(false, |any, item| hide(item, secrets) | any),
        Value::Object(fields) => {
            // Our own field names are words, and a secret that is a word must leave them as they are.
            let is_word =
                |key: &str| key.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
            let mut any = false;
            for (key, mut value) in std::mem::take(fields) {
                let other_key = hidden(&key).filter(|_| !is_word(&key));
                any |= hide(&mut value, secrets) | other_key.is_some();
                fields.insert(other_key.unwrap_or(key), value);
            }
            any
        }
        _ => false,
    }
}
