//! What an agent finds of a roster where it lies: which files it comes upon, what it calls them,
//! and why it misses the rest.

mod entries;
mod finds;
mod installed;
mod placement;
mod projects;
mod replica;
mod scan;
mod settings;
mod stray;
mod unfound;

use std::collections::HashMap;
use std::path::PathBuf;

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use finds::{Excerpt, ManifestFault, Package};
pub(super) use finds::{Finds, Found, HomeRules, Naming, PROJECT_GROUP, Places};
pub use placement::{PlacedPlugin, PlacedSkill, Placement};
pub(super) use projects::Project;
pub use replica::{LocalMarketplace, Piece, Replica};
pub(super) use scan::Reach;
pub(super) use settings::{BudgetSetting, ListingSettings, Override};
pub use stray::Stray;

use super::{Agent, Cause, Reading, installed_folders};
use crate::skill::{Roster, Skill};
use crate::text::{Order, show_path};

pub struct Survey {
    /// The roster's skills in its order, and then whatever else the agent comes upon.
    pub entries: Vec<Entry>,
    /// What lies in the agent's folders, is meant as a skill, and is none.
    pub strays: Vec<Stray>,
    pub plugins: Vec<Package>,
    /// The names of the plugins that a marketplace fetches from elsewhere.
    pub remote_plugins: Vec<String>,
    pub manifest_faults: Vec<ManifestFault>,
    /// The skills that lie in a plugin which does not ship them.
    pub omissions: Vec<Omission>,
    /// What the agent ignores of its own files.
    pub notices: Vec<String>,
    pub(super) settings: ListingSettings,
}

/// One file, as the agent takes it.
pub struct Entry {
    pub role: Role,
    /// The path by which the agent reaches it.
    pub file: PathBuf,
    /// `None` if the agent does not come upon it.
    pub scope: Option<Scope>,
    /// Its place among the survey's plugins.
    pub plugin: Option<usize>,
    pub reading: Reading,
    /// The folder, from the skills folder that holds it or that it would be installed in.
    pub folder: String,
    /// Groups are listed in order, and an earlier one wins a name.
    pub(super) group: usize,
    /// The file's content, unless that is a skill of the roster.
    pub content: Option<Box<Skill>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The roster's skill at this index.
    Skill(usize),
    /// One more copy of the skill at this index.
    Copy(usize),
    /// A SKILL.md among the files of the skill at this index, such as a template.
    Bundled(usize),
    /// A slash command, which is listed like a skill.
    Command,
}

/// How an agent finds a skill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "SkillScope")]
pub enum Scope {
    /// From the user's own folder.
    User,
    Project,
    Plugin,
    /// It is in no agent's folder and no plugin, and is taken as installed in the project.
    Source,
}

pub struct Omission {
    /// Its index in the roster.
    pub skill: usize,
    /// The nearest plugin around it.
    pub plugin: usize,
    pub cause: Cause,
}

impl Scope {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Plugin => "plugin",
            Self::Source => "source",
        }
    }
}

impl Role {
    /// The roster's skill that the file is, or lies in.
    pub fn skill(self) -> Option<usize> {
        match self {
            Self::Skill(index) | Self::Copy(index) | Self::Bundled(index) => Some(index),
            Self::Command => None,
        }
    }
}

impl Entry {
    pub fn skill<'a>(&'a self, roster: &'a Roster) -> Option<&'a Skill> {
        self.content.as_deref().or_else(|| roster.skills.get(self.role.skill()?))
    }

    /// The roster's skill at `index`, installed in the project as `folder`.
    fn installed(
        index: usize,
        skill: &Skill,
        folder: String,
        read: impl Fn(&Skill) -> Reading,
    ) -> Self {
        let reading = match folder == skill.folder_name {
            true => read(skill),
            false => read(&Skill { folder_name: folder.clone(), ..skill.clone() }),
        };
        Self {
            role: Role::Skill(index),
            file: skill.file.clone(),
            scope: Some(Scope::Source),
            plugin: None,
            reading,
            folder,
            group: PROJECT_GROUP,
            content: None,
        }
    }
}

impl Survey {
    /// The roster where it lies. A skill in a plain source folder is taken as installed.
    pub fn of(roster: &Roster, agent: Agent) -> Self {
        let mut survey = entries::survey(roster, agent);
        survey.settle_names(agent);
        survey
    }

    /// The roster with each skill in a folder of its own, wherever it came from.
    pub fn side_by_side(roster: &Roster, agent: Agent, read: fn(Agent, &Skill) -> Reading) -> Self {
        let skills = roster.skills.par_iter().zip(installed_folders(&roster.skills)).enumerate();
        let entries = skills.map(|(index, (skill, folder))| {
            Entry::installed(index, skill, folder, |skill| read(agent, skill))
        });
        let mut survey = Self {
            entries: entries.collect(),
            strays: Vec::new(),
            plugins: Vec::new(),
            remote_plugins: Vec::new(),
            manifest_faults: Vec::new(),
            omissions: Vec::new(),
            notices: Vec::new(),
            settings: ListingSettings::default(),
        };
        survey.settle_names(agent);
        survey
    }

    /// Drops each entry whose name an earlier one has, if the agent keeps one of each name.
    fn settle_names(&mut self, agent: Agent) {
        if !agent.layout().unique_names {
            return;
        }
        let entries = self.entries.iter().enumerate();
        let mut listed: Vec<_> = entries.filter(|(_, one)| one.reading.state.is_listed()).collect();
        listed.order_by_key(|(_, one)| (one.group, one.scope == Some(Scope::Source), &one.folder));
        let mut owners = HashMap::with_capacity(listed.len());
        let losers = listed.into_iter().filter_map(|(index, entry)| {
            let &mut (first, owner) = owners.entry(&entry.reading.name).or_insert((index, entry));
            (first != index).then(|| (index, self.why_shadowed(entry, owner)))
        });
        for (index, cause) in losers.collect::<Vec<_>>() {
            self.entries[index].reading.unlist(cause);
        }
    }

    fn why_shadowed(&self, loser: &Entry, winner: &Entry) -> Cause {
        let plugin = |entry: &Entry| entry.plugin.map(|index| &self.plugins[index]);
        match plugin(loser).zip(plugin(winner)) {
            _ if winner.role == Role::Command => Cause::Command { by: show_path(&winner.file) },
            Some((old, new)) if old.is_other_version_of(new) => {
                Cause::OtherVersion { plugin: new.name.clone(), by: show_path(&new.dir) }
            }
            _ => Cause::NameTaken { by: show_path(crate::text::folder_of(&winner.file)) },
        }
    }
}
