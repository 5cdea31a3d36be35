//! One thread id for a case's repeated trials.
//!
//! Codex sends its thread's id as the key of the provider's prompt cache, and has no setting for
//! it. Resuming a session that holds only its first line keeps the id, and changes nothing that the
//! model reads.

use std::path::Path;

use serde_json::json;

use crate::agent::{Invocation, Launch, LoginKind, Setup};
use crate::text::sha256_hex;

/// Makes the command resume an empty thread, if it is one of a series. A subscription's threads
/// are left alone, as its service may keep more under their ids than a cache.
pub fn share(launch: &Launch, home: &Path, Invocation { command, files, .. }: &mut Invocation) {
    let has_key = match launch.login.kind {
        LoginKind::Variable(name) => name.ends_with("_API_KEY"),
        ref other => *other == LoginKind::Missing,
    };
    let Some(hex) = launch.series.filter(|_| has_key).map(sha256_hex) else { return };
    let id = format!(
        "{}-{}-4{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[12..15],
        &hex[15..18],
        &hex[18..30]
    );
    let time = "2026-01-01T00:00:00.000Z";
    let meta = json!({
        "id": id,
        "timestamp": time,
        "cwd": launch.folders.project.to_string_lossy(),
        "originator": "codex_exec",
        "cli_version": "0.0.0",
        "source": "exec",
        // As in a new session. Otherwise the file would not say which commands had events.
        "history_mode": "paginated",
    });
    let line = json!({"timestamp": time, "ordinal": 0, "type": "session_meta", "payload": meta});
    let file = format!("sessions/2026/01/01/rollout-2026-01-01T00-00-00-{id}.jsonl");
    files.push((home.join(file), Setup::Text(format!("{line}\n"))));
    command.args(["resume", &id]);
}
