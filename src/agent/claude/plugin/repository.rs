//! The plugins in a repository, taken as all installed.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{
    MARKETPLACE_FILE, Manifest, MarketEntry, Marketplace, PLUGIN_FILE, Source, add_plugin,
};
use crate::agent::survey::{Finds, ManifestFault};
use crate::files::for_reading;
use crate::skill::{Roster, real_path};
use crate::text::{Node, Order, folder_of, shorten, show_path, version_key};

/// Claude Code leaves this in a cached version that a newer one has replaced.
const ORPHAN_MARK: &str = ".orphaned_at";

/// What decides whether a plugin has to do with the roster.
struct Bounds<'a> {
    chosen: &'a [String],
    /// With links resolved, as is `holders`.
    roots: Vec<PathBuf>,
    /// Every folder with one of the roster's skills in it or below it.
    holders: FxHashSet<PathBuf>,
}

/// A manifest with none of the roster's skills below it, as in test data, is passed over.
pub fn add_plugins_around(finds: &mut Finds, roster: &Roster) {
    let owners = |name: &'static str| {
        let files = roster.site.manifests.iter().filter(move |file| file.ends_with(name));
        files.map(|file| folder_of(folder_of(file)))
    };
    if roster.site.manifests.is_empty() {
        return;
    }
    let bounds = Bounds::of(roster);
    let mut seen = FxHashSet::default();
    let mut is_new_holder = |dir: &&Path| {
        let real = real_path(dir);
        bounds.holders.contains(&real) && seen.insert(real)
    };
    for dir in owners(MARKETPLACE_FILE).filter(&mut is_new_holder) {
        match Marketplace::read(&dir.join(MARKETPLACE_FILE)) {
            Ok(marketplace) => add_marketplace(finds, &marketplace, &bounds),
            Err(fault) => {
                let file = show_path(&fault.at.file);
                finds.notices.push(format!("Claude Code refuses {file}: {}", fault.message));
                finds.manifest_faults.push(of_marketplace(*fault));
            }
        }
    }

    let mut seen: FxHashSet<_> = finds.plugins.iter().map(|plugin| plugin.real.clone()).collect();
    let mut unlisted: Vec<_> = owners(PLUGIN_FILE)
        .filter(|dir| bounds.holders.contains(&real_path(dir)) && seen.insert(real_path(dir)))
        .collect();
    // Of the versions of one plugin, the one in use comes first.
    unlisted.order_by_key(|dir| {
        let root = Manifest::read(&dir.join(PLUGIN_FILE)).ok().map(|manifest| manifest.root);
        let text = |key| root.as_ref().and_then(|root| root.get(key)?.text()).unwrap_or_default();
        let is_orphan = dir.join(ORPHAN_MARK).exists();
        (text("name").to_owned(), is_orphan, Reverse(version_key(text("version"))))
    });
    for dir in unlisted {
        add_plugin(finds, dir, None, None);
    }
}

fn add_marketplace(finds: &mut Finds, marketplace: &Marketplace, bounds: &Bounds) {
    let refusals = marketplace.refusals();
    finds.manifest_faults.extend(refusals.iter().cloned().map(of_marketplace));
    let mut names = FxHashSet::default();
    for entry in marketplace.entries() {
        let repeated = (!names.insert(entry.name)).then(|| repeated_name(entry));
        let (dir, refusal) = match entry.source() {
            Source::Remote => {
                finds.remote_plugins.push(entry.name.into());
                continue;
            }
            Source::Folder(dir) | Source::Refused(_, Some(dir)) if for_reading(&dir).is_err() => {
                finds.manifest_faults.extend(unread_source(
                    entry,
                    "leads outside the repository, so it was not read",
                    "move the plugin into the repository, or add its folder as a PATH",
                ));
                continue;
            }
            // Without the marketplace, a plugin can still be loaded by its own manifest.
            Source::Folder(dir) if !refusals.is_empty() && dir.join(PLUGIN_FILE).is_file() => {
                continue;
            }
            Source::Folder(dir) if dir.is_dir() => {
                (Some(dir), refusals.first().cloned().or(repeated))
            }
            Source::Folder(_) => {
                let help = "correct the path, or remove the entry";
                finds.manifest_faults.extend(unread_source(entry, "does not exist", help));
                continue;
            }
            Source::Refused(fault, meant) => (meant.filter(|dir| dir.is_dir()), Some(*fault)),
        };
        match dir {
            Some(dir) if bounds.cover(entry, &dir) => add_plugin(finds, &dir, Some(entry), refusal),
            Some(_) => {}
            None => {
                let refused = Some(format!("the plugin `{}`", shorten(entry.name, 64)));
                finds.manifest_faults.extend(refusal.map(|one| ManifestFault { refused, ..one }));
            }
        }
    }
}

fn of_marketplace(fault: ManifestFault) -> ManifestFault {
    ManifestFault { refused: Some("the marketplace".into()), ..fault }
}

fn repeated_name(MarketEntry { marketplace, fields, .. }: MarketEntry) -> ManifestFault {
    let (node, message) = (fields.get("name"), "an earlier entry has the same name".into());
    marketplace.manifest.fault(node.unwrap_or(fields), message, "rename one, or remove it")
}

/// No refusal, as the folder may be one that a build makes or that this checkout leaves out.
fn unread_source(entry: MarketEntry, why: &str, help: &str) -> Option<ManifestFault> {
    let node = entry.fields.get("source")?;
    let message = format!("the source `{}` {why}", shorten(Node::text(node)?, 80));
    Some(entry.marketplace.manifest.fault(node, message, help))
}

impl<'a> Bounds<'a> {
    fn of(roster: &'a Roster) -> Self {
        let mut holders = FxHashSet::default();
        for dir in roster.skills.iter().flat_map(|skill| skill.dirs()) {
            let real = roster.site.real_dir(dir);
            for folder in real.ancestors() {
                if holders.contains(folder) {
                    break;
                }
                holders.insert(folder.to_owned());
            }
        }
        let roots: Vec<_> = roster.roots.iter().map(|root| real_path(root)).collect();
        // A plugin that the user points at counts even if nothing in it is a skill.
        holders.extend(roots.iter().cloned());
        Self { chosen: &roster.site.chosen_plugins, roots, holders }
    }

    fn cover(&self, entry: MarketEntry, dir: &Path) -> bool {
        let real = real_path(dir);
        if self.chosen.iter().any(|name| name == entry.name) {
            return true;
        }
        let is_under_root = || self.roots.iter().any(|root| real.starts_with(root));
        self.chosen.is_empty() && (self.holders.contains(&real) || is_under_root())
    }
}
