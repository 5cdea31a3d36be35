//! What the agents' listings mean for a run.

use crate::agent::{Agent, Listing, ListingOptions, ListingSummary, RunOptions, State};
use crate::skill::Roster;
use crate::trigger::{CaseResult, Remark, Verdict};

/// The roster as a live trial installs it.
pub fn listing_of(
    roster: &Roster,
    agent: Agent,
    run: &RunOptions,
    model: Option<String>,
) -> Listing {
    Listing::of(roster, agent, &listing_options(run, model))
}

pub fn listing_options(run: &RunOptions, model: Option<String>) -> ListingOptions {
    ListingOptions { model, builtins: run.builtins, ..ListingOptions::default() }
}

/// Leaves one for each agent: the first that was there, else that of its default model.
pub fn add_other_listings(listings: &mut Vec<ListingSummary>, roster: &Roster, run: &RunOptions) {
    let all = Agent::ALL.map(|agent| {
        let known = listings.iter().find(|listing| listing.agent == agent).cloned();
        known.unwrap_or_else(|| ListingSummary::of(&listing_of(roster, agent, run, None)))
    });
    *listings = all.into();
}

/// Says so when a skill missed a prompt that it had no fair chance at.
pub fn note_listing(result: &mut CaseResult, roster: &Roster, listing: &Listing) {
    let missed =
        result.expected_trigger && !result.skill_triggered && result.verdict != Verdict::Error;
    let Some(listed) = roster.index_of(&result.skill).and_then(|index| listing.skills.get(index))
    else {
        return;
    };
    if missed && listed.state != State::Whole {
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
