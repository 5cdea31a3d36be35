//! What an agent's commands may reach, in terms that each agent's own sandbox is then given.

use std::path::{Path, PathBuf};

use super::Folders;

/// Commands write only in the trial's project and temporary folder. All paths are real ones.
#[derive(Clone, Debug, Default)]
pub struct Confinement {
    /// Out of sight, but for the trial's own folders and what is `readable`.
    pub hidden: Vec<PathBuf>,
    /// Where the machine's programs lie, for a sandbox that shows only what it is told to.
    pub system: Vec<PathBuf>,
    /// From `--allow-read`.
    pub readable: Vec<PathBuf>,
    /// From `--allow-host`. With none there is no network.
    pub hosts: Vec<String>,
    /// The names of the variables that hold keys.
    pub secret_names: Vec<String>,
}

/// What an agent's own sandbox can do, and what it needs.
#[derive(Clone, Copy)]
pub struct OwnSandbox {
    /// It can open some hosts and keep the rest closed.
    pub limits_hosts: bool,
    /// The programs that it needs on Linux, besides bubblewrap.
    pub needs: &'static [&'static str],
}

impl Confinement {
    /// Sandboxes put these in the project while a command runs, to keep it from making them.
    pub const PLACEHOLDERS: [&str; 15] = [
        ".agents",
        ".aws",
        ".bash_profile",
        ".bashrc",
        ".claude",
        ".codex",
        ".gitconfig",
        ".gitmodules",
        ".idea",
        ".mcp.json",
        ".profile",
        ".ripgreprc",
        ".vscode",
        ".zprofile",
        ".zshrc",
    ];

    /// The parts of a trial, outside its project, in which skills are installed.
    pub(super) fn installed(folders: &Folders) -> Vec<PathBuf> {
        let own = [&folders.project, &folders.home, &folders.tmp];
        let entries = std::fs::read_dir(&folders.root).into_iter().flatten().flatten();
        entries
            .map(|entry| entry.path())
            .filter(|path| path.is_dir() && !own.contains(&path))
            .collect()
    }
}

pub(super) fn text(path: &Path) -> String {
    path.to_string_lossy().into()
}
