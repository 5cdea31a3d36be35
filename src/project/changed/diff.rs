//! The files that changed since a ref, in the repositories that hold the tested paths.

use std::collections::{BTreeSet, HashMap};
use std::iter::once;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files::Repository;
use crate::skill::{SKILL_FILE, Skill};
use crate::text::{Decoded, git_root, real_place, show_path};

pub struct Diff {
    /// Each with the commit to compare with.
    repositories: Vec<(Repository, String)>,
    /// Absolute. A submodule or a link to a folder is one entry.
    files: BTreeSet<PathBuf>,
}

impl Diff {
    pub fn of(roots: &[PathBuf], since: &str) -> Result<Self> {
        let top = |root: &PathBuf| {
            git_root(root).ok_or_else(|| {
                let message = format!("{} is not in a git repository", show_path(root));
                Error::usage(message, "leave out --changed to test every skill")
            })
        };
        let mut diff = Self { repositories: Vec::new(), files: BTreeSet::new() };
        for top in roots.iter().map(top).collect::<Result<BTreeSet<_>>>()? {
            let repository = Repository::open(&top)?;
            let base = repository.base(since)?;
            diff.files.extend(repository.changed_files(&base)?);
            diff.repositories.push((repository, base));
        }
        // Running a skill by hand leaves these, and not every repository ignores them.
        diff.files.retain(|file| !file.iter().any(|name| name == "__pycache__"));
        Ok(diff)
    }

    /// Whether `file` changed, or the link or submodule that leads to it.
    pub fn has(&self, file: &Path) -> bool {
        let places = once(real_place(file)).chain(file.canonicalize().ok());
        let mut places = places.chain(std::path::absolute(file).ok());
        places.any(|place| place.ancestors().any(|path| self.files.contains(path)))
    }

    /// A file counts for the nearest skill above it.
    pub fn skills_touched<'a>(&self, skills: &'a [Skill]) -> impl Iterator<Item = &'a Skill> {
        let folders = skills.iter().flat_map(|skill| {
            let folders = once(&skill.dir).chain(&skill.copies);
            folders.filter_map(move |folder| Some((folder.canonicalize().ok()?, skill)))
        });
        let folders: HashMap<_, _> = folders.collect();
        let owner = |file: &PathBuf| file.ancestors().find_map(|path| folders.get(path).copied());
        let owners: Vec<_> = self.files.iter().filter_map(owner).collect();
        owners.into_iter().chain(skills.iter().filter(|skill| self.has(&skill.file)))
    }

    /// The files that are gone from under `roots`, or from beside a root that is a skill.
    pub fn deleted_near(&self, roots: &[PathBuf]) -> impl Iterator<Item = &PathBuf> {
        let roots: Vec<_> = roots.iter().filter_map(|root| root.canonicalize().ok()).collect();
        self.files.iter().filter(move |file| {
            let is_beside = |root: &Path| {
                root.parent() == file.ancestors().nth(2) && root.join(SKILL_FILE).is_file()
            };
            !file.exists() && roots.iter().any(|root| file.starts_with(root) || is_beside(root))
        })
    }

    /// The skill that `file` held at the ref, if it held one.
    pub fn old_skill(&self, file: &Path) -> Result<Option<Skill>> {
        let place = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        for (repository, base) in &self.repositories {
            if let Some(bytes) = repository.content(base, &place)? {
                return Ok(Decoded::from_bytes(bytes).map(|decoded| Skill::parse(file, decoded)));
            }
        }
        Ok(None)
    }
}
