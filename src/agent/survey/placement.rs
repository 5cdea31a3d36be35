//! Where a trial puts each skill, so that the agent gets it as the skill's users do.
//!
//! A plugin stays a plugin, and a skill that the agent would pass over stays where it lies.
//! Every other skill gets a folder of its own in the agent's skills folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Entry, Package, Role, Survey};
use crate::agent::claude::PluginParts;
use crate::agent::{Agent, Cause, RunOptions, installed_folders};
use crate::files::for_reading;
use crate::skill::{Roster, Skill, real_path, skills_folder};
use crate::text::{Order, folder_of, resolve_path, show_path};

/// Paths are from the root of a sandbox.
pub struct Placement {
    /// What the agent finds in the trial, by its rules.
    pub survey: Survey,
    /// In the roster's order.
    pub skills: Vec<PlacedSkill>,
    pub plugins: Vec<PlacedPlugin>,
    /// The agent's names for the plugins' skills and commands, each with the id that its load gets.
    pub plugin_names: HashMap<String, String>,
}

pub struct PlacedSkill {
    /// Its folder's name: the real one, unless another skill has that too.
    pub folder: String,
    /// One for each plugin that ships it, and none if its users could not install it.
    pub dirs: Vec<PathBuf>,
    /// Why the agent does not list it where it lies, if the trial installs it all the same.
    pub moved: Option<Cause>,
}

pub struct PlacedPlugin {
    pub source: PathBuf,
    pub root: PathBuf,
    /// Whether the user asked for it with `--plugin-dir`, and so gets it as it is.
    pub is_chosen: bool,
    pub parts: PluginParts,
}

impl Placement {
    pub fn of(roster: &Roster, agent: Agent, options: &RunOptions) -> Self {
        let home = Path::new("project").join(agent.spec().skills_folder);
        let flat = |folder| PlacedSkill { dirs: vec![home.join(&folder)], folder, moved: None };
        let mut placement = Self {
            survey: Survey::side_by_side(roster, agent, Agent::read_installed),
            skills: installed_folders(&roster.skills).into_iter().map(flat).collect(),
            plugins: Vec::new(),
            plugin_names: HashMap::new(),
        };
        if options.loose_skills {
            return placement;
        }
        let mut lying = Survey::of(roster, agent);
        let chosen = options.plugin_dir.as_deref().filter(|_| agent.spec().features.loads_plugins);
        let roots = match chosen {
            Some(dir) => placement.add_chosen_plugin(dir, &lying),
            None => placement.add_found_plugins(roster, &lying),
        };
        let mut in_plugins = HashSet::new();
        let mut entries = std::mem::take(&mut lying.entries);
        // A plugin's copy of a skill goes before the project's own, as it is what users install.
        entries.order_by_key(|entry| entry.plugin.is_none());
        for entry in entries {
            let root = entry.plugin.and_then(|plugin| roots[plugin].as_deref());
            match (entry.role, entry.plugin) {
                (Role::Skill(index) | Role::Copy(index), Some(plugin)) => {
                    let package = &lying.plugins[plugin];
                    let is_first = !in_plugins.contains(&index);
                    if root.is_some() || (is_first && chosen.is_none()) {
                        in_plugins.insert(index);
                        placement.ship(roster, index, entry, package, root, is_first);
                    }
                }
                (Role::Command, Some(_)) if root.is_some() => placement.add_command(entry),
                // An added rival is installed wherever it lies, as the user asked for that.
                (Role::Skill(index), None)
                    if !in_plugins.contains(&index)
                        && !roster.site.added_rivals.contains(&roster.skills[index].file) =>
                {
                    placement.leave_or_move(roster, index, entry, &home, &lying, &roots);
                }
                _ => {}
            }
        }
        if let Some(dir) = chosen {
            placement.keep_in_chosen_plugin(roster, dir);
        }
        placement
    }

    /// Like [`Self::add_found_plugins`], for the one plugin that the user named.
    fn add_chosen_plugin(&mut self, dir: &Path, lying: &Survey) -> Vec<Option<PathBuf>> {
        let real = real_path(dir);
        let root = Path::new("plugins").join(real.file_name().unwrap_or("plugin".as_ref()));
        // Without a manifest of its own it is not what a marketplace's entry makes of the folder.
        let has_manifest = PluginParts::has_manifest(dir);
        let own = lying.plugins.iter().position(|plugin| has_manifest && plugin.real == real);
        let roots = (0..lying.plugins.len()).map(|at| (Some(at) == own).then(|| root.clone()));
        let roots = roots.collect();
        let parts = PluginParts::of_folder(dir);
        self.plugins.push(PlacedPlugin { source: dir.to_owned(), root, is_chosen: true, parts });
        roots
    }

    /// Returns the root of each of the survey's plugins, if it is installed.
    fn add_found_plugins(&mut self, roster: &Roster, lying: &Survey) -> Vec<Option<PathBuf>> {
        let skills = lying.entries.iter().filter_map(|one| Some((one.plugin?, one.role.skill())));
        let omitted = lying.omissions.iter().map(|one| (one.plugin, Some(one.skill)));
        let mut holders: Vec<_> = skills.chain(omitted).collect();
        // Of plugins that share a name only one can be installed: first of all, one under test.
        holders.order_by_key(|&(plugin, skill)| {
            (!skill.is_some_and(|skill| roster.skills[skill].tested), plugin)
        });
        let mut roots = vec![None; lying.plugins.len()];
        let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
        for (plugin, _) in holders.into_iter().filter(|(plugin, _)| seen.insert(*plugin)) {
            let package = &lying.plugins[plugin];
            let is_unsafe = |c: char| !c.is_alphanumeric() && c != '_';
            let folder = package.name.to_lowercase().replace(is_unsafe, "-");
            let parts = PluginParts::of_package(package, &lying.manifest_faults);
            let (Some(parts), Ok(source)) = (parts, for_reading(&package.dir)) else { continue };
            if taken.insert(folder.clone()) {
                let root = Path::new("plugins").join(if folder.is_empty() { "-" } else { &folder });
                roots[plugin] = Some(root.clone());
                self.plugins.push(PlacedPlugin { source, root, is_chosen: false, parts });
            }
        }
        self.plugins.order_by(|a, b| a.root.cmp(&b.root));
        roots
    }

    /// Puts the skill at `index` into a plugin that ships it. `root` is `None` for a plugin that
    /// is not installed.
    fn ship(
        &mut self,
        roster: &Roster,
        index: usize,
        mut entry: Entry,
        package: &Package,
        root: Option<&Path>,
        is_first: bool,
    ) {
        let dirs = &mut self.skills[index].dirs;
        if is_first {
            dirs.clear();
        }
        let is_own = dirs.is_empty();
        let within = below(&package.dir, folder_of(&entry.file));
        dirs.extend(root.zip(within).map(|(root, within)| root.join(within)));
        if root.is_none() && entry.reading.state.is_listed() {
            let name = package.name.clone();
            let why = "another plugin of that name is installed".into();
            entry.reading.unlist(Cause::PluginRefused { plugin: name, why });
        }
        let name = entry.reading.name.clone();
        if matches!(entry.reading.cause, Some(Cause::Command { .. })) {
            // The agent takes the name for the command, with or without the plugin's prefix.
            let skill = &roster.skills[index];
            for known_as in [&name, &skill.id, &skill.name, &skill.folder_name] {
                self.plugin_names.insert(known_as.clone(), format!("/{name}"));
            }
        } else if root.is_some() {
            self.plugin_names.entry(name).or_insert_with(|| roster.skills[index].id.clone());
        }
        match is_own {
            true => self.survey.entries[index] = Entry { role: Role::Skill(index), ..entry },
            false => self.survey.entries.push(Entry { role: Role::Copy(index), ..entry }),
        }
    }

    fn add_command(&mut self, entry: Entry) {
        let name = &entry.reading.name;
        self.plugin_names.entry(name.clone()).or_insert_with(|| name.clone());
        self.survey.entries.push(entry);
    }

    /// Settles the place of a skill that no plugin ships.
    fn leave_or_move(
        &mut self,
        roster: &Roster,
        index: usize,
        entry: Entry,
        home: &Path,
        lying: &Survey,
        roots: &[Option<PathBuf>],
    ) {
        let skill = &roster.skills[index];
        let dir = match &entry.reading.cause {
            Some(Cause::NotInPlugin { .. }) => {
                let Ok(at) = lying.omissions.binary_search_by_key(&index, |one| one.skill) else {
                    return;
                };
                let omission = &lying.omissions[at];
                let package = &lying.plugins[omission.plugin];
                let root = roots[omission.plugin].as_ref().filter(|_| !package.ships_only_listed);
                let within = below(&package.real, &roster.site.real_dir(&skill.dir));
                root.zip(within).map(|(root, within)| root.join(within))
            }
            Some(Cause::Nested | Cause::FlatFile | Cause::FolderName) if entry.scope.is_none() => {
                let within = skill.dirs().find_map(|dir| below(skills_folder(dir)?, dir));
                within.map(|within| home.join(within))
            }
            Some(
                cause @ (Cause::FolderNotRead { .. }
                | Cause::InPackage { .. }
                | Cause::TurnedOff { .. }
                | Cause::SetToNameOnly { .. }),
            ) => {
                self.skills[index].moved = Some(cause.clone());
                return;
            }
            _ => return,
        };
        self.skills[index].dirs = dir.into_iter().collect();
        self.survey.entries[index] = entry;
    }

    /// All that lies in the folder goes into the plugin, but for the project's own skills.
    fn keep_in_chosen_plugin(&mut self, roster: &Roster, dir: &Path) {
        let root = &self.plugins[0].root;
        for (skill, placed) in roster.skills.iter().zip(&mut self.skills) {
            let within = skill.dir.strip_prefix(dir).ok();
            if let Some(within) = within.filter(|within| !within.starts_with(".claude")) {
                (placed.dirs, placed.moved) = (vec![root.join(within)], None);
            }
        }
    }
}

impl Agent {
    /// The user's own skill that wins the name of `skill` in daily use, if its text is another.
    pub(crate) fn personal_copy(self, skill: &Skill) -> Option<String> {
        let home = self.layout().unique_names.then(|| self.home(Path::new(".")).ok())??;
        let dir = home.agent_dir.join("skills").join(&skill.folder_name);
        let copy = Skill::read(&dir.join(crate::skill::SKILL_FILE)).ok()?;
        let shown = dir.strip_prefix(&home.user_dir).map(|rest| Path::new("~").join(rest));
        (copy.text != skill.text).then(|| show_path(&shown.unwrap_or(dir.clone())))
    }
}

/// The way from `dir` down to `path`, however each of them is spelt.
fn below(dir: &Path, path: &Path) -> Option<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    let (dir, path) = (resolve_path(&here, dir), resolve_path(&here, path));
    path.strip_prefix(dir).ok().map(Path::to_owned)
}
