//! The skills and agents that a route can lead to.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cache::canonical_text;
use super::phrases::Wording;
use super::report::TargetKind;
use super::table::Table;
use crate::settings::PathGlobs;
use crate::skill::{SKILL_FILE, Skill};
use crate::suite::{Case, Suites};
use crate::text::{InputError, Order, show_path};

/// Stands for a name in the table. Namesakes share one, as no route can tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(usize);

pub struct Target {
    /// An agent's file has the same form as a skill's.
    pub skill: Skill,
    pub kind: TargetKind,
    pub address: Address,
    /// Its folder below `skills`, or else `skills` or `agents`.
    pub category: String,
    pub protected: bool,
    pub wording: Wording,
}

pub struct Catalog {
    /// Skills, then agents; each by path.
    pub targets: Vec<Target>,
    names: FxHashMap<String, Address>,
}

impl Catalog {
    pub fn new(
        root: &Path,
        mut skills: Vec<Skill>,
        agents: Vec<Skill>,
        protected: &PathGlobs,
    ) -> Self {
        skills.order_by(|a, b| a.file.cmp(&b.file));
        let skills = skills.into_iter().map(|skill| (skill, TargetKind::Skill));
        let agents = agents.into_iter().map(|agent| (agent, TargetKind::Agent));
        let mut names = FxHashMap::default();
        let mut targets = Vec::new();
        for (at, (skill, kind)) in skills.chain(agents).enumerate() {
            let skill = without_lone_returns(skill);
            targets.push(Target {
                address: *names.entry(skill.name.clone()).or_insert(Address(at)),
                category: category(root, &skill, kind),
                protected: protected.matches(&skill.file),
                wording: Wording::of(&skill),
                kind,
                skill,
            });
        }
        // Other names come second, so that none can hide a real one.
        for Target { skill, address, .. } in &targets {
            let plugin = skill.plugin.iter().map(|own| format!("{}:{}", own.name, skill.name));
            for alias in plugin.chain([skill.id.clone(), skill.folder_name.clone()]) {
                names.entry(alias).or_insert(*address);
            }
        }
        Self { targets, names }
    }

    pub fn resolve(&self, name: &str) -> Option<Address> {
        self.names.get(name).copied()
    }

    /// The position in `targets` of the first that has this address.
    pub fn position(&self, address: Address) -> usize {
        address.0
    }

    pub fn at(&self, address: Address) -> &Target {
        &self.targets[address.0]
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().map(|target| target.skill.name.as_str())
    }
}

/// The suites' cases, by skill id.
pub struct Cases<'a>(FxHashMap<&'a str, Vec<&'a Case>>);

impl<'a> Cases<'a> {
    pub fn new(suites: &'a Suites) -> Self {
        let mut cases: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for case in &suites.cases {
            cases.entry(case.skill.as_str()).or_default().push(case);
        }
        Self(cases)
    }

    pub fn of(&self, target: &Target) -> &[&'a Case] {
        let own = self.0.get(target.skill.id.as_str());
        own.filter(|_| target.kind == TargetKind::Skill).map_or(&[], Vec::as_slice)
    }
}

/// Files that share a cache key must give the same prompts, and the key reads a lone CR as LF.
fn without_lone_returns(skill: Skill) -> Skill {
    if skill.text.split('\r').skip(1).all(|rest| rest.starts_with('\n')) {
        return skill;
    }
    skill.with_text(canonical_text(&skill.text))
}

fn category(root: &Path, skill: &Skill, kind: TargetKind) -> String {
    let group = || skill.dir.strip_prefix(root.join("skills")).ok()?.parent();
    match (kind, group()) {
        (TargetKind::Agent, _) => "agents".into(),
        (_, Some(group)) if !group.as_os_str().is_empty() => show_path(group),
        _ => "skills".into(),
    }
}

/// Reads `agents/**/*.md`. A file with no frontmatter is a note, unless a route names it.
pub fn read_agents(root: &Path, table: &Table, errors: &mut Vec<InputError>) -> Vec<Skill> {
    let mut files = markdown_files(&root.join("agents"), errors);
    files.order();
    let read: Vec<_> = files.par_iter().map(|file| read_agent(file)).collect();
    let agents = read.into_iter().filter_map(|agent| agent.map_err(|e| errors.push(e)).ok());
    let is_routed = |name: &str| table.routes.iter().any(|route| route.target == name);
    agents.filter(|agent| agent.frontmatter.yaml.is_some() || is_routed(&agent.name)).collect()
}

/// An agent goes by its file's name where a skill goes by its folder's.
fn read_agent(file: &Path) -> Result<Skill, InputError> {
    let agent = without_lone_returns(Skill::read(file)?);
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = agent.frontmatter.text("name").unwrap_or(&stem).to_owned();
    Ok(Skill { id: name.clone(), name, folder_name: stem, ..agent })
}

fn markdown_files(folder: &Path, errors: &mut Vec<InputError>) -> Vec<PathBuf> {
    if !folder.is_dir() {
        return Vec::new();
    }
    let unreadable = |error| {
        InputError::new(folder, format!("cannot be read: {error}"), "check its permissions")
    };
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build();
    let paths = entries.filter_map(|entry| entry.map_err(|e| errors.push(unreadable(e))).ok());
    let is_agent = |file: &PathBuf| {
        file.extension().is_some_and(|extension| extension == "md")
            && !file.ends_with(SKILL_FILE)
            && !file.is_dir()
    };
    paths.map(ignore::DirEntry::into_path).filter(is_agent).collect()
}
