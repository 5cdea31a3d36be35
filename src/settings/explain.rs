//! The parser's complaints, in the words of someone who writes settings.

use super::Settings;
use crate::text::did_you_mean;

/// Keys that people may expect here, and that only a flag can set.
const FLAG_ONLY: [&str; 18] = [
    "agent-bin",
    "allowed-tools",
    "base-url",
    "concurrency",
    "effort",
    "hooks",
    "max-runs",
    "max-tokens",
    "max-trials",
    "max-turns",
    "model",
    "no-stub",
    "run",
    "runtime",
    "trials",
    "writer",
    "writer-url",
    "yes",
];

/// Rust's names for types, and ours.
const TYPE_NAMES: [(&str, &str); 6] = [
    ("f64", "a number"),
    ("usize", "a whole number"),
    ("a nonzero u32", "a whole number from 1"),
    ("u32", "a whole number"),
    ("a sequence", "a list"),
    ("a boolean", "`true` or `false`"),
];

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a cause and a next step.
pub fn explain(message: &str) -> (String, String) {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => {
            let help = where_it_belongs(key).unwrap_or_else(|| did_you_mean(key, quoted));
            (format!("unknown key `{key}`"), help)
        }
        Some(value) if message.starts_with("unknown variant") => {
            (format!("unknown value `{value}`"), did_you_mean(value, quoted))
        }
        _ => {
            let help = "fix it; `skillcue schema settings` lists every key";
            (with_plain_types(message.trim()), help.into())
        }
    }
}

fn where_it_belongs(key: &str) -> Option<String> {
    let flag = key.replace('_', "-");
    if FLAG_ONLY.contains(&flag.as_str()) {
        let why = "a repository's settings may not spend money, pick programs or approve tools";
        return Some(format!("pass --{flag}: {why}"));
    }
    let schema = schemars::schema_for!(Settings).to_value();
    let key = key.replace('-', "_");
    let has_key = |table: &serde_json::Value| table["properties"].get(&key).is_some();
    if has_key(&schema) {
        return Some("move it above the first table".into());
    }
    let mut tables = schema["properties"].as_object()?.iter();
    tables.find_map(|(name, table)| {
        let table = schema.pointer(table["$ref"].as_str()?.strip_prefix('#')?)?;
        has_key(table).then(|| format!("move it under [{name}]"))
    })
}

fn with_plain_types(message: &str) -> String {
    let plain = message.rsplit_once(", expected ").and_then(|(found, wanted)| {
        let (_, ours) = TYPE_NAMES.iter().find(|(theirs, _)| *theirs == wanted)?;
        Some(format!("{found}, expected {ours}"))
    });
    plain.unwrap_or_else(|| message.into())
}
