//! A listing in brief, for reports that are about something else.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Agent, Listing, State, Unit};

/// How the installed skills fit into one agent's listing.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListingSummary {
    /// Which agent it is about.
    pub agent: Agent,
    /// The model that the budget was worked out for; null if there is none to name.
    pub model: Option<String>,
    /// Null for an agent that lists everything.
    pub budget: Option<usize>,
    /// What the budget and every size count.
    pub unit: Unit,
    /// The size of the listing as it is sent.
    pub used: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
    /// The share of `needed` that is for the agent's own skills.
    pub needed_by_builtins: usize,
    /// True if the agent gives its model no description of any skill. That is not among the losses.
    #[serde(default)]
    pub names_only: bool,
    /// How many of the installed skills are in each state.
    pub states: BTreeMap<State, usize>,
    /// The tested skills that the model does not see in full, the worst off first.
    pub losses: Vec<Loss>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Loss {
    /// The skill's name.
    pub skill: String,
    /// How much of the description the model sees.
    pub state: State,
    /// Why the model does not see it in full.
    pub reason: Option<String>,
}

/// Worst first. A hidden skill is as its author asked.
fn lossy_states(names_only: bool) -> impl Iterator<Item = State> {
    let lossy = [State::Dropped, State::NameOnly, State::Cut].into_iter();
    lossy.filter(move |state| !(names_only && *state == State::NameOnly))
}

impl ListingSummary {
    pub fn of(listing: &Listing) -> Self {
        let states = State::ALL.into_iter().map(|state| (state, listing.count(state)));
        let losses = lossy_states(listing.names_only).flat_map(|state| {
            let skills = listing.skills.iter().filter(move |s| s.tested && s.state == state);
            skills.map(move |s| Loss { skill: s.name.clone(), state, reason: s.reason.clone() })
        });
        Self {
            agent: listing.agent,
            model: listing.model.clone(),
            budget: listing.budget,
            unit: listing.unit,
            used: listing.used,
            needed: listing.needed,
            needed_by_builtins: listing.builtins.iter().map(|builtin| builtin.needed).sum(),
            names_only: listing.names_only,
            states: states.filter(|(_, skills)| *skills > 0).collect(),
            losses: losses.collect(),
        }
    }

    /// How many skills the model does not see in full, whether or not they are under test.
    pub fn lossy(&self) -> usize {
        let numbers = lossy_states(self.names_only).filter_map(|state| self.states.get(&state));
        numbers.fold(0, |sum, &number| number.saturating_add(sum))
    }

    /// How much must go for everything to fit.
    pub fn excess(&self) -> usize {
        self.budget.map_or(0, |budget| self.needed.saturating_sub(budget))
    }
}
