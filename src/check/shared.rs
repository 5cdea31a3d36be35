//! What rules need to know of the whole roster, worked out once.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::CheckOptions;
use super::loading::Loading;
use super::references::Surroundings;
use super::twins::{self, Twin};
use crate::agent::{Agent, Fitted, State, Survey};
use crate::settings::Profile;
use crate::skill::{Roster, Skill};
use crate::suite::{Case, Conflict, Fault, Suites};

pub struct Shared<'a> {
    pub options: &'a CheckOptions,
    pub surroundings: Surroundings<'a>,
    suites: FxHashMap<&'a str, OwnSuites<'a>>,
    /// The skills that only people may call, by the folder that holds them.
    manual_only: FxHashMap<Option<&'a Path>, Vec<&'a Skill>>,
    /// Empty until [`Shared::compare`], which `--fix` has no need of.
    pub twins: FxHashMap<&'a str, (&'a Skill, Twin)>,
    pub loading: Loading<'a>,
    pub overflows: Vec<Overflow<'a>>,
    /// For each agent that has read the whole roster, the skills that it has some trouble with.
    troubled: Vec<(Agent, FxHashSet<&'a str>)>,
}

/// What the suites hold for one skill.
#[derive(Default)]
pub struct OwnSuites<'a> {
    pub cases: Vec<&'a Case>,
    pub faults: Vec<&'a Fault>,
    pub conflicts: Vec<&'a Conflict>,
    /// Every file with one of its cases, and its routing fixtures even if they have none.
    pub files: BTreeSet<&'a Path>,
    pub routing_fixtures: Vec<&'a Path>,
}

/// A listing that is over its agent's budget.
pub struct Overflow<'a> {
    pub agent: Agent,
    pub needed: usize,
    pub budget: usize,
    /// The skills that suffer: their state, and how many characters of description are left.
    pub losses: FxHashMap<&'a str, (State, usize)>,
}

impl<'a> Shared<'a> {
    pub fn new(roster: &'a Roster, suites: &'a Suites, options: &'a CheckOptions) -> Self {
        let mut own: FxHashMap<&str, OwnSuites> = FxHashMap::default();
        for case in &suites.cases {
            let own = own.entry(&case.skill).or_default();
            own.cases.push(case);
            own.files.insert(&case.file);
        }
        for (skill, file) in &suites.routing_fixtures {
            let own = own.entry(skill).or_default();
            own.files.insert(file);
            own.routing_fixtures.push(file);
        }
        for fault in &suites.faults {
            if let Some(skill) = &fault.skill {
                own.entry(skill).or_default().faults.push(fault);
            }
        }
        for conflict in &suites.conflicts {
            own.entry(&conflict.skill).or_default().conflicts.push(conflict);
        }
        let mut manual_only: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for skill in roster.skills.iter().filter(|skill| skill.is_manual_only()) {
            manual_only.entry(skill.dir.parent()).or_default().push(skill);
        }
        Self {
            options,
            manual_only,
            surroundings: Surroundings::of(roster),
            suites: own,
            twins: FxHashMap::default(),
            loading: Loading::new(roster),
            overflows: Vec::new(),
            troubled: Vec::new(),
        }
    }

    /// Sets the skills against each other, and against the budgets of the named agents or of all.
    pub fn compare(&mut self, roster: &'a Roster) {
        let options = self.options;
        let wanted = Agent::ALL.into_iter().filter(|agent| options.surveys(*agent));
        let fit = |agent| {
            let survey = match options.grading.profile {
                Profile::Pi if roster.site.home.is_none() => {
                    Survey::side_by_side(roster, agent, Agent::read)
                }
                _ => Survey::of(roster, agent),
            };
            let fitted = Fitted::new(roster, survey, agent, &options.listing(agent));
            let skills = roster.skills.iter().enumerate();
            let troubled = skills.filter(|(index, skill)| !fitted.is_sound(*index, skill));
            self.troubled.push((agent, troubled.map(|(_, skill)| skill.id.as_str()).collect()));
            self.overflows.extend(overflow(roster, agent, &fitted));
            self.loading.add(agent, fitted);
        };
        (self.twins, ()) = rayon::join(|| twins(roster), || wanted.for_each(fit));
    }

    /// Whether `agent` is known to take the skill as it is written, and need not read it again.
    pub fn is_sound_in(&self, agent: Agent, skill: &Skill) -> bool {
        self.troubled.iter().any(|(known, ids)| *known == agent && !ids.contains(&*skill.id))
    }

    pub fn manual_only_beside<'s>(&'s self, skill: &'s Skill) -> &'s [&'s Skill] {
        self.manual_only.get(&skill.dir.parent()).map_or(&[], Vec::as_slice)
    }

    pub fn suites(&self, skill: &Skill) -> &OwnSuites<'a> {
        static NONE: OwnSuites = OwnSuites {
            cases: Vec::new(),
            faults: Vec::new(),
            conflicts: Vec::new(),
            files: BTreeSet::new(),
            routing_fixtures: Vec::new(),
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

fn overflow<'a>(roster: &'a Roster, agent: Agent, fitted: &Fitted) -> Option<Overflow<'a>> {
    let needed = fitted.needed();
    let budget = fitted.budget.filter(|&budget| needed > budget)?;
    let losses = fitted.losses().map(|(index, state, kept)| {
        (roster.skills[index].id.as_str(), (state, kept.chars().count()))
    });
    Some(Overflow { agent, needed, budget, losses: losses.collect() })
}
