//! One pass over a folder tree, for skills and for the files that might be suites.

mod folder;
mod ignores;
mod names;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use folder::Folder;
pub use ignores::Ignores;
pub use names::{agent_folder, skills_folder};

use super::file::Child;
use crate::text::{InputError, Order};

/// What lies under a folder. Every list is sorted, and paths start with the folder as given.
#[derive(Debug, Default)]
pub struct Walk {
    pub skill_files: Vec<PathBuf>,
    /// Skills that are only test data, and no part of the roster.
    pub fixture_skill_files: Vec<PathBuf>,
    /// A `skill.md`, in any case but the right one, in a folder with no SKILL.md.
    pub misnamed_files: Vec<PathBuf>,
    /// JSON, YAML and CSV files, and each `prompt.md`.
    pub data_files: Vec<PathBuf>,
    /// The remaining files, without links. Unlike the other lists, it is in no order.
    pub other_files: Vec<PathBuf>,
    pub errors: Vec<InputError>,
    /// Every folder that was read, with links resolved, from the top down.
    pub folders: Vec<PathBuf>,
    /// For each SKILL.md, what lies in its folder.
    pub children: FxHashMap<OsString, Vec<Child>>,
    /// For each skill's folder, that folder with links resolved.
    pub real_dirs: FxHashMap<OsString, PathBuf>,
    /// The folders such as `.claude`, but for those in test data.
    pub agent_folders: Vec<PathBuf>,
}

impl Walk {
    pub fn of(root: &Path) -> Self {
        Self::from(Folder::top(root, true))
    }

    /// Takes in the folders that git ignores too.
    pub(super) fn of_all(root: &Path) -> Self {
        Self::from(Folder::top(root, false))
    }

    fn from(start: Folder) -> Self {
        let mut walk = Self::default();
        let mut seen = FxHashSet::default();
        let (mut level, mut links) = (vec![start], Vec::new());
        while !level.is_empty() {
            level.retain(|folder| seen.insert(folder.real.clone()));
            walk.folders.extend(level.iter().map(|folder| folder.real.clone()));
            let read: Vec<_> = level.par_drain(..).map(Folder::read).collect();
            for contents in read {
                walk.absorb(contents.found);
                level.extend(contents.folders);
                links.extend(contents.links);
            }
            // Links come last, so that a skill is known by its real place where that is in the tree.
            if level.is_empty() {
                links.order_by(|a: &Folder, b| a.path.cmp(&b.path));
                level.append(&mut links);
            }
        }
        walk.skill_files.order();
        walk.fixture_skill_files.order();
        walk.misnamed_files.order();
        walk.data_files.order();
        walk.errors.order_by(|a, b| a.file.cmp(&b.file));
        walk
    }

    pub fn absorb(&mut self, other: Self) {
        self.skill_files.extend(other.skill_files);
        self.fixture_skill_files.extend(other.fixture_skill_files);
        self.misnamed_files.extend(other.misnamed_files);
        self.data_files.extend(other.data_files);
        self.other_files.extend(other.other_files);
        self.errors.extend(other.errors);
        self.children.extend(other.children);
        self.real_dirs.extend(other.real_dirs);
        self.agent_folders.extend(other.agent_folders);
    }
}
