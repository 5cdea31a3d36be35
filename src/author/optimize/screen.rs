//! What can be known of a candidate for free.

use super::Task;
use super::description::with_description;
use super::evaluator::Variant;
use crate::agent::{Agent, Cause, Listing, ListingOptions};
use crate::author::likeness::pastes;
use crate::check;
use crate::predict::Predictor;
use crate::skill::{Roster, Skill};
use crate::suite::{Case, Suites};
use crate::text::one_line;

/// The roster with this description, or why it may not be used.
pub fn admit(task: &Task, description: &str) -> Result<Variant, String> {
    let old = task.subject.skill;
    if one_line(description) == one_line(&old.description) {
        return Err("it is the current description".into());
    }
    let (length, limit) = (description.chars().count(), task.options.goal.limit());
    if length > limit {
        return Err(format!("it has {length} characters, over the limit of {limit}"));
    }
    // What the old description already shares with a prompt was not taken from the tests.
    let pasted =
        |case: &&Case| pastes(description, &case.prompt) && !pastes(&old.description, &case.prompt);
    if let Some(case) = task.split.all().find(pasted) {
        return Err(format!("it copies the prompt of case {}", one_line(&case.id)));
    }
    let new = with_description(old, description).map_err(|error| error.message)?;
    let fault = Agent::ALL.into_iter().find_map(|agent| unfit_for(agent, old, &new));
    if let Some(fault) = fault.or_else(|| new_failure(task, &new)) {
        return Err(fault);
    }
    let has_grown = new.description.len() > old.description.len();
    let variant = Variant::new(task.subject.roster, task.subject.index, new);
    let overflows = |&agent: &Agent| overflow(agent, task.subject.roster, &variant.roster);
    Agent::ALL.iter().filter(|_| has_grown).find_map(overflows).map_or(Ok(variant), Err)
}

/// Over an agent's budget, descriptions are cut or dropped, and not only the one that grew.
fn overflow(agent: Agent, before: &Roster, after: &Roster) -> Option<String> {
    let listing = |roster| Listing::of(roster, agent, &ListingOptions::default());
    let Listing { excess, unit, .. } = listing(after);
    (excess > 0 && listing(before).excess == 0).then(|| {
        format!(
            "it puts the installed skills over {}'s budget, by {excess} {}",
            agent.title(),
            unit.title()
        )
    })
}

/// A fault that the file has with either description is not the candidate's.
fn unfit_for(agent: Agent, old: &Skill, new: &Skill) -> Option<String> {
    let cause = agent.read(new).cause?;
    let is_its_own = matches!(cause, Cause::DescriptionTooLong { .. })
        || agent.read(old).cause.as_ref() != Some(&cause);
    is_its_own.then(|| format!("{} would not list it in full, because {cause}", agent.title()))
}

/// The first thing that `check` would fail the new skill for, and not the old.
fn new_failure(task: &Task, new: &Skill) -> Option<String> {
    let failures = |skill: &Skill| {
        let roster = Roster { skills: vec![skill.clone()], ..Roster::default() };
        let report = check::run(&roster, &Suites::default(), &task.check);
        report.skills.into_iter().flat_map(|skill| skill.failures)
    };
    let known: Vec<_> = failures(task.subject.skill).map(|finding| finding.check).collect();
    let finding = failures(new).find(|finding| !known.contains(&finding.check))?;
    Some(format!("`check` would fail it ({}): {}", finding.check, finding.message))
}

/// The predictor's view of a variant.
pub struct Forecast<'a>(&'a Variant, Predictor<'a>);

impl<'a> Forecast<'a> {
    pub fn of(variant: &'a Variant) -> Self {
        Self(variant, Predictor::new(&variant.roster))
    }

    /// That the case goes the expected way.
    pub fn chance(&self, case: &Case) -> f64 {
        let skill = self.0.roster.index_of(&case.skill);
        let fires = skill.map_or(0.0, |skill| self.1.predict(&case.prompt, skill).probability);
        if case.should_trigger { fires } else { 1.0 - fires }
    }

    /// The number of cases that it expects to go the expected way.
    pub fn promise(&self, cases: &[&Case]) -> f64 {
        cases.iter().map(|case| self.chance(case)).sum()
    }
}
