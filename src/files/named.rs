//! The paths that the user has named, in a flag or to the library.
//!
//! They hold for the rest of the process, like its other rights. Never name a path that was read
//! from a repository's file.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::links::Route;
use super::tracked::{Tracking, tracking};

/// Every path in it is absolute, and has no link above it.
pub struct Named {
    /// The links that named paths pass through.
    pub links: BTreeSet<PathBuf>,
    /// Where named paths end.
    pub places: BTreeSet<PathBuf>,
    /// Folders in which only the user makes links.
    pub own_folders: BTreeSet<PathBuf>,
}

static NAMED: RwLock<Named> = RwLock::new(Named {
    links: BTreeSet::new(),
    places: BTreeSet::new(),
    own_folders: BTreeSet::new(),
});

pub fn named() -> RwLockReadGuard<'static, Named> {
    NAMED.read().unwrap_or_else(PoisonError::into_inner)
}

fn named_mut() -> RwLockWriteGuard<'static, Named> {
    NAMED.write().unwrap_or_else(PoisonError::into_inner)
}

/// For a PATH or another input. It is followed wherever it leads, and links may lead into it.
pub fn name_input(path: &Path) {
    // Whoever opens the path will report what is wrong with it.
    let Ok(Route { end, links }) = Route::of(path) else { return };
    // Without git, a `skills` folder in the working directory is what shows a project's top.
    let is_project = |here: &PathBuf| {
        end.starts_with(here.join("skills")) && env::home_dir().as_ref() != Some(here)
    };
    let project = Path::new(".").canonicalize().ok().filter(is_project);
    let mut named = named_mut();
    named.links.extend(links.into_iter().map(|link| link.place));
    named.places.extend(project.into_iter().chain([end]));
}

/// For a file of the user's own, such as an agent's settings. It is followed wherever it leads, and
/// no other link may lead to it.
pub fn name_own_file(path: &Path) {
    let links = Route::of(path).map(|route| route.links).unwrap_or_default();
    named_mut().links.extend(links.into_iter().map(|link| link.place));
}

/// For a file or folder to write to. A repository can guess a name such as `report.json`, so a
/// link on the way is followed only where git shows that it did not come with the repository.
pub fn name_output(path: &Path) {
    let links = Route::of(path).map(|route| route.links).unwrap_or_default();
    let places = links.into_iter().map(|link| link.place);
    let own: Vec<_> = places.filter(|link| tracking(link) == Tracking::Untracked).collect();
    named_mut().links.extend(own);
}

/// For a folder of the user's own, such as `~/.claude`. Its links are followed, but for those of
/// any repository inside it.
pub fn name_own_folder(folder: &Path) {
    let Ok(Route { end, links }) = Route::of(folder) else { return };
    let mut named = named_mut();
    named.links.extend(links.into_iter().map(|link| link.place));
    named.own_folders.insert(end);
}
