//! What each value of a case becomes in a new case that is modelled on it.

use crate::skill::Roster;
use crate::suite::read::prompt_type;
use crate::suite::spelling::{
    Label, NO_SKILL, Polarity, category_label, fold, listed, value_label,
};
use crate::suite::{Case, PromptType};

/// Each label with its opposite.
const OPPOSITES: [[&str; 2]; 9] = [
    ["true", "false"],
    ["yes", "no"],
    ["y", "n"],
    ["1", "0"],
    ["trigger", "no_trigger"],
    ["trigger", "no-trigger"],
    ["should_trigger", "should_not_trigger"],
    ["should-trigger", "should-not-trigger"],
    ["positive", "negative"],
];

pub struct Imitation<'a> {
    pub roster: &'a Roster,
    pub model: &'a Case,
    pub wanted: &'a Case,
    /// The id to give where ids are numbers.
    pub next_number: u64,
}

impl Imitation<'_> {
    pub fn is_prompt(&self, value: &str) -> bool {
        value.trim() == self.model.prompt.trim()
    }

    pub fn id(&self) -> String {
        match self.model.id.parse::<u32>() {
            Ok(_) => self.next_number.to_string(),
            Err(_) => self.wanted.id.clone(),
        }
    }

    /// The new case's word for `value`, if that is a type, a label or a skill. Anything else, such
    /// as a reason, is about the old prompt alone.
    pub fn label(&self, value: &str) -> Option<String> {
        let (model, wanted, value) = (self.model, self.wanted, value.trim());
        let is_turned = model.should_trigger != wanted.should_trigger;
        let named = self.roster.named(value);
        if named.iter().any(|skill| skill.id == wanted.skill) {
            Some(value.into())
        } else if !named.is_empty() || listed(NO_SKILL, &fold(value)) {
            let taker =
                if wanted.should_trigger { Some(&wanted.skill) } else { wanted.route_to.as_ref() };
            Some(taker.map_or(if named.is_empty() { value } else { "none" }, |id| id).into())
        } else if prompt_type(value).is_some_and(|kind| kind != PromptType::Negative || is_turned) {
            Some(wanted.prompt_type.name().into())
        } else if !value_label(value).or(category_label(value)).is_some_and(is_verdict) {
            None
        } else if is_turned {
            opposite(value)
        } else {
            Some(value.into())
        }
    }
}

fn is_verdict(label: Label) -> bool {
    matches!(label.verdict, Polarity::Load | Polarity::Stay)
}

/// In the same case of letters.
fn opposite(label: &str) -> Option<String> {
    let lower = label.to_lowercase();
    let pair = OPPOSITES.iter().find(|pair| pair.contains(&lower.as_str()))?;
    let other = pair[usize::from(pair[0] == lower)];
    let capitals = match label.chars().filter(char::is_ascii_uppercase).count() {
        few @ (0 | 1) => few,
        _ => other.len(),
    };
    Some(other[..capitals].to_uppercase() + &other[capitals..])
}
