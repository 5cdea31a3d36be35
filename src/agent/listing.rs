//! What an agent tells its model about a roster.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::layout::{Line, fitting_length};
use super::wording::{unescape, unseen};
use super::{Agent, Capture, Cause, Fitted, Reading, State};
use crate::skill::{Roster, Skill};
use crate::text::{SCHEMA_VERSION, show_path};

#[derive(Clone, Debug)]
pub struct ListingOptions {
    /// The model whose context window sets the budget; by default the agent's own.
    pub model: Option<String>,
    /// Takes the place of the model's budget. An agent that has no budget ignores it.
    pub budget: Option<usize>,
    /// Whether the agent's built-in skills take their share.
    pub builtins: bool,
}

impl Default for ListingOptions {
    fn default() -> Self {
        Self { model: None, budget: None, builtins: true }
    }
}

/// What an agent tells its model about a roster.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    pub schema_version: String,
    /// Always `listing`.
    pub kind: String,
    pub agent: Agent,
    /// The version of the agent on which the rules were observed.
    pub rules_version: String,
    pub model: Option<String>,
    /// Null for an agent that lists everything.
    pub budget: Option<usize>,
    /// What the budget and every size count.
    pub unit: Unit,
    /// The size of the listing as it is sent.
    pub used: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
    /// How much must go for everything to fit.
    pub excess: usize,
    /// Over budget: everything would fit if no description were longer than this.
    pub fitting_length: Option<usize>,
    /// The agent's own skills, which share the budget.
    pub builtins: Vec<ListedBuiltin>,
    /// In the roster's order.
    pub skills: Vec<ListedSkill>,
    /// Null unless the listing was read from a request of the installed agent.
    pub capture: Option<Capture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Characters,
    Bytes,
}

impl Unit {
    pub fn title(self) -> &'static str {
        match self {
            Self::Characters => "characters",
            Self::Bytes => "bytes",
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedBuiltin {
    pub name: String,
    pub size: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListedSkill {
    /// The skill's id in the roster.
    pub name: String,
    /// Its SKILL.md.
    pub path: String,
    pub state: State,
    /// The text that the model sees. Empty when it sees none.
    pub description: String,
    /// Why the model does not see the description as it was written.
    pub reason: Option<String>,
    /// The reason as a fixed word, such as `over_budget`.
    pub cause: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The part of a cut description that the model does not see.
    pub lost: Option<String>,
    /// The name that the model sees.
    pub listed_as: Option<String>,
    pub size: usize,
    /// The size that it would have with no budget.
    pub needed: usize,
    /// False for a skill that is only there as a rival.
    pub tested: bool,
}

impl Listing {
    /// The roster as a trial installs it: each skill directly in the agent's folder.
    pub fn of(roster: &Roster, agent: Agent, options: &ListingOptions) -> Self {
        Self::of_fitted(roster, agent, Fitted::new(roster, agent, options, Agent::read_installed))
    }

    /// Like [`Self::of`], but a skill that the agent would not find where it lies is dropped.
    pub fn in_place(roster: &Roster, agent: Agent, options: &ListingOptions) -> Self {
        Self::of_fitted(roster, agent, Fitted::in_place(roster, agent, options))
    }

    /// For each skill, the description that the model gets, with escapes undone: empty for a name
    /// only, and `None` when the skill is not listed.
    pub fn seen(&self) -> Vec<Option<String>> {
        let seen =
            |skill: &ListedSkill| skill.state.is_listed().then(|| unescape(&skill.description));
        self.skills.iter().map(seen).collect()
    }

    pub fn count(&self, state: State) -> usize {
        self.skills.iter().filter(|skill| skill.state == state).count()
    }

    fn of_fitted(roster: &Roster, agent: Agent, fitted: Fitted) -> Self {
        let needed = fitted.needed();
        let Fitted { model, budget, readings, lines, .. } = fitted;
        let mut line_of = vec![None; readings.len()];
        let mut builtins = Vec::new();
        for line in &lines {
            match line.skill {
                Some(skill) => line_of[skill] = Some(line),
                None => builtins.push(ListedBuiltin {
                    name: line.name.clone(),
                    size: line.size,
                    needed: line.full_size,
                }),
            }
        }
        let skills = roster.skills.iter().zip(readings).zip(line_of);
        Self {
            schema_version: SCHEMA_VERSION.into(),
            kind: "listing".into(),
            agent,
            rules_version: agent.spec().tested_version.into(),
            model,
            budget,
            unit: agent.unit(),
            used: lines.iter().map(|line| line.size).sum(),
            needed,
            excess: budget.map_or(0, |budget| needed.saturating_sub(budget)),
            fitting_length: budget.and_then(|budget| fitting_length(&lines, budget)),
            builtins,
            capture: None,
            skills: skills
                .map(|((skill, reading), line)| ListedSkill::new(agent, skill, reading, line))
                .collect(),
        }
    }
}

impl ListedSkill {
    fn new(agent: Agent, skill: &Skill, reading: Reading, line: Option<&Line>) -> Self {
        let Reading { mut state, mut description, mut cause, .. } = reading;
        let mut reasons: Vec<_> = cause.iter().map(Cause::to_string).collect();
        if let Some(line) = line
            && let Some(loss) = line.loss()
        {
            description.truncate(line.kept.unwrap_or(0));
            reasons.push(Cause::OverBudget.to_string());
            cause = Some(Cause::OverBudget);
            state = loss;
        }
        Self {
            name: skill.id.clone(),
            path: show_path(&skill.file),
            state,
            reason: cause.is_some().then(|| reasons.join(", and ")),
            cause: cause.as_ref().map(|cause| cause.id().to_owned()),
            help: cause.as_ref().and_then(Cause::help).map(str::to_owned),
            lost: lost(agent, skill, state, &description),
            description,
            listed_as: line.filter(|_| state.is_listed()).map(Line::label),
            size: line.map_or(0, |line| line.size),
            needed: line.map_or(0, |line| line.full_size),
            tested: skill.tested,
        }
    }
}

pub(super) fn lost(agent: Agent, skill: &Skill, state: State, description: &str) -> Option<String> {
    let meant = (state == State::Cut).then(|| unescape(&agent.meant(skill)))?;
    Some(unseen(&meant, &unescape(description)).to_owned()).filter(|lost| !lost.is_empty())
}
