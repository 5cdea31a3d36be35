//! What the agents' listings mean for a run.

use crate::agent::{
    Agent, Fitted, Listing, ListingOptions, ListingSummary, Placement, RunOptions, State,
};
use crate::skill::{Roster, Skill, agent_folder};
use crate::text::count;
use crate::trigger::{CaseResult, Miss, Remark, Verdict};

/// The roster as a live trial would list it, by the rules for the agent's default model.
fn listing_of(roster: &Roster, agent: Agent, run: &RunOptions) -> Listing {
    let survey = Placement::of(roster, agent, run).survey;
    Listing::of_fitted(
        roster,
        agent,
        &Fitted::new(roster, survey, agent, &listing_options(run, None, None)),
    )
}

pub fn listing_options(
    run: &RunOptions,
    model: Option<String>,
    version: Option<String>,
) -> ListingOptions {
    ListingOptions { model, version, builtins: run.builtins, ..ListingOptions::default() }
}

/// Leaves one for each agent: the first that was there, else that of its default model.
pub fn add_other_listings(listings: &mut Vec<ListingSummary>, roster: &Roster, run: &RunOptions) {
    let all = Agent::ALL.map(|agent| {
        let known = listings.iter().find(|listing| listing.agent == agent).cloned();
        known.unwrap_or_else(|| ListingSummary::of(&listing_of(roster, agent, run)))
    });
    *listings = all.into();
}

/// Says so when a skill missed a prompt that it had no fair chance at.
pub fn note_listing(result: &mut CaseResult, roster: &Roster, listing: &Listing) {
    result.names_only = listing.names_only;
    result.winner_is_builtin = result.rival().is_some_and(|name| {
        let is_listed = listing.builtins.iter().any(|builtin| builtin.name == name);
        roster.get(name).is_none() && (is_listed || listing.agent.is_builtin(name))
    });
    let missed =
        result.expected_trigger && !result.skill_triggered && result.verdict != Verdict::Error;
    let Some(listed) = roster.index_of(&result.skill).and_then(|index| listing.skills.get(index))
    else {
        return;
    };
    // A call by name loads a skill that is not listed, so that is not why such a load failed.
    let was_called = listed.state == State::Hidden
        && result.miss == Some(Miss::LoadFailed)
        && result.prompt.starts_with('/');
    // That an agent lists names only is said once, and not of each case.
    let usual = if listing.names_only { State::NameOnly } else { State::Whole };
    if missed && listed.state != usual && !was_called {
        if result.miss.is_some() && !listed.state.is_listed() {
            (result.miss, result.missing_file) = (Some(Miss::NotListed), None);
            result.remarks.retain(|remark| !matches!(remark, Remark::LoadFailed(_)));
            result.remarks.push(Remark::NotListed(listed.state.title()));
        }
        let (remark, how_much) = match listed.state {
            State::Cut => (Remark::DescriptionCut, "only part of its description"),
            _ => (Remark::DescriptionUnseen, "its description never"),
        };
        result.remarks.push(remark);
        let note = format!("{how_much} reached the model");
        result.listing_note =
            Some(listed.reason.as_ref().map_or(note.clone(), |reason| format!("{note}: {reason}")));
    }
}

/// Warns of the tested skills that Claude Code passes over where they lie, whatever their words.
pub fn misplaced_skills(roster: &Roster) -> Option<String> {
    let has_place = |skill: &Skill| skill.plugin.is_some() || agent_folder(&skill.dir).is_some();
    roster.tested().find(|skill| has_place(skill))?;
    let survey = Placement::of(roster, Agent::Claude, &RunOptions::default()).survey;
    let mut dropped = roster.skills.iter().zip(&survey.entries).filter_map(|(skill, entry)| {
        let cause = entry.reading.cause.as_ref().filter(|cause| cause.is_misplacement())?;
        skill.tested.then_some((&skill.id, cause))
    });
    let (id, cause) = dropped.next()?;
    let others = match dropped.count() {
        0 => String::new(),
        more => format!("; `skillcue listing` shows {} like it", count(more, "other skill")),
    };
    Some(format!("Claude Code does not list {id} (dropped), because {cause}{others}"))
}
