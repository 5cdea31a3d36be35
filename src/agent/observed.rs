//! A listing as the installed agent really sent it, set against skillcue's own account.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::listing::{ListedBuiltin, lost};
use super::wording::{survives, unescape};
use super::{Agent, ListedSkill, Listing, Sent, SentListing, State, installed_folders};
use crate::skill::{Roster, Skill};

const UNEXPLAINED: &str = "the installed agent departs from the rules that skillcue knows";

/// What a capture adds to a listing.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Capture {
    /// The version of the agent that was run.
    pub version: String,
    /// Where the agent did not do what its rules say. The listing has what it did.
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// The skill's id, or a built-in's name.
    pub name: String,
    pub builtin: bool,
    /// By the rules.
    pub expected: Sight,
    pub captured: Sight,
}

/// What the model gets of one skill.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sight {
    pub state: State,
    pub listed_as: Option<String>,
    /// Empty for a built-in, of which the rules hold only the size.
    pub description: String,
    pub size: usize,
}

impl Listing {
    /// Replaces this account with the entries that the agent sent, and notes each difference.
    #[must_use]
    pub fn corrected(mut self, roster: &Roster, sent: &SentListing, version: String) -> Self {
        let folders = installed_folders(roster);
        let index_of: HashMap<_, _> = folders.iter().map(String::as_str).zip(0..).collect();
        let mut own = vec![None; roster.skills.len()];
        let mut builtins = Vec::new();
        for entry in &sent.entries {
            let index = entry.folder.as_deref().and_then(|folder| index_of.get(folder).copied());
            match index.filter(|&index| !self.is_builtin_namesake(entry, index)) {
                Some(index) => own[index] = Some(entry),
                None => builtins.push(entry),
            }
        }

        let skills = self.skills.iter_mut().zip(&roster.skills).zip(own);
        let mut differences: Vec<_> = skills
            .filter_map(|((listed, skill), entry)| listed.correct(self.agent, skill, entry))
            .collect();
        differences.extend(self.correct_builtins(&builtins));
        self.used = sent.overhead + sent.entries.iter().map(|entry| entry.size).sum::<usize>();
        let needs = self.builtins.iter().map(|builtin| builtin.needed);
        self.needed = sent.overhead
            + needs.chain(self.skills.iter().map(|skill| skill.needed)).sum::<usize>();
        self.excess = self.budget.map_or(0, |budget| self.needed.saturating_sub(budget));
        self.capture = Some(Capture { version, differences });
        self
    }

    /// Claude Code shows no paths, so a built-in looks just like an unlisted skill of its name.
    fn is_builtin_namesake(&self, entry: &Sent, index: usize) -> bool {
        !self.skills[index].state.is_listed()
            && self.builtins.iter().any(|builtin| builtin.name == entry.label)
    }

    fn correct_builtins(&mut self, sent: &[&Sent]) -> Vec<Difference> {
        let captured = sent.iter().map(|entry| {
            let known = self.builtins.iter().find(|known| known.name == entry.label);
            let was_shortened = |known: &&ListedBuiltin| known.size < known.needed;
            let needed = known.filter(was_shortened).map_or(0, |known| known.needed);
            ListedBuiltin {
                name: entry.label.clone(),
                size: entry.size,
                needed: needed.max(entry.size),
            }
        });
        let captured = captured.collect();
        let expected = std::mem::replace(&mut self.builtins, captured);

        let mut names: Vec<_> =
            expected.iter().chain(&self.builtins).map(|one| &one.name).collect();
        names.sort();
        names.dedup();
        let sight = |builtins: &[ListedBuiltin], name: &String| {
            let size = builtins.iter().find(|one| one.name == *name).map_or(0, |one| one.size);
            let state = if size > 0 { State::Whole } else { State::Dropped };
            Sight { state, listed_as: None, description: String::new(), size }
        };
        let compared = names.into_iter().map(|name| Difference {
            name: name.clone(),
            builtin: true,
            expected: sight(&expected, name),
            captured: sight(&self.builtins, name),
        });
        compared.filter(|one| one.expected != one.captured).collect()
    }
}

impl ListedSkill {
    fn correct(&mut self, agent: Agent, skill: &Skill, sent: Option<&Sent>) -> Option<Difference> {
        let expected = self.sight();
        self.listed_as = sent.map(|sent| sent.label.clone());
        self.size = sent.map_or(0, |sent| sent.size);
        self.needed = self.needed.max(self.size);
        let description = sent.map(|sent| sent.description.as_str());
        if description != Some(&*self.description).filter(|_| self.state.is_listed()) {
            self.state = match description {
                None => State::Dropped,
                Some("") => State::NameOnly,
                Some(text) if survives(&agent.meant(skill), &unescape(text)) => State::Whole,
                Some(_) => State::Cut,
            };
            self.description = description.unwrap_or_default().to_owned();
            self.lost = lost(agent, skill, self.state, &self.description);
            self.reason = (self.state != State::Whole).then(|| UNEXPLAINED.to_owned());
            (self.cause, self.help) = (None, None);
        }
        // Sizes follow from the rest, and would only repeat a difference.
        let captured = self.sight();
        let differs = Sight { size: captured.size, ..expected.clone() } != captured;
        differs.then(|| Difference { name: self.name.clone(), builtin: false, expected, captured })
    }

    fn sight(&self) -> Sight {
        let (listed_as, description) = (self.listed_as.clone(), self.description.clone());
        Sight { state: self.state, listed_as, description, size: self.size }
    }
}
