//! `routes --batch`: one row for each SKILL.md under the folders that a glob matches.

use std::iter::once;
use std::path::{Component, Path};

use globset::{GlobBuilder, GlobMatcher};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::board::Board;
use super::cache::{Cache, Stored, content_hash};
use super::catalog::Target;
use super::framework::skills_under;
use super::prompts::Prompt;
use super::report::{KIND, Source, TargetKind};
use super::{Framework, Mode, Options, RouteVerdict, Scoring, Table};
use crate::error::{Error, Result};
use crate::skill::{Roster, SKILL_FILE, Skill};
use crate::suite::Suites;
use crate::text::{Digest, InputError, Order, SCHEMA_VERSION, show_path, timestamp};

/// The result of `skillcue routes --batch`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct BatchReport {
    pub schema_version: String,
    pub kind: String,
    pub mode: Mode,
    /// The route table's file.
    pub table: String,
    #[serde(flatten)]
    pub scoring: Scoring,
    /// Sorted by path.
    pub rows: Vec<Row>,
    /// Files that could not be read. The rest was still tested.
    pub errors: Vec<InputError>,
    /// Such as a cache that could not be written.
    pub notices: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Row {
    /// The SKILL.md, from the root.
    pub skill: String,
    pub name: String,
    /// `sha256:` and the hash of the file's canonical text.
    pub content_hash: String,
    /// Whether any route leads to it. Older reports lack this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub registered: Option<bool>,
    /// The worst of its prompts' verdicts. A derived prompt that no route takes counts as WEAK,
    /// unless no route takes any.
    pub verdict: RouteVerdict,
    /// The share of its prompts that pass, to three decimals.
    pub accuracy: f64,
    pub cache: CacheUse,
    /// When the verdict was worked out.
    pub timestamp: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum CacheUse {
    Hit,
    Miss,
    Bypass,
}

/// A glob that stays under a root.
pub struct Batch<'a> {
    root: &'a Path,
    pattern: &'a str,
    glob: GlobMatcher,
}

impl<'a> Batch<'a> {
    pub fn new(root: &'a Path, pattern: &'a str) -> Result<Self> {
        let refuse = |why: &str| {
            let help = "give a glob from the root, such as 'skills/*', and the root with --root";
            Error::usage(format!("the glob `{pattern}` {why}"), help)
        };
        let is_rooted = !Path::new(pattern)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        if is_rooted || pattern.split(['/', '\\']).any(|segment| segment == "..") {
            return Err(refuse("leaves the root: it may not be absolute or hold `..`"));
        }
        if pattern.is_empty() {
            return Err(refuse("is empty"));
        }
        let segments = pattern.split(std::path::is_separator).filter(|s| !["", "."].contains(s));
        let glob = GlobBuilder::new(&segments.collect::<Vec<_>>().join("/"))
            .literal_separator(true)
            .build()
            .map_err(|error| refuse(&format!("is not valid: {}", error.kind())))?;
        Ok(Self { root, pattern, glob: glob.compile_matcher() })
    }

    fn matches(&self, file: &Path) -> bool {
        // Errors name their files without a leading `./`.
        let [root, file] = [self.root, file].map(|path| path.strip_prefix(".").unwrap_or(path));
        let relative = file.strip_prefix(root).unwrap_or(file);
        relative.ancestors().any(|part| self.glob.is_match(part))
    }

    /// Tests each matching skill that the cache has no current result for, and stores the result.
    pub fn run(
        &self,
        table: Table,
        roster: &Roster,
        suites: &Suites,
        options: Options,
    ) -> Result<BatchReport> {
        let mut errors = roster.errors.clone();
        errors.retain(|error| self.matches(Path::new(&error.file)));
        let skills = self.skills(roster, &mut errors)?;
        let framework = Framework::with_skills(self.root, table, skills, suites, options);
        let targets = framework.catalog.targets.iter().enumerate();
        let chosen: Vec<_> = targets
            .filter(|(_, target)| {
                target.kind == TargetKind::Skill && self.matches(&target.skill.file)
            })
            .map(|(at, _)| at)
            .collect();
        if chosen.is_empty() && errors.is_empty() {
            let (pattern, root) = (self.pattern, show_path(self.root));
            let message = format!("the glob `{pattern}` matches no skill under {root}");
            return Err(Error::usage(
                message,
                "match folders that hold a SKILL.md, as 'skills/*' does",
            ));
        }
        let (rows, notices) = framework.rows(&chosen);
        errors.extend(framework.errors.iter().chain(&suites.errors).cloned());
        Ok(BatchReport {
            schema_version: SCHEMA_VERSION.into(),
            kind: KIND.into(),
            mode: Mode::Batch,
            table: show_path(&framework.table.file),
            scoring: framework.options.scoring,
            rows,
            errors,
            notices,
        })
    }

    /// The skills of every mode, and those matching files that are copies or lie elsewhere.
    fn skills(&self, roster: &Roster, errors: &mut Vec<InputError>) -> Result<Vec<Skill>> {
        let usual = self.root.join("skills");
        let mut skills = skills_under(&usual, roster);
        let real_root = self.root.canonicalize().unwrap_or_default();
        for skill in &roster.skills {
            let is_taken = once(&skill.dir).chain(&skill.copies).any(|dir| dir.starts_with(&usual));
            let dirs = skill.copies.iter().chain((!is_taken).then_some(&skill.dir));
            for file in dirs.map(|dir| dir.join(SKILL_FILE)).filter(|file| self.matches(file)) {
                let is_outside =
                    file.canonicalize().is_ok_and(|real| !real.starts_with(&real_root));
                if is_outside && !file.starts_with(&usual) {
                    let (pattern, file) = (self.pattern, show_path(&file));
                    let message =
                        format!("the glob `{pattern}` leaves the root: {file} is behind a link");
                    return Err(Error::usage(message, "narrow the glob, or pass another --root"));
                }
                match Skill::read(&file) {
                    Ok(read) => skills.push(Skill { id: skill.id.clone(), ..read }),
                    Err(error) => errors.push(error),
                }
            }
        }
        Ok(skills)
    }
}

impl Framework<'_> {
    pub(super) fn row(&self, target: usize, result: Stored, cache: CacheUse) -> Row {
        let Target { skill, address, .. } = &self.catalog.targets[target];
        let Stored { verdict, accuracy, timestamp } = result;
        Row {
            skill: show_path(skill.file.strip_prefix(&self.root).unwrap_or(&skill.file)),
            name: skill.name.clone(),
            content_hash: content_hash(&skill.text),
            registered: Some(self.has_route(*address)),
            verdict,
            accuracy,
            cache,
            timestamp,
        }
    }

    fn rows(&self, targets: &[usize]) -> (Vec<Row>, Vec<String>) {
        let (cache, shared) = (Cache { root: &self.root }, self.shared_fingerprint());
        let (mut rows, mut missed, mut fingerprints) = (Vec::new(), Vec::new(), Vec::new());
        for &at in targets {
            let skill = &self.catalog.targets[at].skill;
            let mut prompts = self.sample(at, Some(usize::MAX));
            prompts.retain(|prompt| prompt.reported);
            let fingerprint = self.fingerprint(shared.clone(), &prompts);
            if let Some(stored) = cache.get(&content_hash(&skill.text), &fingerprint) {
                rows.push(self.row(at, stored, CacheUse::Hit));
            } else {
                missed.extend(prompts);
                fingerprints.push(fingerprint);
            }
        }
        let (board, now) = (Board::new(self, &missed), timestamp());
        let mut fault = None;
        for ((at, prompts), fingerprint) in board.tested_targets().zip(fingerprints) {
            let (verdict, accuracy) = board.verdict_and_accuracy(&prompts.collect::<Vec<_>>());
            let row = self.row(at, Stored::new(verdict, accuracy, &now), CacheUse::Miss);
            fault = fault.or(cache.put(&row, &fingerprint).err());
            rows.push(row);
        }
        rows.order_by(|a, b| a.skill.cmp(&b.skill));
        (
            rows,
            fault.map(|error| format!("the cache was not updated: {error}")).into_iter().collect(),
        )
    }

    /// What every skill's result depends on.
    fn shared_fingerprint(&self) -> Digest {
        let Scoring { scorer, threshold } = self.options.scoring;
        let mut digest = Digest::default();
        digest.add(env!("CARGO_PKG_VERSION")).add(scorer.name()).add(threshold.to_le_bytes());
        digest.add(self.table.routes.len().to_string());
        for route in &self.table.routes {
            let owner =
                self.catalog.resolve(&route.target).map(|at| &self.catalog.at(at).skill.name);
            digest.add(&route.key.written).add(&route.target).add(owner.map_or("", String::as_str));
        }
        digest
    }

    /// Rivals and suites bear on a result only through the prompts, so those stand in for them.
    fn fingerprint(&self, mut digest: Digest, prompts: &[Prompt]) -> String {
        for Prompt { text, expect, source, .. } in prompts {
            digest.add(text);
            if *source != Source::Suite {
                digest.add("derived");
            }
            for target in [expect.reach, expect.avoid] {
                digest.add(target.map_or("", |target| &self.catalog.at(target).skill.name));
            }
        }
        format!("sha256:{}", digest.hex())
    }
}
