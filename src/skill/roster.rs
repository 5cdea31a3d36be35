//! The skills that are installed together.

use std::collections::HashSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::plugin::{Plugins, manifests};
use super::search::{drop_repeats, search, sibling_files};
use super::{SKILL_FILE, Site, Skill, Walk, copies};
use crate::error::{Error, Result};
use crate::files::name_input;
use crate::settings::Settings;
use crate::text::{InputError, did_you_mean, show_path};

const MAX_SKILLS: usize = 100_000;

/// Which skills to find, and which of them to test.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// None means the working directory.
    pub paths: Vec<PathBuf>,
    /// Test only these; the rest stay as rivals.
    pub skills: Vec<String>,
    /// Keep only the skills of these plugins.
    pub plugins: Vec<String>,
    /// Leave out a single skill's siblings.
    pub isolated: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// Sorted by id.
    pub skills: Vec<Skill>,
    /// The folders that were searched.
    pub roots: Vec<PathBuf>,
    /// The JSON, YAML and CSV files under the roots, so that nobody has to walk them again.
    pub data_files: Vec<PathBuf>,
    /// The remaining files under the roots, in no order.
    pub other_files: Vec<PathBuf>,
    /// Skills under the roots that were left out as test data.
    pub fixture_skill_files: Vec<PathBuf>,
    /// Skills under the roots that could not be read, or belong to a plugin that was not chosen.
    pub left_out_skill_files: Vec<PathBuf>,
    /// Files that would be skills if their names were in capitals.
    pub misnamed_files: Vec<PathBuf>,
    /// Skills and folders that could not be read. The rest of the roster is still good.
    pub errors: Vec<InputError>,
    pub notices: Vec<String>,
    pub site: Site,
}

impl Roster {
    /// An empty roster is no error here: see [`Roster::require_skills`].
    pub fn discover(selection: &Selection) -> Result<Self> {
        let mut roster = Self::default();
        let mut walk = Walk::default();
        let mut siblings = Vec::new();
        let here = [PathBuf::from(".")];
        let paths = if selection.paths.is_empty() { &here[..] } else { &selection.paths };
        paths.iter().for_each(|path| name_input(path));
        for path in paths {
            match search(path) {
                Ok((root, found)) => {
                    if !selection.isolated && root.join(SKILL_FILE).is_file() {
                        siblings.extend(sibling_files(&root));
                    }
                    roster.roots.push(root);
                    walk.absorb(found);
                }
                Err(error) if selection.paths.len() > 1 => roster.errors.push(error),
                Err(error) => return Err(error.into()),
            }
        }
        if roster.roots.len() > 1 || !siblings.is_empty() {
            drop_repeats([&mut walk.skill_files, &mut siblings]);
            drop_repeats([&mut walk.data_files]);
        }
        if walk.skill_files.len() + siblings.len() > MAX_SKILLS {
            let message = format!("there are more skills than the limit of {MAX_SKILLS}");
            return Err(Error::usage(message, "give a narrower path"));
        }

        roster.errors.extend(walk.errors);
        let mut skills = read_all(&walk.skill_files, &mut roster.errors);
        for skill in &mut skills {
            skill.seen_children = walk.children.remove(skill.file.as_os_str());
        }
        // Without its settings, the search has left nothing out.
        let mut passed_over: Vec<_> =
            roster.roots.first().and_then(|root| Settings::find(root).err()).into_iter().collect();
        let rivals = read_all(&siblings, &mut passed_over);
        skills.extend(rivals.into_iter().map(|skill| Skill { tested: false, ..skill }));
        roster.site = Site {
            manifests: manifests(&walk.data_files, &roster.roots),
            chosen_plugins: selection.plugins.clone(),
            agent_folders: walk.agent_folders,
            real_dirs: walk.real_dirs,
            ..Site::default()
        };
        let plugins = Plugins::read(&roster.site.manifests, &mut passed_over);
        roster.notices.extend(
            passed_over.iter().map(|error| format!("skipped {}: {}", error.place(), error.message)),
        );
        assign_plugins(&mut skills, &plugins, &selection.plugins)?;

        let kept: HashSet<_> = skills.iter().map(|skill| &skill.file).collect();
        walk.skill_files.retain(|file| !kept.contains(file));
        roster.left_out_skill_files = walk.skill_files;

        roster.skills = copies::merge(skills, &mut roster.notices);
        roster.data_files = walk.data_files;
        roster.other_files = walk.other_files;
        let is_skill =
            |file: &PathBuf| Skill::read(file).is_ok_and(|skill| !skill.description.is_empty());
        roster.misnamed_files = walk.misnamed_files.into_iter().filter(is_skill).collect();
        roster.fixture_skill_files = walk.fixture_skill_files;
        roster.test_only(&selection.skills)?;
        Ok(roster)
    }

    /// Refuses a roster with no skill, saying where it looked.
    pub fn require_skills(self) -> Result<Self> {
        if self.tested().next().is_some() {
            return Ok(self);
        }
        if let Some(error) = self.errors.first() {
            return Err(error.clone().into());
        }
        let help = match self.misnamed_files.first() {
            Some(file) => format!("rename {}: agents read only {SKILL_FILE}", show_path(file)),
            None => format!("give a folder with a {SKILL_FILE}, or a folder above some"),
        };
        Err(Error::usage(format!("found no skill under {}", self.shown_roots()), help))
    }

    pub fn repository(&self) -> Option<String> {
        crate::text::repository_name(self.roots.first()?)
    }

    pub fn shown_roots(&self) -> String {
        self.roots.iter().map(|root| show_path(root)).collect::<Vec<_>>().join(", ")
    }

    pub fn tested(&self) -> impl Iterator<Item = &Skill> {
        self.skills.iter().filter(|skill| skill.tested)
    }

    /// The position in `skills` of the skill with this id.
    pub fn index_of(&self, id: &str) -> Option<usize> {
        self.skills.binary_search_by(|skill| skill.id.as_str().cmp(id)).ok()
    }

    pub fn get(&self, id: &str) -> Option<&Skill> {
        self.index_of(id).map(|index| &self.skills[index])
    }

    /// The skill with this id, or else every skill that answers to this name.
    pub fn named(&self, name: &str) -> Vec<&Skill> {
        match self.get(name) {
            Some(skill) => vec![skill],
            None => self.skills.iter().filter(|skill| skill.answers_to(name)).collect(),
        }
    }

    /// For a roster that was not discovered under paths: tests only the skills and the plugins
    /// that `selection` names. The rest stay installed, as rivals.
    pub fn narrow(&mut self, selection: &Selection) -> Result<()> {
        let plugins = self.skills.iter().filter_map(|skill| skill.plugin.as_ref());
        require_plugins(plugins.map(|plugin| plugin.name.as_str()).collect(), &selection.plugins)?;
        self.test_only(&selection.skills)?;
        for skill in self.skills.iter_mut().filter(|_| !selection.plugins.is_empty()) {
            skill.tested &=
                skill.plugin.as_ref().is_some_and(|own| selection.plugins.contains(&own.name));
        }
        Ok(())
    }

    fn test_only(&mut self, names: &[String]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let mut chosen = HashSet::new();
        for name in names {
            let found = self.named(name);
            if found.is_empty() {
                let help = did_you_mean(name, self.skills.iter().map(|skill| skill.id.as_str()));
                return Err(Error::usage(
                    format!("no skill is named `{name}` under {}", self.shown_roots()),
                    help,
                ));
            }
            chosen.extend(found.into_iter().map(|skill| skill.id.clone()));
        }
        for skill in &mut self.skills {
            skill.tested = chosen.contains(&skill.id);
        }
        Ok(())
    }
}

fn read_all(files: &[PathBuf], errors: &mut Vec<InputError>) -> Vec<Skill> {
    let read: Vec<_> = files.par_iter().map(|file| Skill::read(file)).collect();
    read.into_iter().filter_map(|result| result.map_err(|error| errors.push(error)).ok()).collect()
}

/// Tells each skill its plugin, and keeps only those of the `wanted` plugins if any are named.
fn assign_plugins(skills: &mut Vec<Skill>, plugins: &Plugins, wanted: &[String]) -> Result<()> {
    require_plugins(plugins.names(), wanted)?;
    skills.retain_mut(|skill| {
        let mut holders = plugins.holding(&skill.dir).into_iter();
        skill.plugin =
            holders.find(|plugin| wanted.is_empty() || wanted.contains(&plugin.name)).cloned();
        wanted.is_empty() || skill.plugin.is_some()
    });
    Ok(())
}

fn require_plugins(known: Vec<&str>, wanted: &[String]) -> Result<()> {
    match wanted.iter().find(|name| !known.contains(&name.as_str())) {
        Some(name) => {
            Err(Error::usage(format!("no plugin is named `{name}`"), did_you_mean(name, known)))
        }
        None => Ok(()),
    }
}
