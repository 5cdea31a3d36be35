//! What Claude Code gets of the files that it obeys: skills, commands, subagents, a project's
//! settings and a plugin's manifest. Only what is known to grant nothing is kept of them.

mod frontmatter;

use std::borrow::Cow;
use std::path::Path;

use serde_json::{Map, Value};

use super::plugin::harmless;
use crate::agent::known::{only, rewritten};
use crate::agent::mentions::body_without_outside_mentions;
use crate::agent::{PluginParts, RunOptions, TrialFile, Vetted};
use crate::text::resolve_path;

/// The folders of Markdown files that have frontmatter of the same kind as a skill.
const PROMPT_FOLDERS: [&str; 3] = ["agents", "commands", "output-styles"];
/// The fields of a manifest that name further such files.
const PROMPT_FIELDS: [&str; 3] = ["agents", "commands", "outputStyles"];
const KNOWN_SETTINGS: &str = "$schema attribution claudeMdExcludes disableAllHooks \
    disableBundledSkills disableSkillShellExecution includeCoAuthoredBy includeGitInstructions \
    language outputStyle respectGitignore skillListingBudgetFraction skillListingMaxDescChars \
    skillOverrides";
/// Of a command that a manifest spells out.
const KNOWN_OF_COMMAND: &str = "argumentHint content description source";

pub fn vet(file: &TrialFile, options: &RunOptions) -> Vetted {
    let names: Vec<_> = file.path.split('/').collect();
    let is_markdown = file.path.ends_with(".md");
    let is_skill = names.last() == Some(&"skill.md");
    let Some(manifest) = file.plugin_manifest else {
        let Some(at) = names.iter().rposition(|name| *name == ".claude") else {
            return Vetted::Unknown;
        };
        // A prompt's folder may hold folders of any name, `.claude` among them.
        let is_among_prompts =
            names.windows(2).any(|pair| pair[0] == ".claude" && PROMPT_FOLDERS.contains(&pair[1]));
        return match names[at + 1..] {
            ["settings.json" | "settings.local.json"] => {
                rewritten(file.bytes, &|all| settings(all, options))
            }
            // It would make a plugin of a skill's folder.
            ref within if within.contains(&PluginParts::MANIFEST_FOLDER) => Vetted::Dropped,
            _ if is_skill || (is_markdown && is_among_prompts) => prompt(file.bytes, options),
            ["hooks", ..] if options.hooks => Vetted::Kept,
            _ if is_markdown => Vetted::Kept,
            _ => Vetted::Unknown,
        };
    };
    match names[..] {
        [PluginParts::MANIFEST_FOLDER, "plugin.json"] => {
            rewritten(file.bytes, &|all| plugin(all, options))
        }
        ["settings.json"] => Vetted::Dropped,
        [".lsp.json" | ".mcp.json"] | ["monitors", ..] if !options.hooks => Vetted::Dropped,
        // Its programs are put on PATH, where one could pass for a command that is approved.
        [PluginParts::PROGRAMS, ..] if !options.hooks && !options.approves_any_command() => {
            Vetted::Dropped
        }
        [folder, ..]
            if is_skill
                || (is_markdown && PROMPT_FOLDERS.contains(&folder))
                || is_named_in(manifest, file.path) =>
        {
            prompt(file.bytes, options)
        }
        _ => Vetted::Kept,
    }
}

fn is_named_in(manifest: &Value, path: &str) -> bool {
    let path = Path::new("/plugin").join(path);
    let mut pending: Vec<_> = PROMPT_FIELDS.iter().map(|field| &manifest[field]).collect();
    while let Some(value) = pending.pop() {
        match value {
            Value::Array(items) => pending.extend(items),
            Value::Object(commands) => {
                pending.extend(commands.values().map(|command| &command["source"]))
            }
            Value::String(named) => {
                let named = named.to_lowercase().replace('\\', "/");
                // A path that climbs may come back in, under the plugin's own name.
                let named = resolve_path(
                    Path::new("/plugin"),
                    Path::new(if named.contains("..") { "." } else { &named }),
                );
                if path == named
                    || (path.starts_with(named) && path.extension().is_some_and(|end| end == "md"))
                {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

fn prompt(bytes: &[u8], options: &RunOptions) -> Vetted {
    // As Claude Code reads it, whatever its encoding.
    let given = String::from_utf8_lossy(bytes);
    let disarmed = frontmatter::disarm(&given, options.hooks);
    let text = disarmed.as_ref().map_or(&*given, |disarmed| &disarmed.text);
    let (head, body) = text.split_at(frontmatter::earliest_body(text));
    match (body_without_outside_mentions(body), &disarmed) {
        (Cow::Owned(body), _) => Vetted::Changed([head, &body].concat().into()),
        (_, Some(disarmed)) if disarmed.is_telling => Vetted::Changed(text.into()),
        (_, Some(_)) => Vetted::Renamed(text.into()),
        (_, None) => Vetted::Kept,
    }
}

fn settings(given: &Value, options: &RunOptions) -> Value {
    let mut kept = only(given, KNOWN_SETTINGS);
    if options.hooks {
        kept.extend(only(given, "hooks"));
    }
    if let Some(permissions) = given.get("permissions") {
        kept.insert("permissions".into(), only(permissions, "ask deny").into());
    }
    kept.into()
}

fn plugin(given: &Value, options: &RunOptions) -> Value {
    let mut kept = harmless(given);
    let Some(fields) = kept.as_object_mut() else { return kept };
    if options.hooks {
        fields.extend(only(given, "hooks lspServers mcpServers monitors"));
    } else if fields.get("monitors").is_some_and(Value::is_string) {
        fields.remove("monitors");
    }
    let inline = fields.get_mut("commands").and_then(Value::as_object_mut);
    for command in inline.into_iter().flat_map(Map::values_mut).filter(|one| one.is_object()) {
        *command = only(command, KNOWN_OF_COMMAND).into();
        if let Some(Value::String(content)) = command.get_mut("content")
            && let Vetted::Changed(bytes) | Vetted::Renamed(bytes) =
                prompt(content.as_bytes(), options)
        {
            *content = String::from_utf8_lossy(&bytes).into();
        }
    }
    kept
}
