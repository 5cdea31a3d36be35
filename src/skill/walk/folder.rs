//! Reading one folder: what it holds, and which of its subfolders to enter.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ignores::{IGNORE_FILE, Ignores};
use super::{Walk, names};
use crate::files::{for_reading, read_text};
use crate::settings::{PathGlobs, Settings};
use crate::skill::file::{Child, SKILL_FILE, children_of};
use crate::text::{InputError, MIB};

pub struct Folder {
    pub path: PathBuf,
    /// `path` with links resolved, to match ignore rules and to notice a second visit.
    pub real: PathBuf,
    /// `None` where ignore rules do not count.
    ignores: Option<Ignores>,
    /// The setting `exclude`.
    excluded: Option<Arc<PathGlobs>>,
    is_top: bool,
    in_skill: bool,
    /// Whether skills below this folder are test data.
    holds_fixtures: bool,
    is_fixture: bool,
}

#[derive(Default)]
pub struct Contents {
    pub found: Walk,
    pub folders: Vec<Folder>,
    pub links: Vec<Folder>,
}

impl Folder {
    /// Where a search starts.
    pub fn top(path: &Path, heeds_ignores: bool) -> Self {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let heeds_ignores = heeds_ignores && names::agent_folder(&real).is_none();
        Self {
            path: path.to_owned(),
            ignores: heeds_ignores.then(|| Ignores::above(&real)),
            excluded: Settings::excluded_under(&real).map(Arc::new),
            real,
            is_top: true,
            in_skill: false,
            holds_fixtures: false,
            is_fixture: false,
        }
    }

    pub fn read(mut self) -> Contents {
        let mut contents = Contents::default();
        let entries = self.entries().unwrap_or_else(|error| {
            contents.found.errors.push(error);
            Vec::new()
        });
        let has_file = |wanted| entries.iter().any(|(name, kind)| name == wanted && !kind.is_dir());
        if !self.is_top && (has_file("pyvenv.cfg") || (has_file(".git") && self.is_worktree())) {
            return contents;
        }
        if let Some(ignores) = self.ignores.as_mut().filter(|_| has_file(IGNORE_FILE)) {
            ignores.add(&self.real);
        }
        if has_file(SKILL_FILE) && !self.excludes(SKILL_FILE) {
            self.in_skill = true;
            let Walk { skill_files, fixture_skill_files, children, .. } = &mut contents.found;
            let list = if self.is_fixture { fixture_skill_files } else { skill_files };
            let file = self.path.join(SKILL_FILE);
            children.insert(file.clone().into(), entries.clone());
            list.push(file);
            contents.found.real_dirs.insert(self.path.clone().into(), self.real.clone());
        }
        for (name, kind) in entries.into_iter().filter(|(name, _)| !self.excludes(name)) {
            let (path, label) = (self.path.join(&name), name.to_string_lossy());
            if names::is_agent_folder(&label) && !self.holds_fixtures && !self.in_skill {
                contents.found.agent_folders.push(path.clone());
            }
            if kind.is_dir() {
                contents.folders.extend(self.child(path, self.real.join(&name), &label));
            } else if kind.is_symlink() && path.is_dir() {
                let real = self.link_target(&path, &label);
                let Some(link) = real.and_then(|real| self.child(path, real, &label)) else {
                    continue;
                };
                match for_reading(&link.path) {
                    Ok(_) => contents.links.push(link),
                    Err(refusal) => contents.found.errors.push(refusal),
                }
            } else if names::is_data_file(&label) {
                contents.found.data_files.push(path);
            } else if label.eq_ignore_ascii_case(SKILL_FILE) && !self.in_skill && !self.is_fixture {
                contents.found.misnamed_files.push(path);
            } else if kind.is_file() && name != SKILL_FILE && !names::is_litter(&label) {
                contents.found.other_files.push(path);
            }
        }
        contents
    }

    fn excludes(&self, name: impl AsRef<Path>) -> bool {
        self.excluded.as_ref().is_some_and(|globs| globs.matches_real(&self.real.join(name)))
    }

    fn entries(&self) -> Result<Vec<Child>, InputError> {
        children_of(&self.path).map_err(|error| {
            let help = "check its permissions, or list it in .gitignore to leave it out";
            InputError::new(&self.path, format!("cannot be read: {error}"), help)
        })
    }

    /// Whether it is another checkout of the repository around it, unlike a submodule.
    fn is_worktree(&self) -> bool {
        let main_checkout = || {
            let pointer = read_text(&self.path.join(".git"), MIB).ok()?.text.replace('\\', "/");
            let (top, _) = pointer.strip_prefix("gitdir:")?.split_once(".git/worktrees/")?;
            self.real.join(top.trim()).canonicalize().ok()
        };
        main_checkout().is_some_and(|top| self.real.starts_with(top))
    }

    fn child(&self, path: PathBuf, real: PathBuf, name: &str) -> Option<Self> {
        let among_skills = self.path.ends_with("skills");
        let is_ignored =
            || self.ignores.as_ref().is_some_and(|all| all.cover(&self.real.join(name)));
        // A rule such as `build/` is not meant for the skill `skills/build`.
        let is_spared = || names::is_always_read(name) || (among_skills && is_skill(&path));
        if names::is_never_entered(name)
            || (name == "worktrees" && self.path.ends_with(".claude"))
            || (is_ignored() && !is_spared())
        {
            return None;
        }
        let is_fixture =
            self.holds_fixtures || (!among_skills && names::is_bundle(name, self.in_skill));
        Some(Self {
            path,
            real,
            ignores: self.ignores.clone().filter(|_| !names::escapes_ignores(name)),
            excluded: self.excluded.clone(),
            is_top: false,
            in_skill: self.in_skill,
            holds_fixtures: is_fixture || (!among_skills && names::holds_fixtures(name)),
            is_fixture,
        })
    }

    /// A link may lead anywhere, so follow only those that plainly lead to skills, plugins or
    /// suites, and none that leads back up.
    fn link_target(&self, link: &Path, name: &str) -> Option<PathBuf> {
        let real = link.canonicalize().ok().filter(|real| !self.real.starts_with(real))?;
        let mut entries = fs::read_dir(link).into_iter().flatten().flatten();
        let is_worth_it = name == "skills"
            || names::is_always_read(name)
            || is_skill(link)
            || link.join(".claude-plugin").is_dir()
            || entries.any(|entry| is_skill(&entry.path()));
        is_worth_it.then_some(real)
    }
}

fn is_skill(folder: &Path) -> bool {
    folder.join(SKILL_FILE).is_file()
}
