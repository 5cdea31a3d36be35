//! Where an agent looks, and what it comes upon there before any file is read.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{ListingSettings, Project, Reach, Replica, Scope, Stray, Survey, scan, stray};
use crate::agent::{Agent, Cause, Reading};
use crate::skill::{Home, Roster, SKILL_FILE, Skill};

/// The group of a project's first skills folder. Agents put the user's before it or after it.
pub const PROJECT_GROUP: usize = 1;

/// Where one agent looks for skills.
pub struct Places {
    /// The folders of a project whose `skills` it reads. The first wins a name.
    pub folders: &'static [&'static str],
    pub reach: Reach,
    /// What it finds in these projects, and in the plugins around the roster.
    pub in_repository: fn(&Places, &[Project], &Roster) -> Finds,
    /// `None` where skillcue does not know what the agent has installed.
    pub home: Option<HomeRules>,
    pub read: fn(Agent, &Skill, &Found, &ListingSettings) -> Reading,
    /// Adds the manifests and settings that bear on its listing to a replica.
    pub replicate: fn(&mut Replica, &Roster, &Survey),
}

pub struct HomeRules {
    /// Where the agent's own folder usually lies, from the user's home.
    pub folder: &'static str,
    pub find: fn(&Places, &Home) -> Finds,
}

#[derive(Default)]
pub struct Finds {
    pub files: Vec<Found>,
    pub strays: Vec<Stray>,
    pub plugins: Vec<Package>,
    pub remote_plugins: Vec<String>,
    pub manifest_faults: Vec<ManifestFault>,
    pub settings: ListingSettings,
    /// What could not be read, and the plugins that are installed and not loaded.
    pub notices: Vec<String>,
}

/// A file that the agent comes upon.
#[derive(Clone)]
pub struct Found {
    pub file: PathBuf,
    /// The skill's folder, or a command's file, with links resolved.
    pub real: PathBuf,
    /// The skill's folder from the skills folder.
    pub folder: String,
    pub scope: Scope,
    pub group: usize,
    pub naming: Naming,
    /// Its place among the plugins.
    pub plugin: Option<usize>,
    /// The plugin's name that the agent puts before its own.
    pub prefix: Option<Arc<str>>,
    /// What keeps it out of the listing, whatever it holds.
    pub barred: Option<Cause>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Naming {
    /// As the agent names any skill.
    Usual,
    /// By its frontmatter, since a manifest points straight at its folder.
    Declared,
    /// A slash command. `text` is for one that a manifest spells out.
    Command { name: String, text: Option<String> },
}

/// A plugin, as one manifest or one entry of a marketplace defines it.
pub struct Package {
    /// What the agent puts before its skills' names.
    pub name: String,
    pub dir: PathBuf,
    pub real: PathBuf,
    pub version: Option<String>,
    /// Where its name is written.
    pub declared: Excerpt,
    /// The marketplace's manifest, and the plugin's name there.
    pub marketplace: Option<(PathBuf, String)>,
    /// Whether it ships only the folders that its marketplace entry lists.
    pub ships_only_listed: bool,
    /// The folders of the skills that it ships, with links resolved.
    pub shipped: FxHashSet<PathBuf>,
    /// Whether it has commands, agents, hooks or servers.
    pub has_other_parts: bool,
    /// Whether the agent refuses the whole plugin.
    pub is_refused: bool,
}

/// A part of a manifest.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub file: PathBuf,
    pub text: Arc<str>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct ManifestFault {
    pub at: Excerpt,
    /// A clause that can follow "because".
    pub message: String,
    pub help: String,
    /// What the agent then refuses, such as "the plugin `pdf`". `None` if it loads the rest.
    pub refused: Option<String>,
    /// The plugin's folder with links resolved, if the fault is one plugin's.
    pub plugin_dir: Option<PathBuf>,
}

impl Places {
    /// For an agent that has skills folders and nothing more.
    pub const fn plain(folders: &'static [&'static str], reach: Reach) -> Self {
        Self {
            folders,
            reach,
            in_repository: |places, projects, _| places.in_projects(projects),
            home: None,
            read: |agent, skill, _, _| agent.read_installed(skill),
            replicate: |_, _, _| {},
        }
    }

    /// What lies in the skills folders of `projects`, with a group for each folder.
    pub fn in_projects(&self, projects: &[Project]) -> Finds {
        let mut finds = Finds::default();
        let folders = projects.iter().flat_map(|project| {
            self.folders.iter().map(move |name| (project, project.dir.join(name).join("skills")))
        });
        for (group, (project, folder)) in (PROJECT_GROUP..).zip(folders) {
            let mut files = finds.scan(&folder, &self.reach, Scope::Project, group);
            files.iter_mut().for_each(|found| found.barred = project.holds_back());
            finds.files.extend(files);
        }
        finds
    }
}

impl Finds {
    /// The skills in one skills folder. What else lies there is noted among the strays.
    pub fn scan(&mut self, folder: &Path, reach: &Reach, scope: Scope, group: usize) -> Vec<Found> {
        let (spots, others) = scan::skills_in(folder, reach);
        self.strays.extend(stray::in_folder(folder, &others, reach, !spots.is_empty()));
        let found = |spot: scan::Spot| Found {
            folder: spot.below,
            ..Found::new(spot.dir.join(SKILL_FILE), spot.real, scope, group)
        };
        spots.into_iter().map(found).collect()
    }

    /// An agent takes a file once, however many links lead to it. Plugins are counted apart.
    pub(super) fn drop_repeats(&mut self) {
        let mut seen = FxHashSet::default();
        self.manifest_faults.retain(|ManifestFault { at, message, .. }| {
            seen.insert((at.file.clone(), at.span.clone(), message.clone()))
        });
        let mut seen = FxHashSet::default();
        self.files.retain(|found| {
            let is_command = matches!(found.naming, Naming::Command { .. });
            is_command
                || seen.insert((found.real.clone(), found.plugin.is_some(), found.barred.is_some()))
        });
    }
}

impl Found {
    /// The folder with links resolved, unless this is a command that is just a file.
    pub fn skill_dir(&self) -> Option<&Path> {
        match self.naming {
            Naming::Command { .. } => {
                self.real.parent().filter(|_| self.real.ends_with(SKILL_FILE))
            }
            Naming::Usual | Naming::Declared => Some(&self.real),
        }
    }

    pub fn new(file: PathBuf, real: PathBuf, scope: Scope, group: usize) -> Self {
        let (folder, naming) = (String::new(), Naming::Usual);
        Self { file, real, folder, scope, group, naming, plugin: None, prefix: None, barred: None }
    }
}

impl Package {
    pub fn is_other_version_of(&self, other: &Self) -> bool {
        let has_both_versions = self.version.is_some() && other.version.is_some();
        self.name == other.name
            && self.real != other.real
            && ((has_both_versions && self.version != other.version)
                || self.real.parent() == other.real.parent())
    }
}
