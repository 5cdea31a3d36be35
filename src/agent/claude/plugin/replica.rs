//! Plugins in a replica: their manifests as they are, but for all that could run or fetch anything.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::hooks::{self, GUARDS};
use super::inline::names_plugin;
use super::parts::each;
use super::{MARKETPLACE_FILE, PLUGIN_FILE};
use crate::agent::survey::{LocalMarketplace, Package, Replica};
use crate::files::read_text;
use crate::text::{MIB, folder_of, show_path};

/// The fields that are copied as they are.
const KEPT: &str = "agents author category channels commands defaultEnabled description homepage \
    keywords license name outputStyles repository skills source strict tags themes userConfig \
    version workflows";
/// The fields whose objects are emptied. Claude Code checks only their outer form.
const EMPTIED: &str = "dependencies hooks settings";
/// The fields whose objects keep their keys, which Claude Code checks, and lose their texts.
const BLANKED: &str = "lspServers mcpServers monitors";
/// As a command it cannot be run.
const BLANK: &str = "/dev/null";
/// It is valid, and leads nowhere.
const BLANK_URL: &str = "about:blank";

pub fn replicate(replica: &mut Replica, plugins: &[Package]) {
    // A plugin that no marketplace lists is installed from one that is made for it.
    let mut unlisted = Vec::new();
    for plugin in plugins {
        let dir = replica.mirror_folder(&plugin.dir);
        let file = plugin.dir.join(PLUGIN_FILE);
        let fields = read(&file);
        if file.exists() {
            let text = fields.as_ref().map(|fields| with_guards(fields).to_string());
            replica.write(dir.join(PLUGIN_FILE), text.unwrap_or_default());
        }
        add_hooks_file(replica, &plugin.dir, &fields.unwrap_or_default());
        // That this folder exists is enough to keep a SKILL.md at the plugin's root from loading.
        if plugin.dir.join("skills").is_dir() {
            let skills = replica.mirror_folder(&plugin.dir.join("skills"));
            replica.write(skills.join(".keep"), String::new());
        }
        match &plugin.marketplace {
            Some((file, name)) => enable(replica, file, name),
            None => unlisted.push(dir),
        }
    }
    if !unlisted.is_empty() {
        let plugins: Vec<_> =
            (0..unlisted.len()).map(|number| format!("plugin-{number}")).collect();
        let entry = |(name, dir): (&String, &PathBuf)| json!({"name": name, "source": format!("./{}", show_path(dir))});
        let entries: Vec<_> = plugins.iter().zip(&unlisted).map(entry).collect();
        let name = "unlisted".to_owned();
        let manifest = json!({"name": name, "owner": {"name": name}, "plugins": entries});
        replica.write(MARKETPLACE_FILE.into(), manifest.to_string());
        replica.marketplaces.push(LocalMarketplace { name, dir: PathBuf::new(), plugins });
    }
}

/// One file stands for all, at the usual place: a path of the manifest's could name any file.
fn add_hooks_file(replica: &mut Replica, dir: &Path, fields: &Value) {
    let files = hooks::files(dir, each(&fields["hooks"]).filter_map(Value::as_str));
    let file = files.iter().find(|file| hooks::of_file(file).is_some()).or(files.first());
    if let Some(given) = file.and_then(|file| read(file)) {
        let usual = dir.join(hooks::USUAL_FILE);
        let to = replica.mirror_folder(folder_of(&usual)).join("hooks.json");
        replica.write(to, disarmed(&given, guards).to_string());
    }
}

fn enable(replica: &mut Replica, file: &Path, plugin: &str) {
    let dir = replica.mirror_folder(folder_of(folder_of(file)));
    if let Some(known) = replica.marketplaces.iter_mut().find(|known| known.dir == dir) {
        known.plugins.push(plugin.into());
        return;
    }
    let given = read(file).unwrap_or_default();
    let entries = given["plugins"].as_array().into_iter().flatten();
    let local = entries.filter(|entry| entry["source"].is_string()).map(with_guards);
    // Its own name may be taken, or be one that Claude Code reserves for a remote source.
    let name = format!("marketplace-{}", replica.marketplaces.len());
    let mut manifest =
        json!({"name": name, "owner": given["owner"], "plugins": local.collect::<Vec<_>>()});
    if let Some(root) = given["metadata"].get("pluginRoot") {
        manifest["metadata"] = json!({"pluginRoot": root});
    }
    replica.write(dir.join(MARKETPLACE_FILE), manifest.to_string());
    replica.marketplaces.push(LocalMarketplace { name, dir, plugins: vec![plugin.into()] });
}

pub(super) fn read(file: &Path) -> Option<Value> {
    serde_json::from_str(&read_text(file, 16 * MIB).ok()?.text).ok()
}

/// For where no tool is called, or the plugin is refused, so that those hooks never fire.
pub(super) fn with_guards(fields: &Value) -> Value {
    let mut kept = harmless(fields);
    if let Some(hooks) = fields.get("hooks") {
        kept["hooks"] = disarmed(hooks, guards);
    }
    kept
}

/// Only the hooks that can cost a plugin its skills, without their texts.
fn guards(events: &Value) -> Value {
    let kept = events.as_object().into_iter().flatten().filter_map(|(key, value)| match &**key {
        "hooks" => Some((key, disarmed(value, guards))),
        _ => (key == "matcher" || GUARDS.contains(&&**key)).then(|| (key, blanked(value))),
    });
    kept.collect()
}

pub fn harmless(fields: &Value) -> Value {
    let is_in = |table: &str, key: &str| table.split_whitespace().any(|known| known == key);
    let kept = fields.as_object().into_iter().flatten().filter_map(|(key, value)| {
        let value = match value {
            _ if is_in(KEPT, key) => value.clone(),
            // The other plugins would be fetched.
            Value::Array(items) if key == "dependencies" => {
                let is_invalid =
                    |item: &&Value| !item.is_object() && !item.as_str().is_some_and(names_plugin);
                items.iter().filter(is_invalid).cloned().collect()
            }
            _ if is_in(EMPTIED, key) => disarmed(value, |_| json!({})),
            _ if is_in(BLANKED, key) => disarmed(value, blanked),
            _ => return None,
        };
        Some((key.clone(), value))
    });
    Value::Object(kept.collect())
}

/// A path stays, since the file that it names is not in the replica.
fn disarmed(value: &Value, of_object: fn(&Value) -> Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| disarmed(item, of_object)).collect(),
        Value::Object(_) => of_object(value),
        Value::String(url) if url.contains("://") => json!({}),
        other => other.clone(),
    }
}

fn blanked(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(blanked).collect(),
        Value::Object(fields) => {
            let fields = fields.iter().map(|(key, value)| match (key.as_str(), value) {
                ("name" | "transport" | "type" | "when", Value::String(_)) => (key, value.clone()),
                ("url", Value::String(_)) => (key, BLANK_URL.into()),
                _ => (key, blanked(value)),
            });
            fields.collect()
        }
        Value::String(_) => BLANK.into(),
        other => other.clone(),
    }
}
