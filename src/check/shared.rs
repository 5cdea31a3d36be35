//! What rules need to know of the whole roster, worked out once.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::references::Surroundings;
use super::twins::{self, Twin};
use crate::agent::{Agent, Cause, Listing, ListingOptions, State};
use crate::skill::{Roster, Skill};
use crate::suite::{Case, Conflict, Fault, Suites};

pub struct Shared<'a> {
    pub surroundings: Surroundings<'a>,
    suites: FxHashMap<&'a str, OwnSuites<'a>>,
    /// Empty until [`Shared::compare`], which `--fix` has no need of.
    pub twins: FxHashMap<&'a str, (&'a Skill, Twin)>,
    pub overflows: Vec<Overflow<'a>>,
}

/// What the suites hold for one skill.
#[derive(Default)]
pub struct OwnSuites<'a> {
    pub cases: Vec<&'a Case>,
    pub faults: Vec<&'a Fault>,
    pub conflicts: Vec<&'a Conflict>,
    /// Every file with one of its cases, and its routing fixtures even if they have none.
    pub files: BTreeSet<&'a Path>,
}

/// A listing that is over its agent's budget.
pub struct Overflow<'a> {
    pub agent: Agent,
    pub needed: usize,
    pub budget: usize,
    pub unit: &'static str,
    /// The skills that suffer: their state, and how many characters of description are left.
    pub losses: FxHashMap<&'a str, (State, usize)>,
}

impl<'a> Shared<'a> {
    pub fn new(roster: &'a Roster, suites: &'a Suites) -> Self {
        let mut own: FxHashMap<&str, OwnSuites> = FxHashMap::default();
        for case in &suites.cases {
            let own = own.entry(&case.skill).or_default();
            own.cases.push(case);
            own.files.insert(&case.file);
        }
        for (skill, file) in &suites.routing_fixtures {
            own.entry(skill).or_default().files.insert(file);
        }
        for fault in &suites.faults {
            if let Some(skill) = &fault.skill {
                own.entry(skill).or_default().faults.push(fault);
            }
        }
        for conflict in &suites.conflicts {
            own.entry(&conflict.skill).or_default().conflicts.push(conflict);
        }
        let surroundings = Surroundings::of(roster);
        Self { surroundings, suites: own, twins: FxHashMap::default(), overflows: Vec::new() }
    }

    /// Sets the skills against each other, and against the budgets of `agents` or of all agents.
    pub fn compare(&mut self, roster: &'a Roster, agents: &[Agent]) {
        let budgeted = [Agent::Claude, Agent::Codex].into_iter();
        let wanted = budgeted.filter(|agent| agents.is_empty() || agents.contains(agent));
        (self.twins, self.overflows) = rayon::join(
            || twins(roster),
            || wanted.filter_map(|agent| overflow(roster, agent)).collect(),
        );
    }

    pub fn suites(&self, skill: &Skill) -> &OwnSuites<'a> {
        static NONE: OwnSuites = OwnSuites {
            cases: Vec::new(),
            faults: Vec::new(),
            conflicts: Vec::new(),
            files: BTreeSet::new(),
        };
        self.suites.get(skill.id.as_str()).unwrap_or(&NONE)
    }
}

fn twins(roster: &Roster) -> FxHashMap<&str, (&Skill, Twin)> {
    let descriptions: Vec<_> =
        roster.skills.iter().map(|skill| skill.description.as_str()).collect();
    let found = roster.skills.iter().zip(twins::twins(&descriptions));
    found
        .filter_map(|(skill, twin)| Some((skill.id.as_str(), (&roster.skills[twin?.index], twin?))))
        .collect()
}

fn overflow(roster: &Roster, agent: Agent) -> Option<Overflow<'_>> {
    let listing = Listing::of(roster, agent, &ListingOptions::default());
    let budget = listing.budget.filter(|_| listing.excess > 0)?;
    let suffering = roster.skills.iter().zip(&listing.skills);
    let losses = suffering
        .filter(|(_, listed)| listed.cause.as_deref() == Some(Cause::OverBudget.id()))
        .map(|(skill, listed)| {
            (skill.id.as_str(), (listed.state, listed.description.chars().count()))
        });
    Some(Overflow {
        agent,
        needed: listing.needed,
        budget,
        unit: listing.unit.title(),
        losses: losses.collect(),
    })
}
