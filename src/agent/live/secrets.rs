//! The values that must never be written down.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{Environment, Login, LoginKind};
use crate::process::is_secret_name;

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
    secrets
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
