//! What lies around a roster's skills, from which `agent` works out what each agent would find.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The plugin and marketplace manifests under the roots and above them.
    pub manifests: Vec<PathBuf>,
    /// The plugins that `--plugin` chose. With none, all count.
    pub chosen_plugins: Vec<String>,
    /// The folders such as `.claude` under the roots, whether or not they hold a skill.
    pub agent_folders: Vec<PathBuf>,
    /// Set when the roster is what an agent has installed, and not just what lies under some paths.
    pub home: Option<Home>,
    /// The files of the rivals that the user added from elsewhere.
    pub added_rivals: FxHashSet<PathBuf>,
    /// The skills' folders with links resolved, as far as the search has already worked them out.
    pub(super) real_dirs: FxHashMap<OsString, PathBuf>,
}

/// Where an agent is started, and where it keeps its user's files.
#[derive(Clone, Debug)]
pub struct Home {
    /// Absolute, with links resolved.
    pub cwd: PathBuf,
    /// The user's home folder.
    pub user_dir: PathBuf,
    /// Such as `~/.claude`.
    pub agent_dir: PathBuf,
    /// Whether the agent's settings count. Without them no plugin is enabled.
    pub reads_settings: bool,
    /// Leave out the skills that the settings turn off.
    pub enabled_only: bool,
    /// Paths whose skills join the installed ones.
    pub extra_roots: Vec<PathBuf>,
}

impl Site {
    /// A skill's folder with links resolved.
    pub fn real_dir(&self, dir: &Path) -> PathBuf {
        self.real_dirs.get(dir.as_os_str()).cloned().unwrap_or_else(|| real_path(dir))
    }
}

/// `path` with links resolved, or as it is if it leads nowhere.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The target, if `text` is what git writes in place of a symbolic link that it may not make.
pub fn link_in_text<'a>(file: &Path, text: &'a str) -> Option<&'a str> {
    const MAX_PATH_BYTES: usize = 1024;
    let target = text.trim_end();
    let is_one_line = (1..MAX_PATH_BYTES).contains(&target.len()) && !target.contains('\n');
    let is_path =
        || target.starts_with("../") || file.parent().is_some_and(|dir| dir.join(target).exists());
    (is_one_line && is_path()).then_some(target)
}
