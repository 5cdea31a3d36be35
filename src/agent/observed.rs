//! A listing as the installed agent really sent it, set against skillcue's own account.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::listing::{ListedBuiltin, ListedOther, lost};
use super::wording::{survives, unescape};
use super::{Agent, ListedSkill, Listing, Sent, SentListing, State};
use crate::skill::{Roster, Skill};
use crate::text::Order;

const UNEXPLAINED: &str = "the installed agent does not follow the rules that skillcue has for it";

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
    /// Empty for a built-in or a command, of which the rules hold only the size.
    pub description: String,
    pub size: usize,
}

impl Sight {
    fn of_size(size: usize) -> Self {
        let state = if size > 0 { State::Whole } else { State::Dropped };
        Self { state, listed_as: None, description: String::new(), size }
    }
}

impl Listing {
    /// Replaces this account with the entries that the agent sent, and notes each difference.
    #[must_use]
    pub fn corrected(mut self, roster: &Roster, sent: &SentListing, version: String) -> Self {
        let mut own = vec![None; self.skills.len() + self.others.len()];
        let keys =
            self.skills.iter().map(|one| &one.keys).chain(self.others.iter().map(|one| &one.keys));
        let mut rows: HashMap<&str, Vec<usize>> = HashMap::new();
        for (row, keys) in keys.enumerate() {
            keys.iter().for_each(|key| rows.entry(key).or_default().push(row));
        }
        let mut builtins = Vec::new();
        for entry in &sent.entries {
            let named = entry.folder.iter().flat_map(|folder| [folder, &entry.label]);
            let free = named
                .filter_map(|key| rows.get(key.as_str()))
                .flatten()
                .filter(|&&row| own[row].is_none());
            match free.filter_map(|&row| Some((self.distance(entry, row)?, row))).min() {
                Some((_, row)) => own[row] = Some(entry),
                None => builtins.push(entry),
            }
        }

        let (of_skills, of_others) = own.split_at(self.skills.len());
        let skills = self.skills.iter_mut().zip(of_skills).enumerate();
        let mut differences: Vec<_> = skills
            .filter_map(|(row, (listed, entry))| {
                let meant = roster.skills.get(row).map(|skill| (self.agent, skill));
                let difference = listed.correct(meant, *entry);
                listed.tokens = listed.size.div_ceil(self.token_size);
                difference
            })
            .collect();
        let others = self.others.iter_mut().zip(of_others);
        differences
            .extend(others.filter_map(|(other, entry)| other.correct(*entry, self.token_size)));
        differences.extend(self.correct_builtins(&builtins));
        self.used = sent.overhead + sent.entries.iter().map(|entry| entry.size).sum::<usize>();
        let needs = self.builtins.iter().map(|builtin| builtin.needed);
        let needs = needs.chain(self.others.iter().map(|other| other.needed));
        self.needed = sent.overhead
            + needs.chain(self.skills.iter().map(|skill| skill.needed)).sum::<usize>();
        self.excess = self.budget.map_or(0, |budget| self.needed.saturating_sub(budget));
        self.capture = Some(Capture { version, differences });
        self
    }

    /// Takes in what the agent listed of the skill in `row`, where the rules expected another state.
    /// `why` is the reason, if it is known and the rules have none.
    pub fn saw(&mut self, row: usize, skill: &Skill, description: Option<&str>, why: Option<&str>) {
        let Some(expected) = self.skills.get_mut(row) else { return };
        let sent = description.map(|description| Sent {
            label: expected.listed_as.clone().unwrap_or_else(|| skill.name.clone()),
            folder: None,
            description: description.to_owned(),
            size: expected.size,
        });
        let mut seen = expected.clone();
        seen.correct(Some((self.agent, skill)), sent.as_ref());
        if seen.state != expected.state {
            let reason =
                seen.reason.take().map(|unexplained| why.map_or(unexplained, str::to_owned));
            *expected = ListedSkill { reason, ..seen };
        }
    }

    /// How far `entry` is from what the rules expect in a row of the skills and then the others.
    /// `None` for a built-in: Claude Code shows no paths, so it looks like an unlisted namesake.
    fn distance(&self, entry: &Sent, row: usize) -> Option<[bool; 3]> {
        let Some(skill) = self.skills.get(row) else {
            let other = &self.others[row - self.skills.len()];
            return Some([other.name != entry.label, false, other.size != entry.size]);
        };
        let is_builtin = || self.builtins.iter().any(|builtin| builtin.name == entry.label);
        let is_listed = skill.state.is_listed();
        let has_label = skill.listed_as.as_ref() == Some(&entry.label);
        (has_label || !is_builtin())
            .then(|| [!has_label, !is_listed, skill.description != entry.description])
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
        names.order();
        names.dedup();
        let sight = |builtins: &[ListedBuiltin], name: &String| {
            Sight::of_size(builtins.iter().find(|one| one.name == *name).map_or(0, |one| one.size))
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

impl ListedOther {
    fn correct(&mut self, sent: Option<&Sent>, token_size: usize) -> Option<Difference> {
        let size = sent.map_or(0, |sent| sent.size);
        let (expected, captured) =
            (Sight::of_size(std::mem::replace(&mut self.size, size)), Sight::of_size(size));
        (self.needed, self.tokens) = (self.needed.max(size), size.div_ceil(token_size));
        (expected != captured).then(|| Difference {
            name: self.name.clone(),
            builtin: false,
            expected,
            captured,
        })
    }
}

impl ListedSkill {
    /// `meant` is the roster's skill, which an extra one has none of.
    fn correct(
        &mut self,
        meant: Option<(Agent, &Skill)>,
        sent: Option<&Sent>,
    ) -> Option<Difference> {
        let expected = self.sight();
        self.listed_as = sent.map(|sent| sent.label.clone());
        self.size = sent.map_or(0, |sent| sent.size);
        self.needed = self.needed.max(self.size);
        let description = sent.map(|sent| sent.description.as_str());
        if description != Some(&*self.description).filter(|_| self.state.is_listed()) {
            self.state = match description {
                None => State::Dropped,
                Some("") => State::NameOnly,
                Some(text)
                    if meant.is_none_or(|(agent, skill)| {
                        survives(&agent.meant(skill), &unescape(text))
                    }) =>
                {
                    State::Whole
                }
                Some(_) => State::Cut,
            };
            self.description = description.unwrap_or_default().to_owned();
            self.lost =
                meant.and_then(|(agent, skill)| lost(agent, skill, self.state, &self.description));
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
