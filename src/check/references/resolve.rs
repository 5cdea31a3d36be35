//! Looks for a path in a skill, above it and in the skills around it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use globset::GlobBuilder;
use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

use super::mention::BUNDLE_FOLDERS;
use super::relocate::has_exact_case;
use crate::check::bundle::{Bundle, files_under};
use crate::files;
use crate::skill::{Roster, SKILL_FILE, Skill};
use crate::text::git_root;

/// How many of a plugin's skills are searched for a file that one of them lacks.
const MAX_SIBLINGS: usize = 50;

/// Whether `path` is a file or a folder under `dir`, or a glob that matches one.
pub fn exists(dir: &Path, path: &str) -> bool {
    let Some(wildcard) = path.find(['*', '?', '[']) else { return dir.join(path).exists() };
    if dir.join(path).exists() {
        return true;
    }
    let (fixed, pattern) = path.split_at(path[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
    // `**.py` is no valid glob, but what it means is plain.
    let glob = GlobBuilder::new(pattern.trim_end_matches('/'))
        .literal_separator(!pattern.contains("**"))
        .build();
    let Ok(glob) = glob.map(|glob| glob.compile_matcher()) else { return false };
    let base = dir.join(fixed);
    // With enough `..`, or through a link, a glob could walk the whole disk.
    let is_outside = |real: PathBuf| {
        fixed.contains("..") && git_root(dir).is_some_and(|root| !real.starts_with(root))
    };
    if files::for_reading(&base).map_or(true, is_outside) {
        return false;
    }
    files_under(&base, &[]).iter().filter_map(|file| file.strip_prefix(&base).ok()).any(|file| {
        file.ancestors().any(|part| !part.as_os_str().is_empty() && glob.is_match(part))
    })
}

/// Like [`exists`], with the same answer on a system that ignores case.
pub fn is_there(dir: &Path, path: &str) -> bool {
    exists(dir, path) && (cfg!(target_os = "linux") || has_exact_case(dir, path))
}

/// The folder that holds a skill; `None` for a skill at `.` or `..`.
fn holder(skill: &Skill) -> Option<&Path> {
    skill.dir.file_name().and(skill.dir.parent())
}

/// A folder above some skills.
struct Above {
    dir: PathBuf,
    /// The [`BUNDLE_FOLDERS`] that it does not have, under which most absent paths lie.
    lacks: Vec<&'static str>,
    ignored: Option<Gitignore>,
}

impl Above {
    fn at(dir: &Path) -> Self {
        let lacks = BUNDLE_FOLDERS.into_iter().filter(|name| !dir.join(name).exists());
        Self { dir: dir.to_owned(), lacks: lacks.collect(), ignored: ignore_rules(dir) }
    }

    fn holds(&self, path: &str) -> bool {
        let first = path.split('/').next().unwrap_or_default();
        !self.lacks.contains(&first) && exists(&self.dir, path)
    }
}

fn ignore_rules(dir: &Path) -> Option<Gitignore> {
    dir.join(".gitignore").is_file().then(|| files::ignore_rules(dir, ".gitignore"))?
}

/// What lies around the skills of a roster.
pub struct Surroundings<'a> {
    by_name: FxHashMap<&'a str, Vec<&'a Skill>>,
    by_plugin: FxHashMap<&'a Path, Vec<&'a Skill>>,
    /// For each folder that holds skills: itself and those above it, as far as they are ours.
    above: FxHashMap<Option<&'a Path>, OnceLock<Vec<Above>>>,
    /// The highest folders that belong to the repositories under test, with links resolved.
    tops: Vec<PathBuf>,
}

impl<'a> Surroundings<'a> {
    pub fn of(roster: &'a Roster) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut by_plugin: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for skill in &roster.skills {
            if let Some(plugin) = &skill.plugin {
                by_plugin.entry(plugin.dir.as_path()).or_default().push(skill);
            }
            by_name.entry(skill.name.as_str()).or_default().push(skill);
        }
        let tops = roster
            .roots
            .iter()
            .filter_map(|root| git_root(root).or_else(|| root.canonicalize().ok()));
        let above = roster.skills.iter().map(|skill| (holder(skill), OnceLock::new())).collect();
        Self { by_name, by_plugin, above, tops: tops.collect() }
    }

    /// The skills that have this name in their frontmatter.
    pub fn named(&self, name: &str) -> &[&'a Skill] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether `path` leads somewhere from a folder above the skill, such as its plugin's or its
    /// repository's.
    pub fn exists_above(&self, skill: &Skill, path: &str) -> bool {
        // A glob from the top of a large repository would walk all of it.
        !path.starts_with(['*', '?', '['])
            && self.above(skill).iter().any(|folder| folder.holds(path))
    }

    /// Whether git is told to leave out this path of the skill, which is then made and not shipped.
    pub(super) fn is_ignored_by_git(&self, skill: &Skill, path: &str) -> bool {
        let has_own = skill.children().iter().any(|(name, _)| name == ".gitignore");
        let own = has_own.then(|| ignore_rules(&skill.dir)).flatten();
        let above = self.above(skill);
        let covers = |rules: &Gitignore, dir: &Path| {
            let parts = Path::new(path).ancestors().filter(|part| part.file_name().is_some());
            parts.into_iter().any(|part| {
                let is_folder = part != Path::new(path) || path.ends_with('/');
                rules.matched(dir.join(part), is_folder).is_ignore()
            })
        };
        let real = || above[0].dir.join(&skill.folder_name);
        !path.starts_with("..")
            && (own.is_some_and(|rules| covers(&rules, &skill.dir))
                || above.iter().flat_map(|folder| &folder.ignored).any(|rules| {
                    // A rule that covers the SKILL.md too says nothing of this path.
                    covers(rules, &real())
                        && !rules.matched(real().join(SKILL_FILE), false).is_ignore()
                }))
    }

    fn above<'s>(&'s self, skill: &'s Skill) -> &'s [Above] {
        let Some(above) = self.above.get(&holder(skill)) else { return &[] };
        above.get_or_init(|| {
            let start =
                holder(skill).map_or_else(|| skill.dir.join(".."), |dir| Path::new(".").join(dir));
            let is_ours = |folder: &&Path| {
                self.tops.iter().any(|top| folder.starts_with(top))
                    || folder.join(".claude-plugin").is_dir()
            };
            start
                .canonicalize()
                .unwrap_or_default()
                .ancestors()
                .filter(is_ours)
                .map(Above::at)
                .collect()
        })
    }

    /// Whether `words` name another skill that has the file.
    pub(super) fn is_another_skills(&self, words: &str, path: &str) -> bool {
        let names = words.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'));
        names.flat_map(|name| self.named(name).iter().take(4)).any(|other| exists(&other.dir, path))
    }

    /// The skills of the same plugin, which are installed together.
    pub(super) fn siblings(&self, skill: &Skill) -> impl Iterator<Item = &'a Skill> {
        let members =
            skill.plugin.as_ref().and_then(|plugin| self.by_plugin.get(plugin.dir.as_path()));
        let siblings =
            members.into_iter().flatten().filter(|other| other.dir.parent() == skill.dir.parent());
        siblings.take(MAX_SIBLINGS).copied()
    }

    pub(super) fn in_same_plugin(&self, skill: &Skill, path: &str) -> Option<&'a Skill> {
        self.siblings(skill).find(|other| exists(&other.dir, path))
    }

    /// The file in a sibling skill, one of nearly the same name, or one elsewhere in the skill.
    pub(super) fn lookalike(&self, skill: &Skill, bundle: &Bundle, path: &str) -> Option<PathBuf> {
        let (folder, name) = path.rsplit_once('/').unwrap_or((".", path));
        if path.starts_with("..") || name.is_empty() {
            return None;
        }
        if let Some(sibling) = self.in_same_plugin(skill, path) {
            return Some(Path::new("..").join(&sibling.folder_name).join(path));
        }
        let misspelt = bundle.may_hold(folder).then(|| nearest_name(&skill.dir.join(folder), name));
        misspelt.flatten().map(|other| Path::new(folder).join(other)).or_else(|| {
            let places =
                ["", "references/", "scripts/", "assets/"].map(|folder| format!("{folder}{name}"));
            let mut places = places.into_iter();
            places
                .find(|place| bundle.may_hold(place) && skill.dir.join(place).is_file())
                .map(PathBuf::from)
        })
    }
}

/// The entry of `dir` that `name` is most likely a slip for.
fn nearest_name(dir: &Path, name: &str) -> Option<String> {
    let (wanted, slips) = (name.to_lowercase(), name.len() / 8);
    let names =
        fs::read_dir(dir).ok()?.flatten().filter_map(|entry| entry.file_name().into_string().ok());
    let close = names.filter(|other| other != name && other.len().abs_diff(name.len()) <= slips);
    let distances =
        close.take(200).map(|other| (strsim::osa_distance(&other.to_lowercase(), &wanted), other));
    distances.min().filter(|(distance, _)| *distance <= slips).map(|(_, other)| other)
}
