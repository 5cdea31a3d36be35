//! Paths as reports show them.

use std::path::{self, Component, Path, PathBuf};

/// The path as the user gave it, with `/` on every system and no leading `./`.
pub fn show_path(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path);
    if path.as_os_str().is_empty() {
        return ".".into();
    }
    let shown = path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/");
    if cfg!(windows) { without_verbatim_prefix(shown) } else { shown }
}

/// For a message about a path that skillcue found itself: from the working folder, if one git
/// repository holds both.
pub fn show_from_here(path: &Path) -> String {
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    match git_root(&here) {
        Some(root) if path.starts_with(&root) => show_path(&relative_to(&here, path)),
        _ => show_path(path),
    }
}

/// Windows resolves a path to a form such as `//?/C:/skills`, which nobody types.
fn without_verbatim_prefix(shown: String) -> String {
    match (shown.strip_prefix("//?/UNC/"), shown.strip_prefix("//?/")) {
        (Some(share), _) => format!("//{share}"),
        (_, Some(rest)) if rest.get(1..2) == Some(":") => rest.into(),
        _ => shown,
    }
}

/// The folder that holds `path`; `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The nearest folder at or above `path` that holds `.git`, as an absolute path.
pub fn git_root(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    path.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}

/// The name of the git repository that holds `path`. With none, it is the working directory's if
/// that holds `path`, and else the folder's own. `None` if there is nothing at `path`.
pub fn repository_name(path: &Path) -> Option<String> {
    let path = path.canonicalize().ok()?;
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).ok();
    let top = git_root(&path).or(here.filter(|here| path.starts_with(here)));
    let top = top.as_deref().unwrap_or(if path.is_dir() { &path } else { folder_of(&path) });
    Some(top.file_name()?.to_string_lossy().into())
}

/// Absolute, with the links above `path` resolved and not `path` itself, which need not exist.
pub fn real_place(path: &Path) -> PathBuf {
    let path = resolve_path(&std::env::current_dir().unwrap_or_default(), path);
    let real =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real).unwrap_or_else(|| path.clone())
}

/// `path` from `base`, without `.` and `..`. Links stay as they are, so the disk is not consulted.
pub fn resolve_path(base: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut resolved = base.to_owned();
    for part in path.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(part),
        }
    }
    resolved
}

/// The way from `base` to `path`, both absolute and resolved. With no folder in common, it is `path`.
pub fn relative_to(base: &Path, path: &Path) -> PathBuf {
    let mut shared = base.ancestors().enumerate();
    match shared.find_map(|(up, top)| Some((up, path.strip_prefix(top).ok()?))) {
        Some((up, rest)) => {
            std::iter::repeat_n(Component::ParentDir, up).chain(rest.components()).collect()
        }
        None => path.to_owned(),
    }
}

/// The folders above `path`, nearest first. They are relative if `path` is.
pub fn folders_above(path: &Path) -> Vec<PathBuf> {
    let base = std::env::current_dir().unwrap_or_default();
    let from_base = |folder: &Path| {
        let mut shared = base.ancestors().enumerate().filter(|_| path.is_relative());
        match shared.find_map(|(up, top)| Some((up, folder.strip_prefix(top).ok()?))) {
            Some((0, rest)) => Path::new(".").join(rest),
            Some((up, rest)) => std::iter::repeat_n(Path::new(".."), up).chain([rest]).collect(),
            None => folder.to_owned(),
        }
    };
    resolve_path(&base, path).ancestors().skip(1).map(from_base).collect()
}

/// [`folders_above`], up to and including the git root. `None` outside a repository.
pub fn folders_up_to_git_root(path: &Path) -> Option<Vec<PathBuf>> {
    let is_root = |folder: &Path| folder.join(".git").exists();
    if is_root(path) {
        return Some(Vec::new());
    }
    let mut folders = folders_above(path);
    folders.truncate(folders.iter().position(|folder| is_root(folder))? + 1);
    Some(folders)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_resolved_windows_path_is_shown_as_it_is_typed() {
        let shown = |path: &str| without_verbatim_prefix(path.into());
        assert_eq!(shown("//?/C:/skills"), "C:/skills");
        assert_eq!(shown("//?/UNC/host/share/skills"), "//host/share/skills");
        assert_eq!(shown("//?/Volume{1}/skills"), "//?/Volume{1}/skills");
    }
}
