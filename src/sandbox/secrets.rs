//! The values that must never be written down.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::agent::{Login, LoginKind};
use crate::process::{Environment, is_secret_name};
use crate::transcript::SkillIndex;

/// Shorter values are flags and numbers, and hiding them would garble a trace.
const MIN_SECRET_BYTES: usize = 8;

pub fn all(environment: &Environment, login: &Login, base_url: Option<&str>) -> Vec<String> {
    let is_secret = |(name, value): &(&str, &str)| {
        is_secret_name(name) && value.len() >= MIN_SECRET_BYTES && !Path::new(value).exists()
    };
    let variables = environment.texts().filter(is_secret);
    let mut secrets: Vec<_> = variables.map(|(_, value)| value.to_owned()).collect();
    if let LoginKind::File(file) = &login.kind {
        secrets.extend(secrets_in(file));
    }
    secrets.extend(base_url.and_then(password_in));
    let in_json: Vec<_> = secrets.iter().filter_map(|secret| escaped(secret)).collect();
    secrets.extend(in_json);
    // Hiding a part of a longer secret first would leave the rest of it to be seen.
    secrets.sort_by_key(|secret| Reverse(secret.len()));
    secrets
}

/// Those of `secrets` that can be hidden without harm to the reading of a trace.
///
/// With `POSTGRES_PASSWORD=postgres`, hiding that word would hide every load of `postgres-tuning`.
/// What a skill's frontmatter or path spells out is no secret.
pub fn not_spelled_out(secrets: &[String], root: &Path, index: &SkillIndex) -> Vec<String> {
    let root = root.to_string_lossy();
    let is_public = |word: &str| {
        root.contains(word)
            || index.skills.iter().any(|skill| {
                skill.head.contains(word) || skill.file.to_string_lossy().contains(word)
            })
    };
    secrets.iter().filter(|secret| !is_public(secret)).cloned().collect()
}

/// How an event spells a value that has a line end, a quote or a backslash.
fn escaped(secret: &str) -> Option<String> {
    let quoted = Value::from(secret).to_string();
    Some(quoted[1..quoted.len() - 1].to_owned()).filter(|escaped| escaped != secret)
}

/// The keys and tokens in an agent's login file, which a model could print with `cat`.
fn secrets_in(file: &Path) -> Vec<String> {
    let parsed = fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let (mut pending, mut secrets): (Vec<Value>, _) = (parsed.into_iter().collect(), Vec::new());
    // opencode and pi keep their tokens under these two names.
    let is_secret = |name: &str| is_secret_name(name) || matches!(name, "access" | "refresh");
    while let Some(value) = pending.pop() {
        let Value::Object(fields) = value else { continue };
        for (name, value) in fields {
            match value {
                Value::String(text) if text.len() >= MIN_SECRET_BYTES && is_secret(&name) => {
                    secrets.push(text)
                }
                value => pending.push(value),
            }
        }
    }
    secrets
}

/// The `user:password` of a URL.
fn password_in(url: &str) -> Option<String> {
    let host = url.split_once("://")?.1.split('/').next()?;
    Some(host.rsplit_once('@')?.0.to_owned()).filter(|login| login.len() >= MIN_SECRET_BYTES)
}
