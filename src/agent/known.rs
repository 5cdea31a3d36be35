//! Cutting a file of settings down to the keys that are known to be harmless.

use serde_json::{Map, Value};

use super::Vetted;
use crate::text::Decoded;

/// A file that we cannot read is left empty, as the agent might make more of it.
pub fn rewritten(bytes: &[u8], rewrite: &dyn Fn(&Value) -> Value) -> Vetted {
    let given =
        Decoded::from_bytes(bytes.into()).and_then(|file| serde_json::from_str(&file.text).ok());
    match given.filter(Value::is_object).map(|given| (rewrite(&given), given)) {
        Some((kept, given)) if kept == given => Vetted::Kept,
        Some((kept, _)) => Vetted::Changed(kept.to_string().into()),
        None if bytes.is_empty() => Vetted::Kept,
        None => Vetted::Changed(Vec::new()),
    }
}

/// The fields of `value` that `keys` names, with spaces between them.
pub fn only(value: &Value, keys: &str) -> Map<String, Value> {
    let fields = value.as_object().into_iter().flatten();
    let known = fields.filter(|(key, _)| keys.split(' ').any(|known| known == *key));
    known.map(|(key, value)| (key.clone(), value.clone())).collect()
}
