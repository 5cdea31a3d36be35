//! Paths as reports show them.

use std::path::{self, Path, PathBuf};

/// The path as the user gave it, with `/` on every system and no leading `./`.
pub fn show_path(path: &Path) -> String {
    let path = path.strip_prefix(".").unwrap_or(path);
    if path.as_os_str().is_empty() {
        return ".".into();
    }
    path.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

/// The nearest folder at or above `path` that holds `.git`, as an absolute path.
pub fn git_root(path: &Path) -> Option<PathBuf> {
    let path = path.canonicalize().ok()?;
    path.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned)
}
