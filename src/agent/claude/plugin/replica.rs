//! Plugins in a replica: their manifests as they are, but for all that could run or fetch anything.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{MARKETPLACE_FILE, PLUGIN_FILE};
use crate::agent::survey::{LocalMarketplace, Package, Replica};
use crate::files::read_text;
use crate::text::{MIB, folder_of, show_path};

/// The fields that are copied as they are.
const KEPT: &str = "agents author category commands description homepage keywords license name \
    outputStyles repository skills source strict tags version";
/// The fields that keep only their form, which Claude Code checks.
const EMPTIED: &str = "dependencies hooks lspServers mcpServers settings";

pub fn replicate(replica: &mut Replica, plugins: &[Package]) {
    // A plugin that no marketplace lists is installed from one that is made for it.
    let mut unlisted = Vec::new();
    for plugin in plugins {
        let dir = replica.mirror_folder(&plugin.dir);
        let file = plugin.dir.join(PLUGIN_FILE);
        if file.exists() {
            let text = read(&file).map(|fields| harmless(&fields).to_string());
            replica.write(dir.join(PLUGIN_FILE), text.unwrap_or_default());
        }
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

fn enable(replica: &mut Replica, file: &Path, plugin: &str) {
    let dir = replica.mirror_folder(folder_of(folder_of(file)));
    if let Some(known) = replica.marketplaces.iter_mut().find(|known| known.dir == dir) {
        known.plugins.push(plugin.into());
        return;
    }
    let given = read(file).unwrap_or_default();
    let entries = given["plugins"].as_array().into_iter().flatten();
    let local = entries.filter(|entry| entry["source"].is_string()).map(harmless);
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

fn read(file: &Path) -> Option<Value> {
    serde_json::from_str(&read_text(file, 16 * MIB).ok()?.text).ok()
}

fn harmless(fields: &Value) -> Value {
    let is_in = |table: &str, key: &str| table.split_whitespace().any(|known| known == key);
    let kept = fields.as_object().into_iter().flatten().filter_map(|(key, value)| {
        let value = match value {
            _ if is_in(KEPT, key) => value.clone(),
            Value::Array(_) if key == "dependencies" => json!([]),
            _ if is_in(EMPTIED, key) => emptied(value),
            _ => return None,
        };
        Some((key.clone(), value))
    });
    Value::Object(kept.collect())
}

/// A path stays, since the file that it names is not in the replica.
fn emptied(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(emptied).collect(),
        Value::Object(_) => json!({}),
        Value::String(url) if url.contains("://") => json!({}),
        other => other.clone(),
    }
}
