//! Which skills and commands Claude Code loads from a plugin.

mod hooks;
mod inline;
mod manifest;
mod marketplace;
mod parts;
mod replica;
mod repository;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use manifest::Kind;
pub use manifest::{MARKETPLACE_FILE, Manifest, PLUGIN_FILE};
use marketplace::stays_inside;
pub use marketplace::{MarketEntry, Marketplace, Source};
pub use parts::PluginParts;
pub use replica::harmless;
pub use replica::replicate;
pub use repository::add_plugins_around;

use super::commands;
use crate::agent::Cause;
use crate::agent::survey::{Excerpt, Finds, Found, ManifestFault, Naming, Package, Reach, Scope};
use crate::skill::{SKILL_FILE, real_path};
use crate::text::{Node, Position, resolve_path, shorten, show_path};

/// All plugins' commands are listed before any plugin's skills, and so win a name.
const COMMAND_GROUPS: usize = 1 << 20;
const SKILL_GROUPS: usize = 1 << 21;

/// With `"strict": false`, an entry that has one of these may not point at a plugin.json.
const PARTS_IN_CONFLICT: [&str; 5] = ["skills", "commands", "agents", "hooks", "outputStyles"];
const OTHER_PARTS: [&str; 6] =
    ["commands", "agents", "hooks", "mcpServers", "lspServers", "outputStyles"];
const OTHER_FILES: [&str; 6] =
    ["commands", "agents", "hooks", ".mcp.json", ".lsp.json", "output-styles"];

/// One definition of a plugin: its plugin.json, or its entry in a marketplace.
#[derive(Clone, Copy)]
struct Definition<'a> {
    manifest: &'a Manifest,
    fields: &'a Node,
}

/// A plugin's folder, with either definition or both.
struct Loading<'a> {
    dir: &'a Path,
    own: Option<Definition<'a>>,
    entry: Option<Definition<'a>>,
    /// Paths that lead nowhere. Claude Code reports them and loads the rest.
    slips: Vec<ManifestFault>,
}

/// Adds the plugin at `dir` to `finds`. `refusal` is a fault that the caller has already found.
pub fn add_plugin(
    finds: &mut Finds,
    dir: &Path,
    entry: Option<MarketEntry>,
    refusal: Option<ManifestFault>,
) {
    let file = dir.join(PLUGIN_FILE);
    let read = file.exists().then(|| Manifest::read(&file));
    let own = read.as_ref().and_then(|read| read.as_ref().ok());
    let mut loading = Loading {
        dir,
        own: own.map(|manifest| Definition { manifest, fields: &manifest.root }),
        entry: entry
            .map(|one| Definition { manifest: &one.marketplace.manifest, fields: one.fields }),
        slips: Vec::new(),
    };
    let unread = read.as_ref().and_then(|read| read.as_ref().err()).map(|fault| (**fault).clone());
    let refusals: Vec<_> = refusal.into_iter().chain(unread).chain(loading.refusals()).collect();
    let Some((name, declared)) = loading.name(&refusals) else { return };

    let (mut files, ships_only_listed) =
        loading.skills(finds, entry.is_some_and(|entry| entry.is_at_root()));
    files.extend(loading.commands(COMMAND_GROUPS + finds.files.len()));
    let shipped = files.iter().filter_map(Found::skill_dir).map(Path::to_owned).collect();
    let (prefix, barred) =
        (Arc::from(name.as_str()), refusals.first().map(|one| refused(&name, one)));
    let plugin = Some(finds.plugins.len());
    finds.files.extend(files.into_iter().map(|found| Found {
        plugin,
        prefix: Some(Arc::clone(&prefix)),
        barred: barred.clone(),
        ..found
    }));

    let package = Package {
        dir: dir.to_owned(),
        real: real_path(dir),
        version: loading.text("version").map(str::to_owned),
        declared,
        marketplace: entry.map(|one| (one.marketplace.manifest.file().to_owned(), one.name.into())),
        ships_only_listed,
        shipped,
        has_other_parts: loading.has_other_parts(),
        is_refused: barred.is_some(),
        name,
    };
    let refused = barred.map(|_| format!("the plugin `{}`", shorten(&package.name, 64)));
    let faults = if refused.is_some() { refusals } else { loading.slips };
    finds.manifest_faults.extend(faults.into_iter().map(|fault| ManifestFault {
        refused: refused.clone(),
        plugin_dir: Some(package.real.clone()),
        ..fault
    }));
    finds.plugins.push(package);
}

fn refused(plugin: &str, ManifestFault { at, message, .. }: &ManifestFault) -> Cause {
    let place = format!("{}:{}", show_path(&at.file), Position::of(&at.text, at.span.start).line);
    Cause::PluginRefused { plugin: plugin.to_owned(), why: format!("{message} ({place})") }
}

impl<'a> Loading<'a> {
    /// plugin.json first, since it wins where both give a field.
    fn definitions(&self) -> impl Iterator<Item = Definition<'a>> + use<'a> {
        self.own.into_iter().chain(self.entry)
    }

    fn text(&self, key: &str) -> Option<&'a str> {
        self.definitions().find_map(|one| one.fields.get(key)?.text())
    }

    /// A plugin that gives no name is refused, and goes by its folder's in reports.
    fn name(&self, refusals: &[ManifestFault]) -> Option<(String, Excerpt)> {
        let given = self.definitions().find_map(|Definition { manifest, fields }| {
            let node = fields.get("name")?;
            Some((node.text()?.to_owned(), manifest.at(node)))
        });
        given.or_else(|| {
            let folder =
                real_path(self.dir).file_name().unwrap_or_default().to_string_lossy().into();
            Some((folder, refusals.first()?.at.clone()))
        })
    }

    fn refusals(&self) -> Vec<ManifestFault> {
        let of = |one: Option<Definition>, is_entry| {
            one.map(|one| one.manifest.refusals(one.fields, is_entry)).unwrap_or_default()
        };
        let named =
            self.own.and_then(|own| own.fields.get("hooks")).into_iter().flat_map(Node::texts);
        let mut faults = of(self.own, false);
        faults.extend(of(self.entry, true).into_iter().chain(self.conflict()));
        faults.extend(hooks::files(self.dir, named).iter().filter_map(|file| hooks::of_file(file)));
        faults
    }

    fn conflict(&self) -> Option<ManifestFault> {
        let Definition { manifest, fields } = self.own.and(self.entry)?;
        let strict = fields.get("strict").filter(|node| node.flag() == Some(false))?;
        let part = PARTS_IN_CONFLICT.into_iter().find(|key| fields.get(key).is_some())?;
        let message = format!(
            "its entry has `strict: false` and `{part}`, which conflicts with its plugin.json"
        );
        Some(manifest.fault(strict, message, "set `strict: true`, or delete the plugin.json"))
    }

    fn has_other_parts(&self) -> bool {
        self.definitions().any(|one| OTHER_PARTS.iter().any(|key| one.fields.get(key).is_some()))
            || OTHER_FILES.iter().any(|name| self.dir.join(name).exists())
    }

    /// Its skills, and whether they are only those that its marketplace entry lists.
    fn skills(&mut self, finds: &mut Finds, is_at_root: bool) -> (Vec<Found>, bool) {
        let (own, listed) = (self.paths(self.own, "skills"), self.paths(self.entry, "skills"));
        let usual = self.dir.join("skills");
        let ships_only_listed = is_at_root && !listed.is_empty();
        let is_declared = self.definitions().any(|one| one.fields.get("skills").is_some());
        let folders = if ships_only_listed {
            listed
        } else if !is_declared && !usual.exists() && self.dir.join(SKILL_FILE).is_file() {
            vec![self.dir.to_owned()]
        } else {
            [vec![usual.clone()], own, listed].concat()
        };
        let mut files = Vec::new();
        for folder in folders {
            let group = SKILL_GROUPS + finds.files.len() + files.len();
            if folder.join(SKILL_FILE).is_file() {
                let found =
                    Found::new(folder.join(SKILL_FILE), real_path(&folder), Scope::Plugin, group);
                files.push(Found { naming: Naming::Declared, ..found });
                continue;
            }
            let known = finds.strays.len();
            files.extend(finds.scan(&folder, &Reach::ONE_LEVEL, Scope::Plugin, group));
            // Beside a plugin's manifest lie all sorts of files that are not meant as skills.
            if folder == self.dir {
                finds.strays.truncate(known);
            }
        }
        (files, ships_only_listed)
    }

    /// plugin.json's `commands` take the place of the usual folder, and an entry's add to them.
    fn commands(&mut self, first_group: usize) -> Vec<Found> {
        let is_replaced = self.own.is_some_and(|own| own.fields.get("commands").is_some());
        let usual = (!is_replaced).then(|| self.dir.join("commands"));
        let paths = [self.paths(self.own, "commands"), self.paths(self.entry, "commands")];
        let paths = usual.into_iter().chain(paths.concat());
        let mut files = Vec::new();
        for path in paths {
            files.extend(commands::at(&path, Scope::Plugin, first_group + files.len()));
        }
        for Definition { manifest, fields } in self.definitions() {
            for command in fields.get("commands").and_then(Node::entries).unwrap_or_default() {
                let source = command.value.get("source").and_then(Node::text);
                let source = source
                    .filter(|path| stays_inside(path))
                    .map(|path| resolve_path(self.dir, path));
                let file = source.as_deref().unwrap_or(manifest.file());
                let group = first_group + files.len();
                files.push(commands::spelt_out(command, file, source.is_some(), group));
            }
        }
        files
    }

    /// The paths under `key` that lead somewhere. The others are noted as slips.
    fn paths(&mut self, definition: Option<Definition>, key: &str) -> Vec<PathBuf> {
        let Some(Definition { manifest, fields }) = definition else { return Vec::new() };
        let nodes = fields.get(key).into_iter().flat_map(Node::each);
        let mut paths = Vec::new();
        for node in nodes.filter(|node| Kind::Text.fits(node)) {
            let given = node.text().unwrap_or_default();
            let path = resolve_path(self.dir, given);
            let (flaw, help) = match path.metadata() {
                _ if !stays_inside(given) => ("leads out of the plugin", "move it into the plugin"),
                Err(_) if given.contains('*') => {
                    ("is a pattern", "name the folder: no `*` is expanded")
                }
                Err(_) => ("does not exist", "correct the path, or remove it"),
                Ok(found) if found.is_file() && key == "skills" => {
                    ("is a file", "name the skill's folder")
                }
                Ok(_) => {
                    paths.push(path);
                    continue;
                }
            };
            let message = format!("the path `{}` in `{key}` {flaw}", shorten(given, 80));
            self.slips.push(manifest.fault(node, message, help));
        }
        paths
    }
}
