//! One pass over a folder tree, for skills and for the files that might be suites.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rayon::prelude::*;

use super::SKILL_FILE;
use crate::text::{InputError, git_root};

/// Where agents keep skills. People often git-ignore these, and the agents read them all the same.
const AGENT_FOLDERS: [&str; 15] = [
    ".agent",
    ".agents",
    ".claude",
    ".cline",
    ".codex",
    ".copilot",
    ".cursor",
    ".factory",
    ".gemini",
    ".github",
    ".kiro",
    ".opencode",
    ".pi",
    ".qwen",
    ".windsurf",
];
const SUITE_FOLDERS: [&str; 4] = [".skill-lab", ".sklab", "evals", "tests"];
const NEVER_ENTERED: [&str; 8] =
    [".git", ".hg", ".skillcue", ".svn", ".venv", "__pycache__", "node_modules", "site-packages"];
/// A skill below one of these is test data wherever it lies.
const FIXTURE_FOLDERS: [&str; 5] =
    ["__fixtures__", "fixtures", "test-fixtures", "test_fixtures", "testdata"];
/// A skill below one of these, inside another skill, is that skill's sample or test data.
const BUNDLE_FOLDERS: [&str; 12] = [
    ".skill-lab",
    ".sklab",
    "__tests__",
    "assets",
    "evals",
    "examples",
    "fixture",
    "references",
    "samples",
    "templates",
    "test",
    "tests",
];
const DATA_EXTENSIONS: [&str; 9] =
    ["csv", "json", "json5", "jsonc", "jsonl", "ndjson", "tsv", "yaml", "yml"];

/// What lies under a folder. Every list is sorted, and paths start with the folder as given.
#[derive(Debug, Default)]
pub struct Walk {
    pub skill_files: Vec<PathBuf>,
    /// Skills that are only test data, and no part of the roster.
    pub fixture_skill_files: Vec<PathBuf>,
    /// A `skill.md`, in any case but the right one, in a folder with no SKILL.md.
    pub misnamed_files: Vec<PathBuf>,
    /// JSON, YAML and CSV files, and each `prompt.md`.
    pub data_files: Vec<PathBuf>,
    pub errors: Vec<InputError>,
    /// Every folder that was read, with links resolved, from the top down.
    pub folders: Vec<PathBuf>,
}

/// The part of `path` that ends in an agent's folder, such as `app/.claude`.
pub fn agent_folder(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| AGENT_FOLDERS.iter().any(|name| folder.ends_with(name)))
}

#[derive(Clone)]
struct Folder {
    path: PathBuf,
    /// `path` with links resolved, to match ignore rules and to notice a second visit.
    real: PathBuf,
    /// `None` inside an agent's folder, where ignore rules do not count.
    ignores: Option<Vec<Arc<Gitignore>>>,
    in_skill: bool,
    /// Whether skills below this folder are test data.
    holds_fixtures: bool,
    is_fixture: bool,
}

#[derive(Default)]
struct Contents {
    found: Walk,
    folders: Vec<Folder>,
    links: Vec<Folder>,
}

impl Walk {
    pub fn of(root: &Path) -> Self {
        let real = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let top = git_root(&real).unwrap_or_else(|| real.clone());
        let above = real.ancestors().skip(1).take_while(|folder| folder.starts_with(&top));
        let mut ignores: Vec<_> = above.map(read_ignores).collect();
        ignores.reverse();
        let ignores = agent_folder(&real).is_none().then_some(ignores);
        let start = Folder {
            path: root.to_owned(),
            real,
            ignores,
            in_skill: false,
            holds_fixtures: false,
            is_fixture: false,
        };

        let mut walk = Self::default();
        let mut seen = HashSet::new();
        let (mut level, mut links) = (vec![start], Vec::new());
        while !level.is_empty() {
            level.retain(|folder| seen.insert(folder.real.clone()));
            walk.folders.extend(level.iter().map(|folder| folder.real.clone()));
            let read: Vec<_> = level.par_drain(..).map(Folder::read).collect();
            for contents in read {
                walk.absorb(contents.found);
                level.extend(contents.folders);
                links.extend(contents.links);
            }
            // Links come last, so that a skill is known by its real place where that is in the tree.
            if level.is_empty() {
                links.sort_by(|a: &Folder, b| a.path.cmp(&b.path));
                level.append(&mut links);
            }
        }
        walk.skill_files.sort();
        walk.fixture_skill_files.sort();
        walk.misnamed_files.sort();
        walk.data_files.sort();
        walk.errors.sort_by(|a, b| a.file.cmp(&b.file));
        walk
    }

    pub fn absorb(&mut self, other: Self) {
        self.skill_files.extend(other.skill_files);
        self.fixture_skill_files.extend(other.fixture_skill_files);
        self.misnamed_files.extend(other.misnamed_files);
        self.data_files.extend(other.data_files);
        self.errors.extend(other.errors);
    }
}

impl Folder {
    fn read(mut self) -> Contents {
        let mut contents = Contents::default();
        let entries: Vec<_> = match fs::read_dir(&self.path) {
            Ok(entries) => entries
                .flatten()
                .filter_map(|entry| Some((entry.file_name(), entry.file_type().ok()?)))
                .collect(),
            Err(error) => {
                let error = InputError::new(
                    &self.path,
                    format!("cannot be read: {error}"),
                    "check its permissions",
                );
                contents.found.errors.push(error);
                return contents;
            }
        };
        if let Some(ignores) = &mut self.ignores
            && entries.iter().any(|(name, _)| name == ".gitignore")
        {
            ignores.push(read_ignores(&self.real));
        }
        if entries.iter().any(|(name, kind)| name == SKILL_FILE && !kind.is_dir()) {
            self.in_skill = true;
            let found = &mut contents.found;
            let list = if self.is_fixture {
                &mut found.fixture_skill_files
            } else {
                &mut found.skill_files
            };
            list.push(self.path.join(SKILL_FILE));
        }
        for (name, kind) in entries {
            let (path, label) = (self.path.join(&name), name.to_string_lossy());
            if kind.is_dir() {
                contents.folders.extend(self.child(path, self.real.join(&name), &label));
            } else if kind.is_symlink() && path.is_dir() {
                if is_worth_following(&path, &label)
                    && let Ok(real) = path.canonicalize()
                {
                    contents.links.extend(self.child(path, real, &label));
                }
            } else if is_data_file(&label) {
                contents.found.data_files.push(path);
            } else if label.eq_ignore_ascii_case(SKILL_FILE) && !self.in_skill && !self.is_fixture {
                contents.found.misnamed_files.push(path);
            }
        }
        contents
    }

    fn child(&self, path: PathBuf, real: PathBuf, name: &str) -> Option<Self> {
        let is_worktree_store = name == "worktrees" && self.path.ends_with(".claude");
        let for_agents = AGENT_FOLDERS.contains(&name);
        let always_read = for_agents || SUITE_FOLDERS.contains(&name);
        if NEVER_ENTERED.contains(&name)
            || is_worktree_store
            || (!always_read && self.ignores_child(name))
        {
            return None;
        }
        let starts_bundle =
            self.in_skill && BUNDLE_FOLDERS.contains(&name) && !self.path.ends_with("skills");
        let starts_fixtures =
            starts_bundle || (FIXTURE_FOLDERS.contains(&name) && !self.path.ends_with("skills"));
        Some(Self {
            path,
            real,
            ignores: if for_agents || name.starts_with(".sk") {
                None
            } else {
                self.ignores.clone()
            },
            in_skill: self.in_skill,
            holds_fixtures: self.holds_fixtures || starts_fixtures,
            is_fixture: self.holds_fixtures || starts_bundle,
        })
    }

    fn ignores_child(&self, name: &str) -> bool {
        let path = self.real.join(name);
        let nearest_first =
            self.ignores.iter().flatten().rev().filter(|rules| path.starts_with(rules.path()));
        let mut matches = nearest_first.map(|rules| rules.matched(&path, true));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}

fn read_ignores(folder: &Path) -> Arc<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    // Like git, pass over a missing file and lines that make no sense.
    builder.add(folder.join(".gitignore"));
    Arc::new(builder.build().unwrap_or_else(|_| Gitignore::empty()))
}

/// A link may lead anywhere, so follow only those that plainly lead to skills or suites.
fn is_worth_following(link: &Path, name: &str) -> bool {
    let is_skill = |folder: &Path| folder.join(SKILL_FILE).is_file();
    name == "skills"
        || AGENT_FOLDERS.contains(&name)
        || SUITE_FOLDERS.contains(&name)
        || is_skill(link)
        || fs::read_dir(link).into_iter().flatten().flatten().any(|entry| is_skill(&entry.path()))
}

fn is_data_file(name: &str) -> bool {
    let is_data = |(_, extension): (_, &str)| {
        DATA_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    name == "prompt.md" || name.rsplit_once('.').is_some_and(is_data)
}
