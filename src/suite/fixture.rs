//! Files for a trial's folder, and the rule that keeps them inside it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::Fixture;
use crate::files::{for_reading, name_input, read_bytes};
use crate::text::{InputError, MIB, Order};

const MAX_BYTES: u64 = 64 * MIB;
const MAX_ENTRIES: usize = 20_000;
/// Git takes a folder for a repository only if these exist, and they may well be empty.
const GIT_FOLDERS: [&str; 2] = [".git/objects", ".git/refs"];

/// `path` in its plainest form, with `/`, if it names something inside the folder that it is
/// relative to. The answer is the same on every system, so `C:x` and `..\x` are refused on all.
pub fn confine(path: &str) -> Option<String> {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || path.starts_with(['/', '\\']) || path.starts_with("~/") || path.contains('\0') {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            // Windows drops trailing dots and spaces, and reads `C:` as a drive wherever it is pushed.
            _ if part.trim_end_matches(['.', ' ']).is_empty() => return None,
            _ if part.as_bytes().get(1) == Some(&b':') => return None,
            _ => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// Reads a whole tree, hidden files and `.git` included. Links inside it are read through.
pub fn read_fixture_dir(dir: &Path) -> Result<Fixture, InputError> {
    name_input(dir);
    let mut copier = Copier { takes_git: true, ..Copier::new(dir)? };
    if !copier.bound.is_dir() {
        return Err(InputError::new(
            dir,
            "is not a folder",
            "give a folder of files for the trials",
        ));
    }
    copier.add(dir, "")?;
    Ok(copier.files)
}

/// Gathers files from within one folder, up to the limits.
pub(super) struct Copier {
    pub files: Fixture,
    bound: PathBuf,
    /// Whether the `.git` of `bound` may be copied. That of a clone holds the user's tokens.
    takes_git: bool,
    bytes: u64,
    entries: usize,
    /// The real paths of the folders being read, to notice a link back to one of them.
    open: Vec<PathBuf>,
}

impl Copier {
    pub fn new(bound: &Path) -> Result<Self, InputError> {
        for_reading(bound)?;
        let bound = bound.canonicalize().map_err(unreadable(bound))?;
        Ok(Self {
            files: Fixture::new(),
            bound,
            takes_git: false,
            bytes: 0,
            entries: 0,
            open: Vec::new(),
        })
    }

    /// Adds the file or folder at `path` under the name `to`.
    pub fn add(&mut self, path: &Path, to: &str) -> Result<(), InputError> {
        let real = path.canonicalize().map_err(unreadable(path))?;
        let relink = "replace the link with a copy of what it leads to, or remove it";
        if !real.starts_with(&self.bound) {
            return Err(InputError::new(
                path,
                "is a link that leaves the fixture's folder",
                relink,
            ));
        }
        if !self.takes_git && real.starts_with(self.bound.join(".git")) {
            let help = "leave it out, or pass a repository with --fixture";
            return Err(InputError::new(path, "reaches into git's own folder", help));
        }
        if self.open.contains(&real) {
            return Err(InputError::new(path, "is a link to a folder that holds it", relink));
        }
        let metadata = fs::metadata(&real).map_err(unreadable(path))?;
        self.charge(path, if metadata.is_file() { metadata.len() } else { 0 })?;
        if metadata.is_dir() {
            self.open.push(real);
            let added = self.add_children(path, to);
            self.open.pop();
            return added;
        }
        // Sockets and pipes, such as that of git's file monitor, have no content to copy.
        if metadata.is_file() {
            let content = read_bytes(path, MAX_BYTES)?;
            if is_git_pointer(to, &content) {
                let help =
                    "use a full clone: git in a trial would change the repository it points to";
                return Err(InputError::new(
                    path,
                    "points to a repository outside the fixture",
                    help,
                ));
            }
            self.files.insert(to.to_owned(), content.into());
        }
        Ok(())
    }

    fn add_children(&mut self, folder: &Path, to: &str) -> Result<(), InputError> {
        let before = self.files.len();
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut names: Vec<_> =
            entries.map_err(unreadable(folder))?.iter().map(fs::DirEntry::file_name).collect();
        names.order();
        for name in names {
            let path = folder.join(&name);
            let plain = name.to_str().filter(|name| !name.contains('\\'));
            let inner =
                plain.and_then(|name| confine(&format!("./{to}/{name}"))).ok_or_else(|| {
                    InputError::new(&path, "has a name that not every system can hold", "rename it")
                })?;
            self.add(&path, &inner)?;
        }
        if self.files.len() == before && GIT_FOLDERS.iter().any(|name| to.ends_with(name)) {
            self.files.insert(format!("{to}/.keep"), [].into());
        }
        Ok(())
    }

    fn charge(&mut self, path: &Path, bytes: u64) -> Result<(), InputError> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.entries += 1;
        if self.bytes <= MAX_BYTES && self.entries <= MAX_ENTRIES {
            return Ok(());
        }
        let message = format!(
            "takes the fixture past the limit of {} MiB or {MAX_ENTRIES} files",
            MAX_BYTES / MIB
        );
        Err(InputError::new(path, message, "keep only the files that the prompts need"))
    }
}

/// Whether this is the `.git` file of a worktree or submodule whose repository lies elsewhere.
fn is_git_pointer(name: &str, content: &[u8]) -> bool {
    let Some(folder) = name.strip_suffix(".git").filter(|f| f.is_empty() || f.ends_with('/'))
    else {
        return false;
    };
    String::from_utf8_lossy(content).strip_prefix("gitdir:").map(str::trim).is_some_and(|target| {
        Path::new(target).has_root() || confine(&format!("{folder}{target}")).is_none()
    })
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> InputError + '_ {
    move |error| {
        InputError::new(
            path,
            format!("cannot be read: {error}"),
            "check the path and its permissions",
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
        let dir = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = dir.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        dir
    }

    fn names(dir: &Path) -> Vec<String> {
        read_fixture_dir(dir).unwrap().into_keys().collect()
    }

    #[test]
    fn paths_are_made_plain_or_refused() {
        for (path, plain) in [("a", "a"), ("./a//b/", "a/b"), ("a\\b", "a/b"), ("a/../..b", "..b")]
        {
            assert_eq!(confine(path).as_deref(), Some(plain));
        }
        for path in
            ["", ".", "..", "a/../..", "/a", "\\a", "..\\a", "C:a", "a/C:b", "~/a", ".. /a", "a\0"]
        {
            assert_eq!(confine(path), None, "{path:?}");
        }
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn a_confined_path_only_goes_down(path in r"([a.:~ /\\]|\.\./){0,12}") {
            if let Some(plain) = confine(&path) {
                let goes_down = |part| matches!(part, std::path::Component::Normal(_));
                prop_assert!(Path::new(&plain).components().all(goes_down));
                prop_assert!(!plain.contains('\\'));
            }
        }
    }

    #[test]
    fn a_repository_keeps_the_empty_folders_that_git_needs() {
        let dir = folder(&[(".git/HEAD", "ref: refs/heads/main"), ("src/a.rs", "")]);
        for empty in [".git/objects/pack", ".git/refs/heads", "build"] {
            fs::create_dir_all(dir.path().join(empty)).unwrap();
        }
        assert_eq!(
            names(dir.path()),
            [".git/HEAD", ".git/objects/.keep", ".git/refs/.keep", "src/a.rs"]
        );
    }

    #[test]
    fn a_worktree_is_refused_but_a_submodule_is_not() {
        let worktree = folder(&[(".git", "gitdir: /src/app/.git/worktrees/x\n")]);
        assert!(
            read_fixture_dir(worktree.path()).unwrap_err().message.contains("outside the fixture")
        );
        assert_eq!(
            names(folder(&[("lib/.git", "gitdir: ../.git/modules/lib\n")]).path()),
            ["lib/.git"]
        );
    }

    #[test]
    fn the_size_limit_is_named() {
        let dir = folder(&[]);
        fs::File::create(dir.path().join("big")).unwrap().set_len(MAX_BYTES + 1).unwrap();
        assert!(read_fixture_dir(dir.path()).unwrap_err().message.contains("limit of 64 MiB"));
    }

    #[cfg(unix)]
    #[test]
    fn links_are_read_through_unless_they_leave_or_loop() {
        let with_link = |target| {
            let dir = folder(&[("in/a", "text"), ("secret", "")]);
            std::os::unix::fs::symlink(target, dir.path().join("in/link")).unwrap();
            read_fixture_dir(&dir.path().join("in"))
        };
        assert_eq!(&*with_link("a").unwrap()["link"], b"text");
        assert!(
            with_link("../secret").unwrap_err().message.contains("leaves the fixture's folder")
        );
        assert!(with_link(".").unwrap_err().message.contains("a folder that holds it"));
    }
}
