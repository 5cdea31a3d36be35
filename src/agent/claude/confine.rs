//! Claude Code's sandbox. It covers commands only, so rules confine the tools for files.

use serde_json::{Value, json};

use crate::agent::confinement::text;
use crate::agent::{Confinement, Folders};

/// The value of the setting `sandbox`.
pub fn sandbox(confinement: &Confinement, folders: &Folders) -> Value {
    let Confinement { hidden, readable, hosts, secret_names, .. } = confinement;
    let installed = Confinement::installed(folders);
    let visible = [&folders.project, &folders.tmp].into_iter().chain(&installed).chain(readable);
    let deny = |name| json!({"name": name, "mode": "deny"});
    json!({
        "enabled": true,
        // Else a missing program costs only a warning, and commands run unconfined.
        "failIfUnavailable": true,
        "allowUnsandboxedCommands": false,
        "filesystem": {
            "denyRead": Value::from_iter(hidden.iter().map(|path| text(path))),
            "allowRead": Value::from_iter(visible.map(|path| text(path))),
        },
        "network": {"allowedDomains": hosts},
        "credentials": {"envVars": Value::from_iter(secret_names.iter().map(deny))},
    })
}

/// What is approved besides the shell. A bare `Write` or `Read` would reach outside the project,
/// sandbox or not. Reading inside it needs no rule, and `Edit` covers `Write`.
pub fn rules(folders: &Folders) -> Vec<String> {
    let installed = Confinement::installed(folders);
    let readable =
        installed.iter().chain([&folders.tmp]).map(|path| format!("Read(/{}/**)", text(path)));
    readable.chain([format!("Edit(/{}/**)", text(&folders.project))]).collect()
}
