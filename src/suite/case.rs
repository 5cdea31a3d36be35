//! What every shape of suite is read into.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fault, PassedOver, Predicate, Skipped};
use crate::text::{InputError, show_path};

/// One prompt, and whether one skill must load for it.
///
/// A prompt that a suite labels for several skills becomes one case for each.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Unique among its skill's cases.
    pub id: String,
    pub name: String,
    /// The id of a skill in the roster.
    pub skill: String,
    pub prompt: String,
    pub prompt_type: PromptType,
    pub should_trigger: bool,
    /// The rival that must take the prompt: its id, or the name as written if it is not in the roster.
    pub route_to: Option<String>,
    /// Run this case on this runtime only.
    pub runtime: Option<String>,
    /// The suite's files, with the case's own on top.
    pub fixture: Fixture,
    /// Replaces "the skill loaded".
    pub fired_when: Option<Predicate>,
    pub checks: RunChecks,
    /// It also says what the answer must be like, which a trigger run does not check.
    pub is_outcome_test: bool,
    /// The suite, and the line in it.
    pub file: PathBuf,
    pub line: usize,
    /// For a Skill Lab suite, the `traces` folder next to its `tests`.
    pub trace_dir: Option<PathBuf>,
    /// Only from [`load_folded`](super::load_folded): the case is a negative for each of these
    /// skills, of which `skill` is the first. They are positions in the roster, in order.
    pub pool: Option<Pool>,
}

pub type Pool = std::sync::Arc<[usize]>;

impl Case {
    /// How many cases it stands for.
    pub fn count(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.len())
    }
}

/// Files for a trial's folder: a relative path that stays inside it, and the content.
pub type Fixture = BTreeMap<String, std::sync::Arc<[u8]>>;

/// How a prompt asks for its skill.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum PromptType {
    /// Calls the skill by name, as `$name` or `/name`
    Explicit,
    /// States the need without naming the skill
    #[default]
    Implicit,
    /// A realistic, noisy request
    Contextual,
    /// Should not fire the skill
    Negative,
}

impl PromptType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Explicit => "explicit",
            Self::Implicit => "implicit",
            Self::Contextual => "contextual",
            Self::Negative => "negative",
        }
    }
}

/// What must hold once the agent has run to its end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RunChecks {
    pub exit_code: Option<i32>,
    /// Each is a substring of some command that ran.
    pub commands_include: Vec<String>,
    /// Paths inside the trial's folder.
    pub files_created: Vec<String>,
    /// No command runs more than three times.
    pub no_loops: bool,
}

impl RunChecks {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// Everything that was read from a roster's suites.
#[derive(Clone, Debug, Default)]
pub struct Suites {
    /// The cases of the tested skills: by skill, then in file order.
    pub cases: Vec<Case>,
    pub skipped: Vec<Skipped>,
    pub passed_over: Vec<PassedOver>,
    /// Suites that could not be read. The others still count.
    pub errors: Vec<InputError>,
    /// Such as a prompt that is labelled both ways.
    pub notices: Vec<String>,
    /// `errors` with their owners, for `check`. A Pi routing fixture has one entry at most, and
    /// has it even where its cases could be read all the same.
    pub faults: Vec<Fault>,
    /// Each is also one of the `notices`.
    pub conflicts: Vec<Conflict>,
    /// The Pi routing fixtures of the tested skills, sound or not: the skill's id, and the file.
    pub routing_fixtures: Vec<(String, PathBuf)>,
}

impl Suites {
    /// The cases of these `types`, or all when there are none.
    pub fn of_types(&self, types: &[PromptType]) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| types.is_empty() || types.contains(&case.prompt_type))
    }

    /// Keeps what is about the skills that `is_kept`, and about no skill in a file that `matters`.
    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool, matters: impl Fn(&Path) -> bool) {
        self.cases.retain(|case| is_kept(&case.skill));
        self.routing_fixtures.retain(|(skill, _)| is_kept(skill));
        self.conflicts.retain(|conflict| is_kept(&conflict.skill));
        self.faults.retain(|fault| match &fault.skill {
            Some(skill) => is_kept(skill),
            None => matters(Path::new(&fault.error.file)),
        });
        let mut files: HashSet<_> = self.cases.iter().map(|case| show_path(&case.file)).collect();
        files.extend(self.faults.iter().map(|fault| fault.error.file.clone()));
        let is_in_use = |file: &String| files.contains(file) || matters(Path::new(file));
        self.errors.retain(|error| self.faults.iter().any(|fault| fault.error.file == error.file));
        self.skipped.retain(|skipped| is_in_use(&skipped.file));
        self.notices.retain(|notice| files.iter().any(|file| notice.contains(file)));
    }
}

/// A prompt that is labelled both ways for one skill. Both cases are kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub skill: String,
    pub prompt: String,
    /// The file and line that say it must load the skill.
    pub positive: (PathBuf, usize),
    /// The file and line that say it must not.
    pub negative: (PathBuf, usize),
}
