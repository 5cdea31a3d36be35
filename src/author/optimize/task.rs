//! What to search for, on which cases, and what that may cost.

use schemars::JsonSchema;
use serde::Serialize;

use super::MEASURED_A_ROUND;
use super::description::with_description;
use super::siblings::Siblings;
use super::split::{FEWEST_HELD_OUT, Sides, Split};
use crate::agent::State;
use crate::author::briefing::briefing;
use crate::author::plan::Requests;
use crate::author::{RIVALS_SHOWN, Subject};
use crate::check::CheckOptions;
use crate::error::{Error, Result};
use crate::predict::Predictor;
use crate::settings::Settings;
use crate::skill::Skill;
use crate::suite::{Case, PromptType};
use crate::text::show_path;
use crate::trigger::runtime::RuntimeKind;

/// The specification's limit, and the lowest of any agent.
const MAX_DESCRIPTION_CHARS: usize = 1024;
/// With fewer, even a lift in recall from 0.4 to 0.9 is often missed.
pub(super) const ENOUGH_POSITIVES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Improve,
    /// To at most this many characters, doing no worse.
    Shorten(usize),
}

impl Goal {
    pub fn limit(self) -> usize {
        match self {
            Self::Improve => MAX_DESCRIPTION_CHARS,
            Self::Shorten(limit) => limit.min(MAX_DESCRIPTION_CHARS),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    pub goal: Goal,
    /// The author's own wordings.
    pub candidates: Vec<String>,
    /// How many times the writer is asked; 0 when there is none.
    pub rounds: usize,
    pub seed: u64,
    /// How many of the nearest siblings have all their cases run.
    pub siblings: usize,
    pub runtime: RuntimeKind,
    /// No round starts once the trials and the writer together have spent this many.
    pub max_tokens: Option<u64>,
}

pub struct Task<'a> {
    pub(super) subject: Subject<'a>,
    pub(super) options: Options,
    pub(super) split: Split,
    pub(super) siblings: Siblings<'a>,
    pub(super) check: CheckOptions,
}

/// The size of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "SearchPlan")]
pub struct Plan {
    pub training: Sides,
    pub held_out: Sides,
    pub sibling_cases: usize,
    /// How many descriptions are measured beside the old one.
    pub candidates: usize,
    pub rounds: usize,
}

impl<'a> Task<'a> {
    /// `cases` are those of the whole roster. Refuses a skill that could not be edited in the end.
    pub fn new(
        subject: Subject<'a>,
        cases: &'a [Case],
        settings: &Settings,
        options: Options,
    ) -> Result<Self> {
        let skill = subject.skill;
        if settings.protected()?.matches(&skill.file) {
            let help = if settings.file.is_file() {
                format!("to edit it, set `protect` in {} without it", show_path(&settings.file))
            } else {
                "it is protected by default; to edit it, write `protect = []` in a skillcue.toml \
                 at the top of your project"
                    .into()
            };
            return Err(Error::usage(format!("{} is protected", show_path(&skill.file)), help));
        }
        if is_hidden(skill, options.runtime) {
            let (file, runtime) = (show_path(&skill.file), options.runtime);
            return Err(Error::usage(
                format!(
                    "{file} may only be called by name, so on {runtime} no description can help"
                ),
                "`skillcue listing` shows the setting that hides it",
            ));
        }
        with_description(skill, "A trial edit.")?;
        let is_offline = options.runtime == RuntimeKind::Offline;
        let can_run = |case: &&Case| match is_offline {
            true => case.fired_when.is_none(),
            false => case.runtime.as_deref().is_none_or(|only| only == options.runtime.name()),
        };
        // A call by name skips routing, so it says nothing about any description.
        let cases =
            cases.iter().filter(can_run).filter(|case| case.prompt_type != PromptType::Explicit);
        let (own, others): (Vec<_>, Vec<_>) = cases.partition(|case| case.skill == skill.id);
        let split = Split::of(own.into_iter(), options.seed);
        let nearest = if is_offline { usize::MAX } else { options.siblings };
        let siblings = Siblings::of(subject, others, &split, nearest);
        let check = CheckOptions { skip_tests: true, ..CheckOptions::from_settings(settings)? };
        Ok(Self { subject, options, split, siblings, check })
    }

    pub fn plan(&self) -> Plan {
        let Options { candidates, rounds, .. } = &self.options;
        Plan {
            training: Sides::of(&self.split.training),
            held_out: Sides::of(&self.split.held_out),
            sibling_cases: self.siblings.near.len(),
            candidates: candidates.len() + rounds * MEASURED_A_ROUND,
            rounds: *rounds,
        }
    }

    /// What the writer is asked: it sees the skill, some rivals, and the training cases.
    pub fn requests(&self) -> Requests {
        const INSTRUCTIONS_BYTES: usize = 2500;
        let rivals = self.subject.rivals(&Predictor::new(self.subject.roster), RIVALS_SHOWN);
        let cases: usize = self.split.training.iter().map(|case| case.prompt.len()).sum();
        let bytes = INSTRUCTIONS_BYTES + briefing(self.subject.skill, &rivals).len() + cases;
        Requests { bytes, fewest: 1, most: self.options.rounds }
    }

    pub fn is_short_enough(&self) -> bool {
        let (goal, description) = (self.options.goal, &self.subject.skill.description);
        goal != Goal::Improve && description.chars().count() <= goal.limit()
    }

    /// Whether the suite is too small to tell a large gain from luck.
    pub fn shortfall(&self) -> Option<Shortfall> {
        let sides = Sides::of(self.split.all());
        let lacking =
            ENOUGH_POSITIVES.checked_sub(sides.positives).filter(|&lacking| lacking > 0)?;
        Some(Shortfall {
            sides,
            // Of every 13 generated cases, 6 are positives that do not name the skill.
            cases_to_generate: (lacking * 13).div_ceil(6),
            is_hopeless: sides.positives == 0 || self.split.held_out.len() < FEWEST_HELD_OUT,
        })
    }
}

fn is_hidden(skill: &Skill, runtime: RuntimeKind) -> bool {
    match runtime {
        RuntimeKind::Agent(agent) => agent.read(skill).state == State::Hidden,
        RuntimeKind::Api | RuntimeKind::Offline => skill.is_manual_only(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    pub sides: Sides,
    /// The `--count` for `generate` that would make it up.
    pub cases_to_generate: usize,
    /// No result could mean anything.
    pub is_hopeless: bool,
}
