//! Help for a skill's author: a suite written for them, and a better description.

mod add;
mod briefing;
pub mod generate;
mod likeness;
pub mod optimize;
mod plan;

pub use crate::engine::{Answers, Billing, Writer, WriterUsage};
pub use add::{AddReport, Addition, add};
pub use plan::{WRITER, writer_plan};

use std::collections::HashSet;

use crate::error::{Error, Result};
use crate::predict::Predictor;
use crate::skill::{Roster, Skill};
pub use crate::suite::roster_suites;
use crate::text::{did_you_mean, shorten};

/// How many rivals a writer is shown.
const RIVALS_SHOWN: usize = 6;

/// The skill that is being worked on, in its roster.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub roster: &'a Roster,
    pub skill: &'a Skill,
    /// Its position in the roster.
    index: usize,
}

impl<'a> Subject<'a> {
    /// The roster's one skill under test.
    pub fn of(roster: &'a Roster) -> Result<Self> {
        let tested: Vec<_> = Self::each(roster).collect();
        if let [only] = tested[..] {
            return Ok(only);
        }
        let ids: Vec<_> = tested.iter().map(|subject| subject.skill.id.as_str()).collect();
        Err(Error::usage(
            format!("this command takes one skill, and found {}", ids.len()),
            format!(
                "give its folder, or pass --skill with one of: {}",
                shorten(&ids.join(", "), 200)
            ),
        ))
    }

    /// Each of the roster's skills under test.
    pub fn each(roster: &'a Roster) -> impl Iterator<Item = Self> {
        let tested = roster.skills.iter().enumerate().filter(|(_, skill)| skill.tested);
        tested.map(move |(index, skill)| Self { roster, skill, index })
    }

    /// The skill that answers to `name`, whether or not it is under test.
    pub fn named(roster: &'a Roster, name: &str) -> Result<Self> {
        let ids = || roster.skills.iter().map(|skill| skill.id.as_str());
        let only = || Some(roster.named(name)).filter(|all| all.len() == 1)?.pop();
        let index = roster.index_of(name).or_else(|| roster.index_of(&only()?.id));
        let unknown = || {
            Error::usage(
                format!("there is not exactly one skill named `{name}`"),
                did_you_mean(name, ids()),
            )
        };
        index.map(|index| Self { roster, skill: &roster.skills[index], index }).ok_or_else(unknown)
    }

    /// Up to `count` other skills that a model may choose, most alike first.
    fn rivals(&self, predictor: &Predictor, count: usize) -> Vec<&'a Skill> {
        // A skill can be a rival without sharing a word.
        let everyone = 0..self.roster.skills.len();
        let ranked = predictor.nearest_rivals(self.index, count).into_iter().chain(everyone);
        let mut seen = HashSet::from([self.index]);
        let others = ranked.filter(|&at| seen.insert(at)).map(|at| &self.roster.skills[at]);
        others.filter(|skill| !skill.is_manual_only()).take(count).collect()
    }
}
