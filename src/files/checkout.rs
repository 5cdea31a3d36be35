//! A scratch copy of a repository as it was at a git ref.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Repository, Scratch, for_reading};
use crate::error::{Error, Result};
use crate::text::{git_root, real_place, show_path};

/// Removed when it is dropped. Submodules are empty in it.
pub struct Checkout {
    /// The tops of the working tree and of the copy, with links resolved.
    original: PathBuf,
    copy: PathBuf,
    _scratch: Scratch,
}

impl Checkout {
    /// Copies the repository that holds `path`, at the commit where the current branch left `name`.
    /// The repository is not written to, and none of its hooks or filters runs.
    pub fn of(path: &Path, name: &str) -> Result<Self> {
        let original = git_root(path).ok_or_else(|| {
            let message = format!(
                "`{name}` is not a file, and {} is not in a git repository",
                show_path(path)
            );
            Error::usage(message, "give a report that `--format json` wrote")
        })?;
        let repository = Repository::open(&original)?;
        let commit = repository.base(name)?;
        let temporary = std::env::temp_dir();
        let scratch = Scratch::new("checkout").map_err(Error::writing(&temporary))?;
        let top = scratch.path().canonicalize().map_err(Error::writing(&temporary))?;
        // A skill at the top of a repository is named after its folder.
        let copy = top.join("tree").join(original.file_name().unwrap_or_default());
        // Searches for settings and skills stop at a `.git`, as they do in the original.
        fs::create_dir_all(copy.join(".git")).map_err(Error::writing(&copy))?;
        // Git cannot read an index without its repository, so every link here counts as tracked.
        repository.export(&commit, &copy, &copy.join(".git/index"))?;
        Ok(Self { original, copy, _scratch: scratch })
    }

    /// Where a path of the working tree lies in the copy, if it was there at the ref. The user
    /// named today's path, and not a link that stood in its place then.
    pub fn copy_of(&self, path: &Path) -> Option<PathBuf> {
        let real = path.canonicalize().unwrap_or_else(|_| real_place(path));
        let within = real.strip_prefix(&self.original).ok()?;
        let copy: PathBuf = self.copy.iter().chain(within).collect();
        (copy.exists() && for_reading(&copy).is_ok()).then_some(copy)
    }

    /// `text` with each path into the copy made that of the working tree.
    pub fn restore(&self, text: &str) -> String {
        text.replace(&show_path(&self.copy), &show_path(&self.original))
    }
}

/// Whether `word` is a file or folder, and no git ref. A repository could otherwise plant one that
/// is called `main`.
pub fn is_path_and_no_ref(word: &Path) -> bool {
    let is_ref = |root: PathBuf| {
        Repository::open(&root).is_ok_and(|git| git.base(&word.to_string_lossy()).is_ok())
    };
    word.exists() && !git_root(Path::new(".")).is_some_and(is_ref)
}
