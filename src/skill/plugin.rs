//! Which plugin a skill belongs to, from plugin and marketplace manifests.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::files::read_text;
use crate::text::{
    InputError, MIB, Node, folder_of, folders_above, folders_up_to_git_root, parse_json,
    resolve_path,
};

const PLUGIN_MANIFESTS: [&str; 2] = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json"];
const MARKETPLACE_MANIFESTS: [&str; 2] =
    [".claude-plugin/marketplace.json", ".agents/plugins/marketplace.json"];

/// From `plugins/NAME/skills/NAME` to the marketplace: as far as we look outside a repository.
const MARKETPLACE_HEIGHT: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plugin {
    pub name: String,
    pub dir: PathBuf,
}

/// The plugins that claim each folder. A marketplace's name for a plugin comes first.
pub(super) struct Plugins {
    /// By absolute path.
    claims: HashMap<PathBuf, Vec<Plugin>>,
    working_dir: PathBuf,
}

impl Plugins {
    /// Notes the manifests that cannot be read in `errors`.
    pub fn read(manifests: &[PathBuf], errors: &mut Vec<InputError>) -> Self {
        let working_dir = std::env::current_dir().unwrap_or_default();
        let mut plugins = Self { claims: HashMap::new(), working_dir };
        for manifest in MARKETPLACE_MANIFESTS.iter().chain(&PLUGIN_MANIFESTS) {
            for file in manifests.iter().filter(|file| file.ends_with(manifest)) {
                let Some(dir) = manifest_owner(file) else { continue };
                match read_manifest(file) {
                    Ok(node) if MARKETPLACE_MANIFESTS.contains(manifest) => {
                        plugins.add_marketplace(dir, &node)
                    }
                    Ok(node) => {
                        if let Some(name) = name_in(&node) {
                            plugins.claim(dir, Plugin { name, dir: dir.to_owned() });
                        }
                    }
                    Err(error) => errors.push(error),
                }
            }
        }
        plugins
    }

    fn add_marketplace(&mut self, root: &Path, manifest: &Node) {
        let plugin_root =
            manifest.get("metadata").and_then(|metadata| metadata.get("pluginRoot")?.text());
        for entry in manifest.get("plugins").and_then(Node::items).unwrap_or_default() {
            // Beside a `url` or a `repo`, the path is one in another repository.
            let is_local = |source: &&Node| source.get("url").or(source.get("repo")).is_none();
            let source = entry.get("source").filter(is_local);
            let source = source.and_then(|source| source.get("path").unwrap_or(source).text());
            let (Some(name), Some(source)) = (name_in(entry), source) else { continue };
            let base =
                root.join(plugin_root.filter(|_| !source.starts_with('.')).unwrap_or_default());
            let plugin = Plugin { name, dir: base.join(source) };
            let listed: Vec<_> = entry.get("skills").into_iter().flat_map(Node::texts).collect();
            // Plugins that share the repository's root are told apart only by the skills they list.
            if listed.is_empty() || self.absolute(&plugin.dir) != self.absolute(root) {
                self.claim(&plugin.dir, plugin.clone());
            }
            for folder in listed {
                self.claim(&plugin.dir.join(folder), plugin.clone());
            }
        }
    }

    fn claim(&mut self, folder: &Path, plugin: Plugin) {
        self.claims.entry(self.absolute(folder)).or_default().push(plugin);
    }

    /// Every plugin that holds the skill at `dir`, nearest first.
    pub fn holding(&self, dir: &Path) -> Vec<&Plugin> {
        self.absolute(dir)
            .ancestors()
            .filter_map(|folder| self.claims.get(folder))
            .flatten()
            .collect()
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        resolve_path(&self.working_dir, path)
    }

    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> =
            self.claims.values().flatten().map(|plugin| plugin.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The plugin or marketplace whose manifest is at `path`, if it is one.
pub(super) fn manifest_owner(path: &Path) -> Option<&Path> {
    let mut manifests = MARKETPLACE_MANIFESTS.iter().chain(&PLUGIN_MANIFESTS).map(Path::new);
    let manifest = manifests.find(|manifest| path.ends_with(manifest))?;
    Some(manifest.iter().fold(path, |path, _| folder_of(path)))
}

fn read_manifest(file: &Path) -> Result<Node, InputError> {
    let text = read_text(file, 16 * MIB)?.text;
    parse_json(&text).map_err(|error| error.in_file(file, &text))
}

fn name_in(manifest: &Node) -> Option<String> {
    manifest.get("name")?.text().map(str::to_owned)
}

/// The manifests among `files`, and those above `roots`.
pub(super) fn manifests(files: &[PathBuf], roots: &[PathBuf]) -> Vec<PathBuf> {
    let is_named = |file: &&PathBuf| {
        file.file_name().is_some_and(|name| name == "plugin.json" || name == "marketplace.json")
    };
    let among = files.iter().filter(is_named).filter(|file| manifest_owner(file).is_some());
    among.cloned().chain(manifests_above(roots)).collect()
}

/// A path may lead into a plugin, whose skills are the plugin's all the same.
fn manifests_above(roots: &[PathBuf]) -> Vec<PathBuf> {
    let nearby = |root| folders_above(root).into_iter().take(MARKETPLACE_HEIGHT).collect();
    let folders: BTreeSet<_> = roots
        .iter()
        .flat_map(|root| folders_up_to_git_root(root).unwrap_or_else(|| nearby(root)))
        .collect();
    let manifests = MARKETPLACE_MANIFESTS.iter().chain(&PLUGIN_MANIFESTS);
    let files =
        manifests.flat_map(|manifest| folders.iter().map(move |folder| folder.join(manifest)));
    files.filter(|file| file.is_file()).collect()
}
