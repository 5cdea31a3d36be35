//! What an agent's own session files say of skills, in terms that are the same for every agent.

mod listing;
mod reads;
mod recorder;
mod time;

use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

pub(super) use listing::Entry;
pub use listing::Listed;
pub(super) use reads::Installation;
pub(super) use recorder::{Call, Recorder};
pub(super) use time::time_of;
pub use time::{Millis, millis, parse_time};

use super::Agent;
use crate::text::show_path;
use crate::transcript::Raw;
use listing::Listings;

/// How an agent keeps its sessions.
pub struct HistorySpec {
    /// Where they lie in its own folder.
    pub folders: &'static [&'static str],
    /// Whether a JSON Lines file at this path below one of those is a session.
    pub is_session: fn(&Path) -> bool,
    /// The days after which it deletes them, unless it is told otherwise.
    pub days_kept: Option<u32>,
    /// Its model has a tool that loads skills, so it often reads a SKILL.md for some other reason.
    pub has_skill_tool: bool,
    pub reader: for<'a> fn(&Path, &'a HistoryContext) -> Box<dyn SessionReader + 'a>,
}

impl Agent {
    pub(crate) fn history(self) -> Option<&'static HistorySpec> {
        self.spec().features.history.as_ref()
    }

    pub(crate) fn has_skill_tool(self) -> bool {
        self.history().is_some_and(|spec| spec.has_skill_tool)
    }

    /// The tokens that this much of a listing takes, as the agent reckons them.
    pub(crate) fn listing_tokens(self, size: usize, model: &str) -> usize {
        size.div_ceil(self.layout().budget.as_ref().map_or(4, |budget| (budget.token_size)(model)))
    }
}

/// What the readers of one agent's files share.
pub struct HistoryContext {
    agent_dir: String,
    project: Vec<String>,
    longest_prompt: usize,
    listings: Listings,
}

impl HistoryContext {
    /// `project` has the spellings of the one folder whose turns are wanted; with none, all are.
    /// Only prompts of up to `longest_prompt` bytes are kept.
    pub fn new(agent_dir: &Path, project: &[PathBuf], longest_prompt: usize) -> Self {
        let resolved = |folder: &Path| reads::resolve("", &show_path(folder));
        Self {
            agent_dir: resolved(agent_dir),
            project: project.iter().map(|folder| resolved(folder)).collect(),
            longest_prompt,
            listings: Listings::default(),
        }
    }
}

pub trait SessionReader {
    /// Whether a line that starts like this may matter. A long one that does not is never held.
    fn may_need(&self, start: &[u8]) -> bool;
    fn read(&mut self, line: &[u8]) -> Result<(), Unread>;
    fn finish(self: Box<Self>) -> Session;
}

/// Why a line was passed over.
pub enum Unread {
    Unknown,
    Broken,
}

/// Stands for an identifier, so that a history of any size costs eight bytes for each.
pub type Key = u64;

pub(super) fn key(of: impl Hash) -> Key {
    FxBuildHasher.hash_one(of)
}

pub(super) fn key_of(id: Raw) -> Option<Key> {
    id.is_string().then(|| key(id.bytes()))
}

/// One file's part of a conversation.
#[derive(Default)]
pub struct Session {
    pub id: Box<str>,
    /// For a subagent, the session that started it. It is empty where the file does not say.
    pub parent: Option<Box<str>>,
    pub version: Box<str>,
    pub model: Box<str>,
    /// The first time in the file. A fork's is later than that of the turns which it copied.
    pub opened: Millis,
    pub turns: Vec<Turn>,
    pub listings: Vec<Arc<[Arc<Listed>]>>,
}

/// A prompt, and all that the agent loaded until the next one.
pub struct Turn {
    /// The same in every copy of the turn.
    pub id: Key,
    /// What a subagent's records call the turn that they work for.
    pub link: Option<Key>,
    pub time: Millis,
    pub origin: Origin,
    /// It is in the chosen project, and in none of skillcue's trials.
    pub is_wanted: bool,
    /// No prompt came before it.
    pub is_first: bool,
    /// A picture or a file came with the prompt. Known only where the prompt is kept.
    pub has_attachment: bool,
    /// Only where the context asks for it.
    pub prompt: Option<Box<str>>,
    pub loads: Vec<Load>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Typed,
    /// A command that the agent handled without its model, such as `/compact`.
    Local,
    /// Work that no prompt in this file began.
    Unprompted,
}

pub struct Load {
    /// The same in every copy of the load.
    pub id: Key,
    pub time: Millis,
    pub skill: Box<str>,
    pub how: How,
    /// It answers the prompt itself, and no subagent's task, hook or notification.
    pub is_direct: bool,
}

/// Of several ways that a skill came up in one turn, the first in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    ByHand,
    Tool,
    /// The model read its SKILL.md.
    Read,
    /// The user ran it as a command, with no sign that it is a skill.
    Command,
    /// A subagent's definition gave it the skill.
    Preloaded,
    /// It failed, as nothing has that name.
    Unknown,
    Failed,
    /// The prompt starts with `/name`, which may be anything.
    Slash,
    /// A subagent opened with the skill's body, as one with `context: fork` does.
    ForkBody,
    /// The model read its SKILL.md in order to change it.
    Edited,
}

impl How {
    pub fn is_by_model(self) -> bool {
        matches!(self, Self::Tool | Self::Read)
    }

    pub fn is_load(self) -> bool {
        self == Self::ByHand || self.is_by_model()
    }

    pub fn is_failure(self) -> bool {
        matches!(self, Self::Unknown | Self::Failed)
    }
}

/// A skill's name without its plugin's prefix.
pub fn bare_name(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}
