//! Which links may be followed: a link stays in the repository that holds it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::links::{Link, Route};
use super::named::named;
use super::tracked::{Tracking, repository_above, tracking};
use crate::text::{InputError, folder_of, show_path};

const SKILL_FILE: &str = "SKILL.md";
/// A folder that holds one of these is a skill or a plugin.
const SKILL_MARKS: [&str; 3] = [SKILL_FILE, ".claude-plugin", ".codex-plugin"];

/// Where `path` really lies, if it may be read.
pub fn for_reading(path: &Path) -> Result<PathBuf, InputError> {
    let Route { end, links } = route(path)?;
    let is_barred =
        |link: &&Link| leaves(link) && !is_to_named(link) && !installs_skill(link, &end);
    match links.iter().find(is_barred) {
        None => Ok(end),
        Some(link) => {
            let target = if link.target.is_dir() { &link.target } else { folder_of(&link.target) };
            let help = format!(
                "to include it on purpose, add {} as a PATH; or replace the link with a copy",
                show_path(target)
            );
            Err(refusal(path, link, "read", help))
        }
    }
}

/// Where `path` really lies, if it may be written to or removed. It need not exist.
pub fn for_writing(path: &Path) -> Result<PathBuf, InputError> {
    let Route { end, links } = route(path)?;
    let help = "remove the link; to write there on purpose, name the place that it leads to";
    // A repository can guess what else is named, and aim its state folder at that.
    let is_users = |link: &Link| is_to_named(link) && tracking(&link.place) != Tracking::Tracked;
    match links.iter().find(|link| leaves(link) && !is_users(link)) {
        None => Ok(end),
        Some(link) => Err(refusal(path, link, "written to", help.into())),
    }
}

/// Whether `path`, which a repository's file gave, really is a part of `folder`.
pub fn lies_in(path: &Path, folder: &Path) -> bool {
    let ends = Route::of(path).ok().zip(Route::of(folder).ok());
    ends.is_some_and(|(path, folder)| is_part_of(&path.end, &folder.end))
}

fn route(path: &Path) -> Result<Route, InputError> {
    Route::of(path).map_err(|error| {
        InputError::new(path, format!("cannot be reached: {error}"), "check the path and its links")
    })
}

fn refusal(path: &Path, link: &Link, action: &str, help: String) -> InputError {
    let text = show_path(&fs::read_link(&link.place).unwrap_or_else(|_| link.target.clone()));
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let place = show_path(link.place.strip_prefix(here).unwrap_or(&link.place));
    let what = if path.is_symlink() { "is".into() } else { format!("is behind {place},") };
    let message =
        format!("{what} a link to {text}, outside the repository, so it was not {action}");
    InputError::new(path, message, help)
}

/// Whether the link leads out of its repository, and is not known to be the user's own.
fn leaves(Link { place, target }: &Link) -> bool {
    let named = named();
    // Some keep their whole home folder in git, and that makes no download a part of it.
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    let repository = repository_above(place).filter(|root| Some(*root) != home.as_deref());
    let above = || place.ancestors().skip(1);
    let is_own = |folder: &Path| {
        named.own_folders.contains(folder) && repository.is_none_or(|root| folder.starts_with(root))
    };
    if named.links.contains(place) || above().any(is_own) {
        return false;
    }
    let here = Path::new(".").canonicalize().ok().filter(|here| place.starts_with(here));
    let root = repository
        .or_else(|| above().filter(|folder| named.places.contains(*folder)).last())
        .or_else(|| above().find(|folder| folder.join(SKILL_FILE).symlink_metadata().is_ok()))
        .or(here.as_deref());
    root.is_some_and(|root| !is_part_of(target, root))
}

/// Whether the link leads into a place that the user has named.
fn is_to_named(Link { place, target }: &Link) -> bool {
    let named = named();
    // A named folder that holds the link too, such as one of many clones, says nothing for it.
    target.ancestors().any(|folder| {
        named.places.contains(folder) && !place.starts_with(folder) && is_part_of(target, folder)
    })
}

/// `.git` is no part of a folder: it holds the user's tokens and hooks.
fn is_part_of(path: &Path, folder: &Path) -> bool {
    let is_git = |within: &Path| within.iter().any(|name| name.eq_ignore_ascii_case(".git"));
    path.strip_prefix(folder).is_ok_and(|within| !is_git(within))
}

/// Whether the user made this link to install a skill of their own, and `end` is a part of that.
fn installs_skill(Link { place, target }: &Link, end: &Path) -> bool {
    let is_skill = |folder: &Path| SKILL_MARKS.iter().any(|mark| folder.join(mark).exists());
    // Tools such as Stow link each file or subfolder of a skill by itself, under its own name.
    let is_namesake = place.file_name() == target.file_name();
    let leads_to_skill = if end.is_dir() && holds_skills(end, 3) {
        true
    } else if place.ends_with(SKILL_FILE) && !is_namesake {
        has_description(target)
    } else {
        end.ancestors()
            .any(|folder| (is_namesake || folder.starts_with(target)) && is_skill(folder))
    };
    leads_to_skill && tracking(place) != Tracking::Tracked
}

fn holds_skills(folder: &Path, depth: usize) -> bool {
    let children = || fs::read_dir(folder).into_iter().flatten().flatten();
    folder.join(SKILL_FILE).is_file()
        || (depth > 0 && children().any(|child| holds_skills(&child.path(), depth - 1)))
}

/// Whether a file of another name starts as a SKILL.md does.
fn has_description(file: &Path) -> bool {
    let mut head = Vec::new();
    let is_read = file.is_file()
        && fs::File::open(file).and_then(|file| file.take(8192).read_to_end(&mut head)).is_ok();
    let head = String::from_utf8_lossy(&head);
    let mut lines = head.trim_start_matches('\u{feff}').trim_start().lines().map(str::trim_end);
    is_read
        && lines.next() == Some("---")
        && lines.take_while(|line| *line != "---").any(|line| line.starts_with("description:"))
}
