//! What a trial needs of a plugin besides its skills.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::PLUGIN_FILE;
use super::marketplace::stays_inside;
use super::replica::{harmless, read, with_guards};
use crate::agent::survey::{ManifestFault, Package};
use crate::text::resolve_path;

/// The fields whose paths lead to Markdown, which bears on what is listed.
const TEXT_FIELDS: [&str; 3] = ["commands", "agents", "outputStyles"];
/// The other fields that give paths, each with such a file left empty. Most could start a program.
const EMPTIED_FIELDS: [(&str, &str); 6] = [
    ("hooks", r#"{"hooks":{}}"#),
    ("mcpServers", r#"{"mcpServers":{}}"#),
    ("lspServers", "{}"),
    ("monitors", "[]"),
    ("themes", "{}"),
    ("workflows", ""),
];

/// Paths are from the plugin's folder, and each leads to something that is there.
#[derive(Default)]
pub struct PluginParts {
    /// The files and folders of commands and agents that the manifest names.
    pub texts: Vec<PathBuf>,
    /// The folders that must be there, even if nothing in them is installed.
    pub folders: Vec<PathBuf>,
    /// What stands in for the files that could start a program.
    pub stand_ins: Vec<(PathBuf, String)>,
}

impl PluginParts {
    /// The folders that change what Claude Code lists, though no manifest names them.
    pub const USUAL_TEXTS: [&str; 2] = ["agents", "commands"];
    pub const MANIFEST_FOLDER: &str = ".claude-plugin";
    pub const PROGRAMS: &str = "bin";
    /// Through these, a plugin starts programs or changes settings, though no manifest names them.
    pub const ACTIVE: [&str; 6] =
        [Self::MANIFEST_FOLDER, ".lsp.json", ".mcp.json", "hooks", "monitors", "settings.json"];

    pub(in crate::agent) fn has_manifest(dir: &Path) -> bool {
        dir.join(PLUGIN_FILE).is_file()
    }

    /// For a plugin whose manifest is installed as it is.
    pub(in crate::agent) fn of_folder(dir: &Path) -> Self {
        Self::named_in(&read(&dir.join(PLUGIN_FILE)).unwrap_or_default(), dir)
    }

    /// For a plugin that was found in a repository, and gets a manifest that can run nothing.
    /// `None` if its marketplace would keep users from installing it.
    ///
    /// A marketplace's entry is merged into that manifest. Adding the marketplace itself would
    /// leave a record in the user's own home, where their login lies there.
    pub(in crate::agent) fn of_package(
        package: &Package,
        faults: &[ManifestFault],
    ) -> Option<Self> {
        let is_own_refusal = |fault: &ManifestFault| {
            fault.plugin_dir.as_ref() == Some(&package.real) && fault.at.file.ends_with(PLUGIN_FILE)
        };
        if package.is_refused && !faults.iter().any(is_own_refusal) {
            return None;
        }
        let dir = &package.dir;
        let own = match Self::has_manifest(dir) {
            true => read(&dir.join(PLUGIN_FILE)).filter(Value::is_object),
            false => Some(json!({"name": package.name})),
        };
        let disarm = if package.is_refused { with_guards } else { harmless };
        let manifest = own.map(|own| with_entry(disarm(&own), package));
        let mut parts = manifest.as_ref().map(|all| Self::named_in(all, dir)).unwrap_or_default();
        // That this folder exists is enough to keep a SKILL.md at the plugin's root from loading.
        parts.folders.extend(dir.join("skills").is_dir().then(|| "skills".into()));
        // One that cannot be read is left empty, for the agent to refuse.
        let text = manifest.map(|manifest| manifest.to_string()).unwrap_or_default();
        parts.stand_ins.push((PLUGIN_FILE.into(), text));
        Some(parts)
    }

    fn named_in(manifest: &Value, dir: &Path) -> Self {
        let paths = |key: &str| {
            let given = each(&manifest[key]).flat_map(|item| match item {
                Value::Object(commands) => {
                    commands.values().filter_map(|command| command["source"].as_str()).collect()
                }
                _ => Vec::from_iter(item.as_str()),
            });
            let within = given
                .filter(|path| stays_inside(path))
                .map(|path| resolve_path(Path::new(""), Path::new(path)));
            within.filter(|path| dir.join(path).exists()).collect::<Vec<_>>()
        };
        let stand_ins = EMPTIED_FIELDS.iter().flat_map(|&(key, empty)| {
            let files = paths(key).into_iter().filter(|path| dir.join(path).is_file());
            files.map(move |path| (path, empty.to_owned()))
        });
        let keys = TEXT_FIELDS.into_iter().chain(["skills", "themes", "workflows"]);
        let folders = keys.flat_map(paths).filter(|path| dir.join(path).is_dir());
        Self {
            texts: TEXT_FIELDS.into_iter().flat_map(paths).collect(),
            folders: folders.collect(),
            stand_ins: stand_ins.collect(),
        }
    }
}

/// Adds the paths that the plugin's entry in a marketplace gives.
fn with_entry(mut manifest: Value, package: &Package) -> Value {
    let Some((file, name)) = &package.marketplace else { return manifest };
    let marketplace = read(file).unwrap_or_default();
    let Some(entry) = each(&marketplace["plugins"]).find(|entry| entry["name"] == **name) else {
        return manifest;
    };
    for key in TEXT_FIELDS.into_iter().chain(["skills"]).filter(|key| !entry[key].is_null()) {
        let (own, added) = (&manifest[key], &entry[key]);
        // In plugin.json, paths take the place of the usual folder. In an entry they add to it.
        let usual = (key == "commands" && own.is_null() && package.dir.join(key).is_dir())
            .then(|| json!("./commands"));
        manifest[key] = match () {
            () if own.is_object() => continue,
            () if added.is_object() || (key == "skills" && package.ships_only_listed) => {
                added.clone()
            }
            () => usual.iter().chain(each(own)).chain(each(added)).cloned().collect(),
        };
    }
    manifest
}

/// A field may hold one value or a list of them.
pub(super) fn each(field: &Value) -> std::slice::Iter<'_, Value> {
    match field {
        Value::Array(items) => items.iter(),
        Value::Null => [].iter(),
        one => std::slice::from_ref(one).iter(),
    }
}
