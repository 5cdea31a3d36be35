//! Setting the files that an agent finds against the roster's skills.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::unfound::{Misses, omissions};
use super::{Entry, Finds, Found, ListingSettings, Naming, Project, Role, Scope, Survey};
use crate::agent::{Agent, Cause, Reading, installed_folders};
use crate::skill::{Roster, SKILL_FILE, Skill, link_in_text, real_path};
use crate::text::{Decoded, Encoding, real_place};

/// For a folder with links resolved: the skill that lies there, and whether it is its original.
type Owners = FxHashMap<PathBuf, (usize, bool)>;

pub fn survey(roster: &Roster, agent: Agent) -> Survey {
    let places = agent.places();
    let mut finds = match roster.site.home.as_ref().zip(places.home.as_ref()) {
        Some((home, rules)) => (rules.find)(places, home),
        None => (places.in_repository)(places, &Project::all_of(roster), roster),
    };
    finds.drop_repeats();
    let Finds {
        mut files,
        mut strays,
        plugins,
        remote_plugins,
        manifest_faults,
        mut settings,
        notices,
    } = finds;
    let roots: Vec<_> = roster.roots.iter().map(|root| real_path(root)).collect();
    let flat = roster.skills.iter().filter(|skill| !skill.file.ends_with(SKILL_FILE));
    let in_roster: Vec<_> = flat.map(|skill| real_place(&skill.file)).collect();
    strays.retain(|stray| {
        let real = real_place(&stray.path);
        (roster.site.home.is_some() || roots.iter().any(|root| real.starts_with(root)))
            && !in_roster.contains(&real)
    });

    let owners = if files.is_empty() { Owners::default() } else { owners(roster) };
    let is_ours = |found: &Found| found.scope == Scope::Project && owners.contains_key(&found.real);
    // A project's settings and commands do not bear on skills that it keeps for others to install.
    if roster.site.home.is_none() && !files.iter().any(is_ours) {
        settings = ListingSettings::default();
        files.retain(|found| found.scope != Scope::Project || found.naming == Naming::Usual);
    }
    let read = |found| read_found(found, roster, agent, &owners, &settings);
    let found: Vec<_> = files.into_par_iter().filter_map(read).collect();

    let omissions = omissions(roster, &plugins);
    let misses = Misses::new(roster, places, &omissions);
    let (mut own, others) = pick_originals(roster, found);
    for (index, entry) in own.iter_mut().enumerate() {
        // That a package has a copy does not hold back the skill's source.
        entry.take_if(|entry| entry.is_held_back() && misses.cause(index).is_none());
    }
    let mut entries = fill_in(own, roster, agent, &misses);
    entries.extend(others);
    entries.iter_mut().for_each(|entry| entry.name_text_link(roster));
    Survey {
        entries,
        strays,
        plugins,
        remote_plugins,
        manifest_faults,
        omissions,
        notices,
        settings,
    }
}

fn owners(roster: &Roster) -> Owners {
    let skills = roster.skills.iter().enumerate();
    let dirs =
        skills.filter(|(_, skill)| skill.file.ends_with(SKILL_FILE)).flat_map(|(at, skill)| {
            skill
                .dirs()
                .enumerate()
                .map(move |(nth, dir)| (roster.site.real_dir(dir), (at, nth == 0)))
        });
    dirs.collect()
}

/// `None` for a file that is outside the roster, or cannot be read.
fn read_found(
    found: Found,
    roster: &Roster,
    agent: Agent,
    owners: &Owners,
    settings: &ListingSettings,
) -> Option<Entry> {
    let from_disk = || Skill::read(&found.file).ok();
    let (role, content) = match (&found.naming, owners.get(&found.real)) {
        (Naming::Command { text: Some(text), .. }, _) => {
            let decoded = Decoded { text: text.clone(), encoding: Encoding::Utf8 };
            (Role::Command, Some(Skill::parse(&found.file, decoded)))
        }
        (Naming::Command { .. }, _) => {
            let owner = found.skill_dir().and_then(|dir| owners.get(dir));
            (owner.map_or(Role::Command, |&(index, _)| Role::Skill(index)), Some(from_disk()?))
        }
        (_, Some(&(index, true))) if has_name(&found, &roster.skills[index].folder_name) => {
            (Role::Skill(index), None)
        }
        (_, Some(&(index, _))) => (Role::Skill(index), Some(from_disk()?)),
        (_, None) => {
            let within = found.real.ancestors().take(found.folder.split('/').count());
            let &(index, _) = within.skip(1).find_map(|dir| owners.get(dir))?;
            (Role::Bundled(index), Some(from_disk()?))
        }
    };
    let skill = content.as_ref().or_else(|| roster.skills.get(role.skill()?))?;
    let mut reading = (agent.places().read)(agent, skill, &found, settings);
    match found.barred.clone() {
        Some(cause) if reading.state.is_listed() || !cause.hides() => reading.unlist(cause),
        _ => settings.apply(&found, &mut reading),
    }
    let Found { file, scope, plugin, folder, group, .. } = found;
    Some(Entry {
        role,
        file,
        scope: Some(scope),
        plugin,
        reading,
        folder,
        group,
        content: content.map(Box::new),
    })
}

/// Through a link, a skill's folder may go by another name.
fn has_name(found: &Found, folder_name: &str) -> bool {
    found.file.parent().and_then(Path::file_name).is_some_and(|name| name == folder_name)
}

/// Gives each skill the first of its entries that is listed, else its first. The rest are copies.
fn pick_originals(roster: &Roster, found: Vec<Entry>) -> (Vec<Option<Entry>>, Vec<Entry>) {
    let mut own: Vec<Option<Entry>> = roster.skills.iter().map(|_| None).collect();
    let mut others = Vec::new();
    for entry in found {
        let Role::Skill(index) = entry.role else {
            others.push(entry);
            continue;
        };
        let is_better =
            |than: &Entry| entry.reading.state.is_listed() && !than.reading.state.is_listed();
        let copy = match own[index].as_ref().is_none_or(is_better) {
            true => own[index].replace(entry),
            false => Some(entry),
        };
        others.extend(copy.map(|copy| Entry { role: Role::Copy(index), ..copy }));
    }
    (own, others)
}

/// Adds the skills that the agent did not come upon: as missed, or else as installed.
fn fill_in(own: Vec<Option<Entry>>, roster: &Roster, agent: Agent, misses: &Misses) -> Vec<Entry> {
    let cause_of = |(index, entry): (usize, &Option<Entry>)| match entry {
        Some(_) => None,
        None => misses.cause(index),
    };
    let causes: Vec<_> = own.par_iter().enumerate().map(cause_of).collect();
    let is_source = |index: &usize| own[*index].is_none() && causes[*index].is_none();
    let sources: Vec<_> = (0..own.len()).filter(is_source).collect();
    let mut folders = vec![None; own.len()];
    let named = installed_folders(sources.iter().map(|&index| &roster.skills[index]));
    for (index, folder) in sources.into_iter().zip(named) {
        folders[index] = Some(folder);
    }
    let parts = own.into_par_iter().zip(causes).zip(folders).zip(&roster.skills).enumerate();
    let entries = parts.map(|(index, (((entry, cause), folder), skill))| {
        entry.unwrap_or_else(|| {
            let folder = folder.unwrap_or_else(|| skill.folder_name.clone());
            let Some(cause) = cause else {
                return Entry::installed(index, skill, folder, |skill| agent.read_installed(skill));
            };
            let missed = |skill: &Skill| Reading::dropped(skill, cause.clone());
            Entry { scope: None, ..Entry::installed(index, skill, folder, missed) }
        })
    });
    entries.collect()
}

impl Entry {
    fn is_held_back(&self) -> bool {
        matches!(self.reading.cause, Some(Cause::InPackage { .. }))
    }

    /// Says why a file that is only a path has no frontmatter.
    fn name_text_link(&mut self, roster: &Roster) {
        if self.reading.cause != Some(Cause::NoFrontmatter) {
            return;
        }
        let target = self.skill(roster).and_then(|skill| link_in_text(&skill.file, &skill.text));
        if let Some(target) = target.map(str::to_owned) {
            self.reading.cause = Some(Cause::LinkAsText { target });
        }
    }
}
