//! A copy of a roster's layout, for an agent to be asked what it lists there.
//!
//! It holds the skills' and commands' Markdown, the links that lead to them, and what each agent
//! adds from its manifests and settings. No other file is copied, so nothing in it can be run.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::{Project, Role, Scope, Survey};
use crate::agent::{Agent, Cause};
use crate::files::read_text;
use crate::skill::{Roster, SKILL_FILE, real_path, skills_folder};
use crate::text::{MIB, Order, folder_of};

/// The agent's working directory.
const PROJECT: &str = "project";
/// Holds what lies outside the project, each file under its whole path.
const ELSEWHERE: &str = "elsewhere";
/// The bundled file that changes what an agent lists.
const CODEX_FILE: &str = "agents/openai.yaml";

/// Paths are from the root of a sandbox.
#[derive(Default)]
pub struct Replica {
    pub files: BTreeMap<PathBuf, Piece>,
    /// The marketplaces to add, in order.
    pub marketplaces: Vec<LocalMarketplace>,
    /// The folder that `project` stands for, with links resolved.
    top: Option<PathBuf>,
    /// Whether skills from source folders must be linked in, and not lie in the project.
    pub(in crate::agent) keeps_sources_out: bool,
}

pub enum Piece {
    Bytes(Vec<u8>),
    /// To a relative path that stays within the replica.
    Link(PathBuf),
}

#[derive(Clone, Debug)]
pub struct LocalMarketplace {
    pub name: String,
    pub dir: PathBuf,
    /// The plugins to enable.
    pub plugins: Vec<String>,
}

impl Replica {
    pub fn of(roster: &Roster, agent: Agent, survey: &Survey) -> Self {
        let mut replica = Self { top: top(roster, survey), ..Self::default() };
        (agent.places().replicate)(&mut replica, roster, survey);
        let installed = replica.in_project(agent.spec().skills_folder);
        let (sources, in_place): (Vec<_>, Vec<_>) =
            survey.entries.iter().partition(|entry| entry.scope == Some(Scope::Source));
        for entry in in_place {
            replica.mirror_file(&entry.file);
            if let Role::Skill(index) = entry.role {
                roster.skills[index]
                    .dirs()
                    .for_each(|dir| replica.mirror_file(&dir.join(SKILL_FILE)));
            }
            // The skills of a second project are taken as installed in the first.
            let dir = folder_of(&entry.file);
            if entry.scope == Some(Scope::Project)
                && matches!(entry.role, Role::Skill(_) | Role::Copy(_))
                && skills_folder(dir).is_some_and(|folder| !replica.is_in_project(folder))
            {
                let target = replica.mirror_folder(dir);
                replica.link(installed.join(&entry.folder), &target);
            }
        }
        let flat = survey.strays.iter().filter(|stray| stray.cause == Cause::FlatFile);
        flat.for_each(|stray| replica.mirror_file(&stray.path));
        for entry in sources {
            let mut dir = installed.join(&entry.folder);
            if replica.keeps_sources_out {
                let outside = Path::new("sources").join(&entry.folder);
                replica.link(std::mem::replace(&mut dir, outside.clone()), &outside);
            }
            if !replica.files.contains_key(&dir) {
                replica.copy(&entry.file, dir.join(SKILL_FILE));
            }
        }
        replica
    }

    /// Where a folder of the project, such as `.claude`, really lies.
    pub(in crate::agent) fn in_project(&mut self, folder: &str) -> PathBuf {
        match self.top.clone() {
            Some(top) => self.mirror_folder(&top.join(folder)),
            None => Path::new(PROJECT).join(folder),
        }
    }

    pub(in crate::agent) fn write(&mut self, path: PathBuf, text: String) {
        self.files.insert(path, Piece::Bytes(text.into()));
    }

    /// Adds each link on the way to `dir`, and returns the place that they lead to.
    pub(in crate::agent) fn mirror_folder(&mut self, dir: &Path) -> PathBuf {
        let mut real = PathBuf::new();
        for part in std::path::absolute(dir).unwrap_or_default().components() {
            if part == Component::ParentDir {
                real.pop();
                continue;
            }
            real.push(part);
            if let Some(target) = real.is_symlink().then(|| real.canonicalize().ok()).flatten() {
                self.link(self.place_of(&real), &self.place_of(&target));
                real = target;
            }
        }
        self.place_of(&real_path(&real))
    }

    fn mirror_file(&mut self, file: &Path) {
        if let Some(name) =
            file.file_name().filter(|_| file.extension().is_some_and(|end| end == "md"))
        {
            let to = self.mirror_folder(folder_of(file)).join(name);
            self.copy(file, to);
        }
    }

    /// A linked file stays a link, as some agents do not follow one. Its target gets a name of
    /// ours, or a link could bring in a file of settings.
    fn copy(&mut self, from: &Path, to: PathBuf) {
        let read = |file: &Path| {
            let decoded = read_text(file, 2 * MIB).ok()?;
            Some(Piece::Bytes(decoded.encoding.encode(&decoded.text)))
        };
        let Some(content) = read(from).filter(|_| !self.files.contains_key(&to)) else { return };
        if to.ends_with(SKILL_FILE) {
            let beside = read(&from.with_file_name(CODEX_FILE));
            self.files.extend(beside.map(|content| (to.with_file_name(CODEX_FILE), content)));
        }
        if cfg!(unix) && from.is_symlink() {
            let target = to.with_extension("linked");
            self.link(to, &target);
            self.files.insert(target, content);
        } else {
            self.files.insert(to, content);
        }
    }

    /// Does nothing where a file or a link is in the way.
    pub(in crate::agent) fn link(&mut self, at: PathBuf, target: &Path) {
        let is_taken = at.ancestors().any(|path| self.files.contains_key(path))
            || self.files.range(at.clone()..).next().is_some_and(|(next, _)| next.starts_with(&at));
        if !is_taken {
            let up: PathBuf = at.iter().skip(1).map(|_| "..").collect();
            self.files.insert(at, Piece::Link(up.join(target)));
        }
    }

    /// Whether the skills folder is the project's or a nested package's, before any link in it.
    fn is_in_project(&self, skills_folder: &Path) -> bool {
        let owner = real_path(folder_of(folder_of(skills_folder)));
        self.top.as_ref().is_some_and(|top| owner.starts_with(top))
    }

    fn place_of(&self, real: &Path) -> PathBuf {
        match self.top.as_ref().and_then(|top| real.strip_prefix(top).ok()) {
            Some(below) => Path::new(PROJECT).components().chain(below.components()).collect(),
            None => {
                let names = real.components().filter(|part| matches!(part, Component::Normal(_)));
                Path::new(ELSEWHERE).components().chain(names).collect()
            }
        }
    }
}

/// The outermost project with skills in some agent's folder; first of all, in this agent's.
fn top(roster: &Roster, survey: &Survey) -> Option<PathBuf> {
    let mut entries: Vec<_> = survey.entries.iter().collect();
    entries.order_by_key(|entry| (entry.scope != Some(Scope::Project), entry.group));
    let folder = entries.iter().find_map(|entry| skills_folder(&entry.file))?;
    let owner = real_path(folder_of(folder_of(folder)));
    let projects = Project::all_of(roster).into_iter().filter(|project| !project.is_nested);
    projects.map(|project| real_path(&project.dir)).rfind(|dir| owner.starts_with(dir))
}
