//! A run's private folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Installation;
use super::install::Content;
use crate::agent::{Folders, Setup};
use crate::files::Scratch;
use crate::suite::Fixture;
use crate::text::sha256_hex;

const MAX_LISTED_FILES: usize = 10_000;

/// It is removed when dropped.
pub struct Workspace {
    pub folders: Folders,
    _scratch: Scratch,
}

impl Workspace {
    pub fn create(installation: &Installation, fixture: &Fixture) -> io::Result<Self> {
        Self::of_series(None, installation, fixture)
    }

    /// Agents tell their model where they work, so only runs in one place send the same requests.
    pub fn of_series(
        series: Option<&str>,
        installation: &Installation,
        fixture: &Fixture,
    ) -> io::Result<Self> {
        let scratch = match series {
            Some(series) => Scratch::named("trial", &sha256_hex(series)[..10])?,
            None => Scratch::new("trial")?,
        };
        let root = scratch.path().to_owned();
        let [project, home, tmp] = ["project", "home", "tmp"].map(|name| root.join(name));
        let folders = Folders { root, project, home, tmp };
        let workspace = Self { folders, _scratch: scratch };
        workspace.fill(installation, fixture)?;
        Ok(workspace)
    }

    /// The files and folders in the project, nearest the top first, but for git's own.
    pub fn project_files(&self) -> Vec<String> {
        let project = &self.folders.project;
        let mut found = vec![PathBuf::new()];
        let mut next = 0;
        while next < found.len() && found.len() < MAX_LISTED_FILES {
            let folder = found[next].clone();
            if folder != Path::new(".git") && !project.join(&folder).is_symlink() {
                let entries = fs::read_dir(project.join(&folder)).into_iter().flatten().flatten();
                found.extend(
                    entries.take(MAX_LISTED_FILES).map(|entry| folder.join(entry.file_name())),
                );
            }
            next += 1;
        }
        found[1..].iter().map(|path| crate::text::show_path(path)).collect()
    }

    fn fill(&self, installation: &Installation, fixture: &Fixture) -> io::Result<()> {
        let Folders { root, project, home, tmp } = &self.folders;
        let git = project.join(".git");
        // A repository's root is where agents stop looking for skills in parent folders.
        for folder in [home, tmp, &git.join("objects"), &git.join("refs"), &git.join("hooks")] {
            fs::create_dir_all(folder)?;
        }
        let mut folders = HashSet::new();
        let mut write = |path: PathBuf, content: &Content| {
            if let Some(folder) =
                path.parent().filter(|folder| folders.insert(folder.to_path_buf()))
            {
                fs::create_dir_all(folder)?;
            }
            write_content(&path, content)
        };
        for (path, bytes) in &installation.vetted(fixture) {
            write(
                project.join(path),
                &Content::File { bytes: bytes.clone(), executable: bytes.starts_with(b"#!") },
            )?;
        }
        for (path, content) in &installation.files {
            write(root.join(path), content)?;
        }
        let append = |file: &str, text: &str| {
            File::options()
                .create(true)
                .append(true)
                .open(git.join(file))?
                .write_all(text.as_bytes())
        };
        if !fixture.contains_key(".git/HEAD") {
            // A confined Codex covers `config` and `hooks`. If they are missing, it makes and
            // removes them for each file that it reads, and two reads at once can lose a skill.
            append("config", "")?;
            return fs::write(git.join("HEAD"), "ref: refs/heads/main\n");
        }
        // The fixture's `git status` must show its own changes, and not ours.
        fs::create_dir_all(git.join("info"))?;
        append("config", "\n[core]\n\tfilemode = false\n")?;
        append("info/exclude", &format!("\n/{}/\n", installation.skills_folder))
    }
}

/// Makes a file that an agent needs in order to start.
pub fn set_up(path: &Path, setup: &Setup) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    match setup {
        Setup::Folder => fs::create_dir_all(path),
        Setup::Text(text) => fs::write(path, text),
        Setup::Script(text) => {
            write_content(path, &Content::File { bytes: text.as_bytes().into(), executable: true })
        }
        Setup::Link(original) => link(original, path),
    }
}

fn link(original: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(original, link);
    #[cfg(windows)]
    return std::os::windows::fs::symlink_file(original, link)
        .or_else(|_| std::fs::hard_link(original, link));
}

fn write_content(path: &Path, content: &Content) -> io::Result<()> {
    match content {
        #[cfg(unix)]
        Content::File { bytes, executable: true } => {
            fs::write(path, bytes)?;
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        }
        Content::File { bytes, .. } => fs::write(path, bytes),
        #[cfg(unix)]
        Content::Link(target) => std::os::unix::fs::symlink(target, path),
        #[cfg(not(unix))]
        Content::Link(target) => fs::copy(path.with_file_name(target), path).map(drop),
    }
}
