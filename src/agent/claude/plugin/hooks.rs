//! A hook that guards tool calls must load, or Claude Code refuses the plugin. It forgives the others.

use std::path::{Path, PathBuf};

use super::manifest::{Kind, Manifest};
use super::marketplace::stays_inside;
use crate::agent::survey::ManifestFault;
use crate::text::{Entry, Node, resolve_path};

pub const USUAL_FILE: &str = "hooks/hooks.json";
pub const GUARDS: [&str; 2] = ["PreToolUse", "PermissionRequest"];
const SHAPE: &str =
    r#"write `[{"matcher": "…", "hooks": [{"type": "command", "command": "…"}]}]` under the event"#;

/// The files of hooks that the plugin has, given the paths under `hooks` in its plugin.json.
pub fn files<'a>(dir: &Path, named: impl Iterator<Item = &'a str>) -> Vec<PathBuf> {
    let mut files = vec![dir.join(USUAL_FILE)];
    for file in named.filter(|path| stays_inside(path)).map(|path| resolve_path(dir, path)) {
        if !files.iter().any(|known| resolve_path(Path::new(""), known) == file) {
            files.push(file);
        }
    }
    files.retain(|file| file.is_file());
    files
}

/// A file that is not JSON costs only its hooks.
pub fn of_file(file: &Path) -> Option<ManifestFault> {
    let manifest = Manifest::read(file).ok()?;
    if let Some(event) = manifest.root.each().find_map(first_used_guard) {
        let message = format!("`{}` is outside the `hooks` object", event.key);
        return Some(manifest.fault(&event.value, message, r#"write `{"hooks": {…}}` around it"#));
    }
    let events = manifest.root.get("hooks")?;
    match events.items() {
        Some(_) => manifest.mistyped(&manifest.root, "hooks", Kind::Object),
        None => of_events(&manifest, events),
    }
}

/// `events` gives each event's matchers under its name.
pub fn of_events(manifest: &Manifest, events: &Node) -> Option<ManifestFault> {
    let inner = events.get("hooks");
    if let Some(event) = inner.and_then(first_used_guard) {
        let message = format!("`{}` is nested under `hooks` twice", event.key);
        return Some(manifest.fault(&event.value, message, "remove the inner `hooks`"));
    }
    if inner.and_then(Node::items).is_some() && events.get("matcher").is_some() {
        return Some(manifest.fault(events, "a matcher is not under any event".into(), SHAPE));
    }
    guards(events).find_map(|Entry { key, value, .. }| {
        let misshapen = |fault| ManifestFault { help: SHAPE.into(), ..fault };
        if let Some(fault) = manifest.mistyped(events, key, Kind::List) {
            return Some(misshapen(fault));
        }
        let fault = value.each().find_map(|matcher| {
            let fault = manifest.lacks(matcher, "hooks", Kind::List).map(misshapen);
            let fault = fault.or_else(|| manifest.mistyped(matcher, "matcher", Kind::Text));
            fault.or_else(|| matcher.get("hooks")?.each().find_map(|hook| of_hook(manifest, hook)))
        })?;
        Some(ManifestFault { message: format!("in `{key}`, {}", fault.message), ..fault })
    })
}

fn guards(events: &Node) -> impl Iterator<Item = &Entry> {
    let all = events.entries().unwrap_or_default().iter();
    all.filter(|event| GUARDS.contains(&&*event.key) && !event.value.is_null())
}

fn first_used_guard(events: &Node) -> Option<&Entry> {
    guards(events).find(|event| event.value.each().next().is_some())
}

fn of_hook(manifest: &Manifest, hook: &Node) -> Option<ManifestFault> {
    if let Some(fault) = manifest.lacks(hook, "type", Kind::Text) {
        return Some(fault);
    }
    let kind = hook.get("type")?;
    let needed = match kind.text()? {
        "command" => "command",
        "prompt" | "agent" => "prompt",
        "http" => "url",
        // These are common guesses. Any other may be one that Claude Code has gained.
        guess @ ("bash" | "python" | "script" | "shell") => {
            let message = format!("`{guess}` is not a type of hook");
            return Some(manifest.fault(kind, message, "write `command`"));
        }
        _ => return None,
    };
    let fault = manifest.lacks(hook, needed, Kind::Text);
    fault.or_else(|| manifest.mistyped(hook, "timeout", Kind::Number))
}
