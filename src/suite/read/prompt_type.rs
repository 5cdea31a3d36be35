//! The type of a prompt: as its case declares it, or as its words show.

use clap::ValueEnum;

use super::item::Item;
use super::scope::Scope;
use crate::skill::Skill;
use crate::suite::PromptType;
use crate::suite::spelling::{Field, fold};

pub fn prompt_type(text: &str) -> Option<PromptType> {
    PromptType::from_str(text.trim(), true).ok()
}

/// A prompt's type for the skills that must load, and for those that must not.
#[derive(Clone, Copy)]
pub struct Types {
    pub positive: PromptType,
    pub negative: PromptType,
}

impl Types {
    pub const UNDECLARED: Self =
        Self { positive: PromptType::Implicit, negative: PromptType::Negative };

    /// A category of `explicit` does not count: it often means no more than a direct request.
    pub fn declared(item: &Item, scope: &Scope) -> Self {
        let declared = item.text(Field::Type).and_then(prompt_type);
        let is_contextual = scope.key == "contextual"
            || item.text(Field::Category).is_some_and(|text| fold(text) == "contextual");
        let positive = declared.filter(|declared| *declared != PromptType::Negative);
        let positive =
            positive.or(is_contextual.then_some(PromptType::Contextual)).unwrap_or_default();
        // Skill Lab keeps a case's type, or its default, whatever the case expects.
        let negative = declared.or((!item.has(Field::Type)).then_some(PromptType::Implicit));
        Self {
            positive,
            negative: negative.filter(|_| scope.is_skill_lab).unwrap_or(PromptType::Negative),
        }
    }
}

/// Whether the prompt calls the skill outright: `$name` anywhere, or `/name` at its start.
pub fn calls(prompt: &str, skill: &Skill) -> bool {
    let is_name_char = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':' | '/');
    let starts_with_name = |rest: &str| {
        [&skill.name, &skill.folder_name].into_iter().any(|name| {
            let word_end = rest.find(|c| !is_name_char(c)).unwrap_or(rest.len());
            let unprefixed = rest[..word_end].find(':').map(|colon| &rest[colon + 1..]);
            let after = [Some(rest), unprefixed]
                .into_iter()
                .flatten()
                .filter_map(|text| text.strip_prefix(name.as_str()));
            !name.is_empty()
                && after
                    .into_iter()
                    .any(|after| !after.trim_start_matches(':').starts_with(is_name_char))
        })
    };
    prompt.trim_start().strip_prefix('/').is_some_and(starts_with_name)
        || prompt.split('$').skip(1).any(starts_with_name)
}
