//! A plugin's files in a trial, besides its skills.

use std::path::Path;

use super::install::Content;
use super::{Bodies, Installation};
use crate::agent::{PlacedPlugin, PluginParts, RunOptions};
use crate::files::for_reading;
use crate::skill::Ignores;
use crate::text::InputError;

impl Installation {
    /// Comes before the plugin's skills, which replace the copies of their own files.
    pub(super) fn add_plugin(
        &mut self,
        plugin: &PlacedPlugin,
        hooks: bool,
    ) -> Result<(), InputError> {
        let PlacedPlugin { source, root, is_chosen, parts } = plugin;
        self.plugins.push(root.clone());
        if self.takes_whole(plugin, hooks) {
            return self.copy_tree(source, root, &|_| true, 0);
        }
        // A body may call on any of the plugin's files, as far as its users would have them.
        if self.bodies == Bodies::Real {
            let mut ignores = Ignores::above(source);
            ignores.add(source);
            let is_shipped = |path: &Path| !is_dotted(path) && !ignores.cover(path);
            self.copy_tree(source, root, &is_shipped, 0)?;
        }
        let usual = PluginParts::USUAL_TEXTS.map(Path::new);
        if *is_chosen {
            let folders = usual.into_iter().chain([Path::new(PluginParts::MANIFEST_FOLDER)]);
            for part in folders {
                self.copy_part(plugin, part, &|_| true)?;
            }
        }
        let is_text =
            |path: &Path| path.is_dir() || path.extension().is_some_and(|end| end == "md");
        let mut texts = usual.into_iter().chain(parts.texts.iter().map(AsRef::as_ref));
        texts.try_for_each(|part| self.copy_part(plugin, part, &is_text))
    }

    /// Comes after the plugin's skills, one of which may be the plugin's whole folder.
    pub(super) fn finish_plugin(&mut self, plugin: &PlacedPlugin, options: &RunOptions) {
        let PlacedPlugin { root, is_chosen, parts, .. } = plugin;
        if !is_chosen {
            // Some file systems ignore case.
            let is_active = |path: &Path| {
                let top = path.strip_prefix(root).ok().and_then(|within| within.iter().next());
                top.is_some_and(|top| {
                    PluginParts::ACTIVE.iter().any(|name| top.eq_ignore_ascii_case(name))
                })
            };
            self.files.retain(|path, _| !is_active(path));
        }
        let text = |text: &str| Content::File { bytes: text.as_bytes().into(), executable: false };
        if !(*is_chosen && options.hooks) {
            self.files
                .extend(parts.stand_ins.iter().map(|(path, empty)| (root.join(path), text(empty))));
        }
        for folder in parts.folders.iter().map(|folder| root.join(folder)) {
            let next = self.files.range(folder.clone()..).next();
            if !next.is_some_and(|(path, _)| path.starts_with(&folder)) {
                self.files.insert(folder.join(".keep"), text(""));
            }
        }
    }

    fn takes_whole(&self, plugin: &PlacedPlugin, hooks: bool) -> bool {
        plugin.is_chosen && (hooks || self.bodies == Bodies::Real)
    }

    /// Copies a file or a folder of the plugin, unless it is git's or a link leads it astray.
    fn copy_part(
        &mut self,
        plugin: &PlacedPlugin,
        part: &Path,
        keeps: &dyn Fn(&Path) -> bool,
    ) -> Result<(), InputError> {
        let (from, to) = (plugin.source.join(part), plugin.root.join(part));
        let is_gits = part.iter().any(|name| name.eq_ignore_ascii_case(".git"));
        match for_reading(&from).ok().filter(|_| !is_gits) {
            Some(real) if real.is_dir() => self.copy_tree(&from, &to, keeps, 0),
            Some(real) if real.is_file() && keeps(&from) => self.copy_file(&from, to),
            _ => Ok(()),
        }
    }
}

fn is_dotted(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
