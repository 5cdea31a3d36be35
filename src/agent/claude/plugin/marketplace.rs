//! A marketplace: its entries, and the folder that each of them names.

use std::path::{Component, Path, PathBuf};

use super::manifest::{Kind, Manifest};
use crate::agent::survey::ManifestFault;
use crate::text::{Node, folder_of, resolve_path, shorten};

/// The kind of `source` object by which Codex names a folder. The other kinds are fetched.
const UNKNOWN_TO_CLAUDE: &str = "local";

pub struct Marketplace {
    pub manifest: Manifest,
    pub dir: PathBuf,
}

/// One plugin of a marketplace.
#[derive(Clone, Copy)]
pub struct MarketEntry<'a> {
    pub marketplace: &'a Marketplace,
    pub fields: &'a Node,
    pub name: &'a str,
}

/// Where an entry's plugin is.
pub enum Source {
    Folder(PathBuf),
    /// In another repository or a package.
    Remote,
    /// Claude Code refuses it. The folder is the one that was probably meant.
    Refused(Box<ManifestFault>, Option<PathBuf>),
}

impl Marketplace {
    pub fn read(file: &Path) -> Result<Self, Box<ManifestFault>> {
        Ok(Self { manifest: Manifest::read(file)?, dir: folder_of(folder_of(file)).to_owned() })
    }

    /// Why Claude Code refuses to add the marketplace.
    pub fn refusals(&self) -> Vec<ManifestFault> {
        let (manifest, root) = (&self.manifest, &self.manifest.root);
        let owner = manifest.lacks(root, "owner", Kind::Object);
        let owner = owner.or_else(|| manifest.lacks(root.get("owner")?, "name", Kind::Text));
        let plugins = manifest.lacks(root, "plugins", Kind::List);
        [manifest.bad_name(root), owner, plugins].into_iter().flatten().collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = MarketEntry<'_>> {
        let all = self.manifest.root.get("plugins").and_then(Node::items).unwrap_or_default();
        all.iter().map(move |fields| {
            let name = fields.get("name").and_then(Node::text).unwrap_or_default();
            MarketEntry { marketplace: self, fields, name }
        })
    }
}

impl MarketEntry<'_> {
    pub fn source(&self) -> Source {
        let Marketplace { manifest, dir } = self.marketplace;
        let refused = |node, message: String, help: String, meant: Option<&str>| {
            let meant = meant.filter(|path| stays_inside(path)).map(|path| resolve_path(dir, path));
            Source::Refused(manifest.fault(node, message, help).into(), meant)
        };
        let Some(node) = self.fields.get("source") else {
            let help = "add it, such as \"./plugins/NAME\"".into();
            return refused(self.fields, "`source` is missing".into(), help, None);
        };
        let Some(path) = node.text() else {
            if node.get("source").and_then(Node::text).is_some_and(|kind| kind != UNKNOWN_TO_CLAUDE)
            {
                return Source::Remote;
            }
            let help = "for a folder of this repository, give its path as a string".into();
            let meant = node.get("path").and_then(Node::text);
            return refused(
                node,
                "Claude Code does not know this kind of `source`".into(),
                help,
                meant,
            );
        };
        let shown = shorten(path, 80);
        let plugin_root =
            manifest.root.get("metadata").and_then(|all| all.get("pluginRoot")?.text());
        match plugin_root.filter(|root| stays_inside(root) && !path.contains('/')) {
            _ if !stays_inside(path) => {
                let message = format!("the source `{shown}` is outside the marketplace");
                refused(node, message, "move the plugin inside it".into(), None)
            }
            _ if path == "." || path.starts_with("./") => Source::Folder(resolve_path(dir, path)),
            Some(root) => Source::Folder(resolve_path(dir, root).join(path)),
            None => {
                let message = format!("the source `{shown}` does not start with `./`");
                refused(node, message, format!("write `./{shown}`"), Some(path))
            }
        }
    }

    /// Whether the plugin is the marketplace's own folder, which several entries may share.
    pub fn is_at_root(&self) -> bool {
        matches!(self.source(), Source::Folder(dir) if dir == self.marketplace.dir)
    }
}

pub fn stays_inside(path: &str) -> bool {
    let depth = Path::new(path).components().try_fold(0_usize, |depth, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    depth.is_some()
}
