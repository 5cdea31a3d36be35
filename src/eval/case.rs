//! An outcome case, whichever format it came in.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use globset::GlobMatcher;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::Pattern;

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The name of its [`Subject`].
    pub skill: String,
    pub id: String,
    pub name: Option<String>,
    pub file: PathBuf,
    pub line: usize,
    pub prompt: String,
    /// For the arm with no skill, where `prompt` would give the skill away.
    pub baseline_prompt: Option<String>,
    /// What the format has no place for in a prompt, and both arms are told after it.
    pub postscript: Vec<String>,
    pub load: Load,
    pub inputs: Vec<Input>,
    /// A script that prepares the folder.
    pub setup: Option<PathBuf>,
    /// The suite's own folder, which its scripts may read.
    pub folder: Option<PathBuf>,
    pub variables: Vec<(String, String)>,
    /// These two can only lower the command's limits.
    pub max_turns: Option<usize>,
    pub timeout: Option<Duration>,
    pub assertions: Vec<Assertion>,
    /// Whether the last assertion is the case's `expected_output`, for want of one about the work.
    pub is_judged_whole: bool,
    /// Why it cannot be run.
    pub obstacle: Option<Obstacle>,
}

/// What the two arms differ in: one skill, or all the skills of a plugin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub name: String,
    /// Roster ids.
    pub skills: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub reason: String,
    pub help: String,
}

/// How the skill gets to the agent.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Load {
    /// The prompt calls the skill
    #[default]
    Force,
    /// The skill is installed, and the agent decides
    Natural,
}

#[derive(Clone, Debug)]
pub struct Input {
    /// Its path in the agent's folder, with `/`.
    pub to: String,
    pub source: InputSource,
}

#[derive(Clone, Debug)]
pub enum InputSource {
    File(PathBuf),
    Text(String),
}

#[derive(Clone, Debug)]
pub struct Assertion {
    pub text: String,
    pub check: Check,
    pub weight: f64,
    /// Whether the suite leaves it to a model.
    pub is_judged: bool,
    /// False for what is reported and is outside every score, such as "used the skill".
    pub is_scored: bool,
    /// Where it is written.
    pub file: PathBuf,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub enum Check {
    /// The judge decides whether this is true of the run.
    Judged(String),
    Text {
        target: Target,
        pattern: Pattern,
        times: RangeInclusive<usize>,
    },
    IsJson,
    /// With `is_new`, only files that the agent created count.
    File {
        glob: GlobMatcher,
        is_new: bool,
        exists: bool,
    },
    SameAs {
        path: String,
        content: Vec<u8>,
    },
    Tool {
        call: Call,
        times: RangeInclusive<usize>,
    },
    ToolOrder {
        before: Call,
        after: Call,
    },
    /// The skill of this name loaded, or did not. With no name, it is the skill under test.
    Loaded {
        skill: Option<String>,
        is_wanted: bool,
    },
    AtMost(Measure, u64),
    Command(Script),
    All(Vec<Check>),
    /// It earns the share of these that hold.
    Share(Vec<Check>),
    Any(Vec<Check>),
    /// With the reason why it cannot be checked.
    Unchecked(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Answer,
    /// All that the agent said and did, as JSON lines.
    Trace,
    /// The paths of the files that the agent created, one a line.
    NewFiles,
    File(String),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub tool: String,
    /// Matched against the call's input as JSON.
    pub input: Option<Pattern>,
    /// Whether `input` looks for a read of the skill's own instructions.
    pub reads_skill: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    ToolCalls,
    Tokens,
    Milliseconds,
}

/// A program that gets the answer on its standard input, and passes by exiting with 0.
#[derive(Clone, Debug)]
pub struct Script {
    pub words: Vec<String>,
    pub timeout: Duration,
    /// The exit code by which it says that it could not decide.
    pub undecided: Option<i32>,
}

pub const AT_LEAST_ONCE: RangeInclusive<usize> = 1..=usize::MAX;
pub const NEVER: RangeInclusive<usize> = 0..=0;

impl Case {
    /// The first obstacle is kept.
    pub(super) fn block(&mut self, reason: impl Into<String>, help: impl Into<String>) {
        self.obstacle.get_or_insert(Obstacle { reason: reason.into(), help: help.into() });
    }

    pub(super) fn block_as_switched_off(&mut self) {
        self.block("it is switched off", "switch it on again to run it");
    }

    pub(super) fn block_as_conversation(&mut self) {
        self.block(
            "it is a conversation of several turns",
            "write the turn that matters as one prompt",
        );
    }

    /// The assertions that the suite itself lists.
    pub fn listed_assertions(&self) -> &[Assertion] {
        &self.assertions[..self.assertions.len().saturating_sub(self.is_judged_whole.into())]
    }

    pub fn needs_judge(&self) -> bool {
        self.assertions.iter().any(|assertion| matches!(assertion.check, Check::Judged(_)))
    }
}

impl Assertion {
    /// Why it cannot be checked, if that is known before any run.
    pub fn unchecked(&self) -> Option<&str> {
        if let Check::Unchecked(reason) = &self.check { Some(reason) } else { None }
    }
}

impl Check {
    /// A lone check stands for itself, and one that cannot be checked stands for all.
    pub(super) fn all(mut checks: Vec<Self>) -> Self {
        let unchecked = checks.iter().position(|check| matches!(check, Self::Unchecked(_)));
        match (unchecked, checks.len()) {
            (Some(at), _) => checks.swap_remove(at),
            (None, 0) => Self::Unchecked("it holds nothing to check".into()),
            (None, 1) => checks.swap_remove(0),
            (None, _) => Self::All(checks),
        }
    }

    /// Like [`Self::all`], with credit for each part that holds.
    pub(super) fn share(checks: Vec<Self>) -> Self {
        match Self::all(checks) {
            Self::All(checks) => Self::Share(checks),
            check => check,
        }
    }

    /// Whether `test` holds for this check, or one that it is made of.
    pub(super) fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        match self {
            Self::All(checks) | Self::Share(checks) | Self::Any(checks) => {
                checks.iter().any(|check| check.any(test))
            }
            _ => test(self),
        }
    }

    /// Whether it is only about which skills loaded.
    pub(super) fn is_about_loading(&self) -> bool {
        !self.any(&|check| match check {
            Self::Tool { call, .. } => !call.is_load(),
            Self::ToolOrder { before, after } => !before.is_load() && !after.is_load(),
            other => !matches!(other, Self::Loaded { .. }),
        })
    }
}

impl Call {
    pub(super) fn of(tool: &str) -> Self {
        Self { tool: tool.into(), input: None, reads_skill: false }
    }

    fn is_load(&self) -> bool {
        self.is_skill() || self.reads_skill
    }

    pub(super) fn is_skill(&self) -> bool {
        self.tool.eq_ignore_ascii_case("skill")
    }
}
