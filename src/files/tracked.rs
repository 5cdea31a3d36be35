//! Whether a path came with its repository.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::Repository;
use super::links::Route;
use crate::text::folder_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tracking {
    Tracked,
    Untracked,
    /// There is no repository, or nothing has ever been added to it.
    NoIndex,
}

/// The paths in a repository's index when it was last changed. `None` where git cannot read it.
type Listing = (Option<SystemTime>, Option<BTreeSet<PathBuf>>);

/// Whether git tracks what `path` leads to, or anything under that. Where git cannot read the
/// repository's index, the answer is yes.
pub fn is_tracked(path: &Path) -> bool {
    Route::of(path).map_or(true, |route| tracking(&route.end) == Tracking::Tracked)
}

/// `place` has no link above it.
pub fn tracking(place: &Path) -> Tracking {
    static LISTINGS: Mutex<BTreeMap<PathBuf, Listing>> = Mutex::new(BTreeMap::new());
    let Some(root) = repository_above(place) else { return Tracking::NoIndex };
    let git = root.join(".git");
    // The index of a worktree or a submodule lies elsewhere, and git will find it.
    let Ok(index) = if git.is_dir() { git.join("index") } else { git }.metadata() else {
        return Tracking::NoIndex;
    };
    let changed = index.modified().ok();
    let mut listings = LISTINGS.lock().unwrap_or_else(PoisonError::into_inner);
    if listings.get(root).is_none_or(|(listed, _)| *listed != changed) {
        let files = Repository::tracked_files(root);
        let files = files.map(|files| files.iter().map(|file| folded(file)).collect());
        listings.insert(root.to_owned(), (changed, files));
    }
    let Some((_, Some(files))) = listings.get(root) else { return Tracking::Tracked };
    let place = folded(place);
    match files.range(place.clone()..).next().is_some_and(|file| file.starts_with(&place)) {
        true => Tracking::Tracked,
        false => Tracking::Untracked,
    }
}

/// The nearest folder above `place` that holds `.git`.
pub fn repository_above(place: &Path) -> Option<&Path> {
    folder_of(place).ancestors().find(|folder| folder.join(".git").exists())
}

/// Where the disk ignores case, a link that is tracked as `skill.md` opens as `SKILL.md`.
fn folded(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}
