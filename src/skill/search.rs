//! What a PATH stands for, and which skills lie beside it.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::plugin::manifest_owner;
use super::{SKILL_FILE, Walk, agent_folder};
use crate::settings::Settings;
use crate::text::{InputError, Order, folder_of, git_root, real_place};

/// The folder that `path` stands for, and what is in it.
pub fn search(path: &Path) -> Result<(PathBuf, Walk), InputError> {
    let help = "give a SKILL.md, a skill's folder, or a folder above some skills";
    let metadata = fs::metadata(path)
        .map_err(|error| InputError::new(path, format!("cannot be read: {error}"), help))?;
    if let Some(folder) = manifest_owner(path).or(metadata.is_dir().then_some(path)) {
        return Ok((folder.to_owned(), walk(folder)));
    }
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
        let help = format!("{help}; a suite goes after --suite");
        return Err(InputError::new(path, "is not a skill", help));
    }
    let folder = folder_of(path);
    let walk = if path.ends_with(SKILL_FILE) { Walk::of(folder) } else { Walk::default() };
    Ok((folder.to_owned(), Walk { skill_files: vec![path.to_owned()], ..walk }))
}

/// The SKILL.md of each folder beside the skill at `dir`, and its own.
pub fn sibling_files(dir: &Path) -> Vec<PathBuf> {
    let above = if dir.file_name().is_some() { folder_of(dir).to_owned() } else { dir.join("..") };
    // Clones that lie side by side are installed together only in an agent's folder. A submodule
    // is part of the repository around it.
    let is_installed = agent_folder(&real_place(&above.join(SKILL_FILE))).is_some();
    let is_separate = |folder: &Path| {
        let git = folder.join(".git");
        !is_installed && (git.is_dir() || (git.exists() && git_root(&above).is_none()))
    };
    if is_separate(dir) {
        return Vec::new();
    }
    let excluded = Settings::excluded_under(&above);
    let is_sibling = |file: &PathBuf| {
        file.is_file()
            && !is_separate(folder_of(file))
            && !excluded.as_ref().is_some_and(|globs| globs.matches(file))
    };
    let folders = fs::read_dir(&above).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        folders.map(|entry| entry.path().join(SKILL_FILE)).filter(is_sibling).collect();
    files.order();
    files
}

/// Keeps the first of the paths that lead to one file in one folder.
pub fn drop_repeats<const N: usize>(lists: [&mut Vec<PathBuf>; N]) {
    let mut seen = HashSet::new();
    for list in lists {
        list.retain(|file| {
            let folder =
                file.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
            seen.insert((folder, file.file_name().map(ToOwned::to_owned)))
        });
    }
}

/// Where git ignores every skill, as `*` does in a home folder, they are still what the user means.
fn walk(folder: &Path) -> Walk {
    let heeding = Walk::of(folder);
    if !heeding.skill_files.is_empty() {
        return heeding;
    }
    Some(Walk::of_all(folder)).filter(|all| !all.skill_files.is_empty()).unwrap_or(heeding)
}
