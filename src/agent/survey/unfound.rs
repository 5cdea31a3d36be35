//! Why an agent does not come upon a skill.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Omission, Package, Places};
use crate::agent::{Cause, Gap};
use crate::skill::{Roster, SKILL_FILE, skills_folder};
use crate::text::show_path;

pub struct Misses<'a> {
    roster: &'a Roster,
    places: &'a Places,
    omitted: FxHashMap<usize, &'a Cause>,
}

impl<'a> Misses<'a> {
    pub fn new(roster: &'a Roster, places: &'a Places, omissions: &'a [Omission]) -> Self {
        let omitted = omissions.iter().map(|one| (one.skill, &one.cause)).collect();
        Self { roster, places, omitted }
    }

    /// Why the skill at `index` was not found. `None` if a copy of it lies in a plain source
    /// folder, from which it is yet to be installed.
    pub fn cause(&self, index: usize) -> Option<Cause> {
        let skill = &self.roster.skills[index];
        // Paths that are given beside the installed skills are to be added to them.
        if !skill.file.ends_with(SKILL_FILE) || self.roster.site.home.is_some() {
            return None;
        }
        let of_dir =
            |dir| self.in_agent_folder(dir).or_else(|| self.omitted.get(&index).copied().cloned());
        let causes = skill.dirs().map(of_dir).collect::<Option<Vec<_>>>()?;
        // A fault in the agent's own folder says more than that it does not read another's.
        causes.into_iter().min_by_key(|cause| matches!(cause, Cause::FolderNotRead { .. }))
    }

    fn in_agent_folder(&self, dir: &Path) -> Option<Cause> {
        let folder = skills_folder(dir)?;
        let agent_folder = folder.parent()?;
        if !self.places.folders.iter().any(|name| agent_folder.ends_with(name)) {
            return Some(Cause::FolderNotRead { folder: show_path(folder) });
        }
        let mut below = dir.strip_prefix(folder).ok()?.iter();
        Some(match below.clone().next() {
            None => Cause::FlatFile,
            _ if below.any(|name| (self.places.reach.skips)(&name.to_string_lossy())) => {
                Cause::FolderName
            }
            _ => Cause::Nested,
        })
    }
}

/// The skills that lie in a plugin's folder, and of which no plugin ships a copy.
pub fn omissions(roster: &Roster, plugins: &[Package]) -> Vec<Omission> {
    if plugins.is_empty() {
        return Vec::new();
    }
    let shipped: FxHashSet<&Path> =
        plugins.iter().flat_map(|plugin| &plugin.shipped).map(AsRef::as_ref).collect();
    let mut by_dir: FxHashMap<&Path, Vec<usize>> = FxHashMap::default();
    for (index, plugin) in plugins.iter().enumerate() {
        by_dir.entry(&plugin.real).or_default().push(index);
    }
    let skills = roster.skills.iter().enumerate();
    let omitted = skills.filter_map(|(index, skill)| {
        let is_shipped = |dir| shipped.contains(roster.site.real_dir(dir).as_path());
        if !skill.file.ends_with(SKILL_FILE) || skill.dirs().any(is_shipped) {
            return None;
        }
        let real = roster.site.real_dir(&skill.dir);
        let holders = real.ancestors().find_map(|dir| by_dir.get(dir))?;
        let plugin = &plugins[holders[0]];
        let below = real.strip_prefix(&plugin.real).ok()?;
        let gap = if plugin.ships_only_listed {
            Gap::Unlisted
        } else if real.ancestors().any(|dir| plugin.shipped.contains(dir)) {
            Gap::InsideSkill
        } else if below.starts_with("skills") {
            Gap::Grouped
        } else {
            Gap::Outside
        };
        let name = (holders.len() == 1).then(|| plugin.name.clone());
        let cause = Cause::NotInPlugin { plugin: name, gap };
        Some(Omission { skill: index, plugin: holders[0], cause })
    });
    omitted.collect()
}
