//! What an agent makes of one skill's file.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::parser::{Document, Parser};
use super::survey::Places;
use super::wording::{survives, written};
use super::{Agent, Cause};
use crate::skill::{Skill, agent_folder};
use crate::text::{Encoding, Node, ScalarKind, Value};

/// How much of a skill reaches the model.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Listed with all of its description.
    Whole,
    /// Listed, but some or all of the description is lost.
    Cut,
    /// Listed with no description.
    NameOnly,
    /// Loaded but not listed, as its author asked.
    Hidden,
    /// Not listed.
    Dropped,
}

impl State {
    pub const ALL: [Self; 5] =
        [Self::Whole, Self::Cut, Self::NameOnly, Self::Hidden, Self::Dropped];

    pub fn is_listed(self) -> bool {
        !matches!(self, Self::Hidden | Self::Dropped)
    }

    /// The name in sentences.
    pub fn title(self) -> &'static str {
        match self {
            Self::Whole => "in full",
            Self::Cut => "cut",
            Self::NameOnly => "name only",
            Self::Hidden => "hidden",
            Self::Dropped => "dropped",
        }
    }
}

/// One file in one agent, before any rival or budget comes into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub state: State,
    /// The name under which the agent knows the skill.
    pub name: String,
    /// The frontmatter's name, where the agent goes by the folder's and accepts this one too.
    pub alias: Option<String>,
    /// The text that the model sees, escapes and all. Empty unless the skill is listed.
    pub description: String,
    /// Why the state is not `Whole`, or why a line of the body stands in for the description.
    pub cause: Option<Cause>,
}

impl Reading {
    fn unlisted(name: String, cause: Cause) -> Self {
        let state = if cause.hides() { State::Hidden } else { State::Dropped };
        Self { state, name, alias: None, description: String::new(), cause: Some(cause) }
    }

    pub(super) fn dropped(skill: &Skill, cause: Cause) -> Self {
        Self::unlisted(skill.name.clone(), cause)
    }

    /// Takes the skill out of the listing. It keeps its name.
    pub(super) fn unlist(&mut self, cause: Cause) {
        *self = Self::unlisted(std::mem::take(&mut self.name), cause);
    }
}

/// How one agent reads skills.
pub(super) struct Rules {
    pub places: Places,
    pub follows_linked_files: bool,
    pub skips_folder: fn(&str) -> bool,
    pub max_file_bytes: Option<usize>,
    pub parser: Parser,
    /// Picks the name and description out of the parsed file, or refuses it.
    pub take: fn(&Skill, &Document) -> Result<Taken, Cause>,
    pub appends_when_to_use: bool,
    /// Tidies and escapes a description for the listing.
    pub show: fn(&str) -> String,
    pub cap: Option<Cap>,
}

#[derive(Default)]
pub(super) struct Taken {
    pub name: String,
    pub alias: Option<String>,
    pub description: String,
    /// Why the description is something other than the frontmatter's.
    pub stand_in: Option<Cause>,
    pub hidden: Option<Cause>,
}

/// The longest description that an agent lists.
pub(super) struct Cap {
    /// Including the ellipsis.
    pub limit: usize,
    pub ellipsis: &'static str,
    /// Whether the limit counts UTF-16 units. Otherwise it counts characters.
    pub in_utf16: bool,
}

impl Cap {
    /// `None` when `text` is short enough.
    pub fn cut(&self, text: &str) -> Option<String> {
        if text.len() <= self.limit {
            return None;
        }
        let kept = self.limit - self.ellipsis.chars().count();
        let start = if self.in_utf16 {
            let units: Vec<_> = text.encode_utf16().take(self.limit + 1).collect();
            (units.len() > self.limit).then(|| String::from_utf16_lossy(&units[..kept]))
        } else {
            text.chars().nth(self.limit).map(|_| text.chars().take(kept).collect())
        };
        Some(start? + self.ellipsis)
    }
}

impl Agent {
    /// What this agent makes of the skill by itself. [`super::Survey`] also knows what lies around it.
    pub(crate) fn read(self, skill: &Skill) -> Reading {
        let below = || skill.dir.strip_prefix(agent_folder(&skill.dir)?.join("skills")).ok();
        let is_nested =
            || skill.plugin.is_none() && below().is_some_and(|path| path.components().count() > 1);
        if self.places().reach.depth == 1 && is_nested() {
            return Reading::dropped(skill, Cause::Nested);
        }
        self.read_installed(skill)
    }

    /// What this agent makes of the skill once it lies directly in its skills folder.
    pub(crate) fn read_installed(self, skill: &Skill) -> Reading {
        self.reading_rules().read(skill)
    }

    pub(super) fn places(self) -> &'static Places {
        &self.reading_rules().places
    }

    /// All the text that this agent would list, if nothing went wrong.
    pub(super) fn meant(self, skill: &Skill) -> Cow<'_, str> {
        self.reading_rules().meant(skill)
    }

    fn reading_rules(self) -> &'static Rules {
        &self.spec().reading
    }
}

impl Rules {
    pub fn read(&self, skill: &Skill) -> Reading {
        self.try_read(skill).unwrap_or_else(|cause| Reading::dropped(skill, cause))
    }

    fn try_read(&self, skill: &Skill) -> Result<Reading, Cause> {
        if (self.skips_folder)(&skill.folder_name) {
            return Err(Cause::FolderName);
        }
        if !self.follows_linked_files && skill.is_linked() {
            return Err(Cause::LinkedFile);
        }
        if let Some(limit) = self.max_file_bytes.filter(|&limit| skill.text.len() > limit) {
            return Err(Cause::FileTooLarge { limit });
        }
        let document = self.parser.parse(skill)?;
        let meant = self.meant(skill);
        let explain = |cause| match cause {
            Cause::NoDescription | Cause::NoName if document.closed_early => Cause::Dashes,
            Cause::NoDescription if meant.starts_with('#') => Cause::Comment,
            cause => cause,
        };
        let taken = (self.take)(skill, &document).map_err(explain)?;
        if let Some(cause) = taken.hidden {
            return Ok(Reading::unlisted(taken.name, cause));
        }

        let mut description = (self.show)(&taken.description);
        let (mut state, mut cause) = (State::Whole, taken.stand_in.map(explain));
        let is_misread = cause.as_ref().is_some_and(|cause| *cause != Cause::NoDescription);
        if is_misread || !survives(&meant, &taken.description) {
            state = State::Cut;
            cause = cause.or_else(|| Some(self.why_lost(skill, &document, &meant)));
        }
        if let Some(cap) = &self.cap
            && let Some(start) = cap.cut(&description)
        {
            description = start;
            state = State::Cut;
            cause = cause.or(Some(Cause::DescriptionTooLong { limit: cap.limit }));
        }
        if description.is_empty() {
            state = State::NameOnly;
            cause = cause.or(Some(Cause::NoDescription));
        }
        Ok(Reading { state, name: taken.name, alias: taken.alias, description, cause })
    }

    fn meant<'a>(&self, skill: &'a Skill) -> Cow<'a, str> {
        let description = written(skill, "description").unwrap_or_default();
        let when = self.appends_when_to_use.then(|| written(skill, "when_to_use")).flatten();
        match when.filter(|when| !when.is_empty()) {
            Some(when) => Cow::Owned(format!("{description} - {when}")),
            None => description,
        }
    }

    fn why_lost(&self, skill: &Skill, document: &Document, meant: &str) -> Cause {
        match &document.fields {
            _ if document.closed_early => Cause::Dashes,
            Err(cause) => cause.clone(),
            Ok(_) if skill.encoding == Encoding::Windows1252 => Cause::NotUtf8,
            Ok(_) if meant.starts_with(['&', '!']) => Cause::Marker,
            Ok(_) => Cause::Comment,
        }
    }
}

/// A field that JavaScript would see as a string. `Ok(None)` when it is absent or null.
pub(super) fn string<'a>(fields: &'a Node, key: &'static str) -> Result<Option<&'a str>, Cause> {
    match fields.get(key).filter(|node| !node.is_null()).map(|node| &node.value) {
        None => Ok(None),
        Some(Value::Scalar(scalar)) if scalar.kind == ScalarKind::Text => Ok(Some(&scalar.text)),
        Some(_) => Err(Cause::WrongType { key, wanted: "text" }),
    }
}

pub(super) fn is_dotted(folder: &str) -> bool {
    folder.starts_with('.')
}

#[cfg(test)]
mod tests;
