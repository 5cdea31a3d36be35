//! The values that must never be written down.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::agent::{Login, LoginKind};
use crate::process::{Environment, MIN_SECRET_BYTES, is_secret_name, spellings};
use crate::text::Order;
use crate::transcript::SkillIndex;

pub fn all(environment: &Environment, login: &Login, base_url: Option<&str>) -> Vec<String> {
    let in_file =
        if let LoginKind::File(file) = &login.kind { secrets_in(file) } else { Vec::new() };
    let of_provider = login.secrets().into_iter().filter(|text| text.len() >= MIN_SECRET_BYTES);
    let others = in_file
        .into_iter()
        .chain(of_provider.map(str::to_owned))
        .chain(base_url.and_then(password_in));
    let mut secrets = environment.secrets();
    secrets.extend(others.flat_map(|secret| spellings(&secret)));
    // Hiding a part of a longer secret first would leave the rest of it to be seen.
    secrets.order_by_key(|secret| Reverse(secret.len()));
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
