//! A route table together with the skills, agents and suites that it is tested against.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalog::{Address, Cases, Catalog, read_agents};
use super::everyday::Lexicon;
use super::explain::whole_if_possible;
use super::table::Table;
use super::vocabulary::Vocabulary;
use crate::error::{Error, Result};
use crate::settings::{PathGlobs, Scorer, Settings};
use crate::skill::{Roster, Skill, Walk};
use crate::suite::Suites;
use crate::text::{InputError, show_path};

/// How prompts are scored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Scoring {
    pub scorer: Scorer,
    /// The least score at which a route takes a prompt.
    #[serde(serialize_with = "whole_if_possible")]
    pub threshold: f64,
}

impl Scoring {
    /// What was asked for, else the settings, else the defaults.
    pub fn new(settings: &Settings, scorer: Option<Scorer>, threshold: Option<f64>) -> Self {
        let scorer = scorer.unwrap_or(settings.routes.scorer);
        let threshold = threshold.or(settings.routes.threshold);
        Self { scorer, threshold: threshold.unwrap_or(scorer.default_threshold()) }
    }
}

pub struct Options {
    pub scoring: Scoring,
    /// How many prompts each target gets, in place of the mode's own number.
    pub prompts: Option<usize>,
    /// Targets that get no proposals.
    pub protected: PathGlobs,
}

pub struct Framework<'a> {
    pub(super) root: PathBuf,
    pub(super) table: Table,
    pub(super) options: Options,
    pub(super) catalog: Catalog,
    pub(super) vocabulary: Vocabulary,
    pub(super) cases: Cases<'a>,
    pub(super) errors: Vec<InputError>,
    routed: FxHashSet<Address>,
    lexicon: OnceCell<Lexicon>,
}

impl<'a> Framework<'a> {
    /// Takes the roster's skills that lie under `root/skills`, and reads `root/agents`.
    pub fn read(
        root: &Path,
        table: Table,
        roster: &Roster,
        suites: &'a Suites,
        options: Options,
    ) -> Result<Self> {
        let skills = skills_under(&root.join("skills"), roster);
        let mut framework = Self::with_skills(root, table, skills, suites, options);
        let folder = show_path(&root.join("skills"));
        let own = roster.errors.iter().filter(|error| Path::new(&error.file).starts_with(&folder));
        framework.errors.extend(own.chain(&suites.errors).cloned());
        if framework.catalog.targets.is_empty() {
            let message = format!("found no skill or agent under {}", show_path(root));
            let help = "they are skills/**/SKILL.md and agents/**/*.md; pass --root DIR";
            let cause = framework.errors.into_iter().next().map(Error::from);
            return Err(cause.unwrap_or_else(|| Error::usage(message, help)));
        }
        Ok(framework)
    }

    pub(super) fn with_skills(
        root: &Path,
        table: Table,
        skills: Vec<Skill>,
        suites: &'a Suites,
        options: Options,
    ) -> Self {
        let mut errors = Vec::new();
        let agents = read_agents(root, &table, &mut errors);
        let catalog = Catalog::new(root, skills, agents, &options.protected);
        let cases = Cases::new(suites);
        Self {
            root: root.to_owned(),
            vocabulary: Vocabulary::new(&catalog, &cases),
            routed: routed(&table, &catalog),
            table,
            options,
            catalog,
            cases,
            errors,
            lexicon: OnceCell::new(),
        }
    }

    pub(super) fn set_table(&mut self, table: Table) {
        self.routed = routed(&table, &self.catalog);
        self.table = table;
    }

    /// Made at first use, as a run in which all prompts pass needs none.
    pub(super) fn lexicon(&self) -> &Lexicon {
        self.lexicon.get_or_init(|| Lexicon::new(&self.catalog))
    }

    pub(super) fn has_route(&self, target: Address) -> bool {
        self.routed.contains(&target)
    }
}

fn routed(table: &Table, catalog: &Catalog) -> FxHashSet<Address> {
    table.routes.iter().filter_map(|route| catalog.resolve(&route.target)).collect()
}

/// The skills that lie under `folder`, have a copy there, or are linked from there.
pub(super) fn skills_under(folder: &Path, roster: &Roster) -> Vec<Skill> {
    let (inside, outside): (Vec<_>, Vec<_>) = roster.skills.iter().partition(|skill| {
        std::iter::once(&skill.dir).chain(&skill.copies).any(|dir| dir.starts_with(folder))
    });
    let mut skills: Vec<_> = inside.into_iter().cloned().collect();
    // The roster knows a linked skill only by its real place.
    let mut outside: FxHashMap<_, _> = (outside.into_iter())
        .filter_map(|skill| Some((skill.dir.canonicalize().ok()?, skill)))
        .collect();
    let files = if outside.is_empty() { Vec::new() } else { Walk::of(folder).skill_files };
    skills.extend(files.into_iter().filter_map(|file| {
        let dir = file.parent()?.to_owned();
        let skill = outside.remove(&dir.canonicalize().ok()?)?;
        Some(Skill { file, dir, ..skill.clone() })
    }));
    skills
}
