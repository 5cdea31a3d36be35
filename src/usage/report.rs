//! The report of `skillcue usage`.

use std::io;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use schemars::JsonSchema;
use serde::Serialize;

use super::Candidate;
use crate::agent::Agent;
use crate::agent::history::Millis;
use crate::text::show_path;

/// Which skills fired in the sessions that the agents have kept. All times are ISO 8601, in UTC.
#[derive(Serialize, JsonSchema)]
pub struct UsageReport {
    /// The version of this report's format.
    pub schema_version: &'static str,
    /// Always `usage`.
    pub kind: &'static str,
    /// What `--since` came to.
    pub since: Option<String>,
    /// The folder of `--project`.
    pub project: Option<String>,
    /// How many sessions were counted.
    pub sessions: usize,
    /// What people typed, whichever skills the report is narrowed to.
    pub prompts: usize,
    /// What was read of each agent, and the period that it covers.
    pub agents: Vec<AgentUsage>,
    /// What to act on.
    pub findings: Vec<Finding>,
    /// Most used first, with a row for each agent that saw the skill.
    pub skills: Vec<SkillUsage>,
    /// Versions whose files yield no prompt at all, and so say nothing of what fired.
    pub not_understood: Vec<NotUnderstood>,
    /// What could not be read, and was skipped.
    pub passed_over: PassedOver,
    /// Only with `--prompts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turns: Option<Vec<TurnUsage>>,
    /// Only with `--add`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidates: Option<Vec<Candidate>>,
}

#[derive(Serialize, JsonSchema)]
pub struct AgentUsage {
    /// Which agent it is about.
    pub agent: Agent,
    /// The agent's own folder.
    pub folder: String,
    /// How many session files were opened.
    pub files: usize,
    /// How many of its sessions were counted.
    pub sessions: usize,
    /// Older versions record no listing.
    pub sessions_with_listing: usize,
    /// How many prompts people typed in them.
    pub prompts: usize,
    /// The first turn that is counted.
    pub from: Option<String>,
    /// The last one.
    pub to: Option<String>,
    /// The agent deletes sessions after this many days, unless it is told otherwise.
    pub days_kept: Option<u32>,
}

/// One skill in one agent. Each kind of load counts once in a turn.
#[derive(Serialize, JsonSchema)]
pub struct SkillUsage {
    /// As the agent has it, with any plugin's prefix.
    pub name: String,
    /// Which agent it is about.
    pub agent: Agent,
    /// It comes with the agent.
    pub builtin: bool,
    #[serde(flatten)]
    pub counts: Counts,
    /// The last load by the model or call by hand.
    pub last_used: Option<String>,
    /// The last turn of a session that listed it.
    pub last_listed: Option<String>,
    /// That is within two weeks of the agent's last listing. If not, it may have been removed.
    pub still_listed: bool,
    /// An estimate of what its entry took in the latest listing.
    pub tokens: Option<usize>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Counts {
    /// Turns in which the model chose the skill.
    pub model_loads: usize,
    /// Those of `model_loads` in which the model read the SKILL.md, with no tool for skills.
    pub read_loads: usize,
    /// Calls by hand.
    pub explicit_loads: usize,
    /// Calls by hand that brought no skill's body: those of a command file or a built-in skill.
    pub command_calls: usize,
    /// Turns in which a subagent's definition gave it the skill.
    pub preloads: usize,
    /// Turns in which the model asked for it, and it did not load.
    pub failed_loads: usize,
    /// Those of `failed_loads` in which nothing had this name.
    pub unknown_loads: usize,
    /// Sessions whose listing had it.
    pub sessions_listed: usize,
    /// Those of `sessions_listed` that had only a part of its description.
    pub sessions_cut: usize,
    /// Those of `sessions_listed` that had none of it.
    pub sessions_name_only: usize,
}

impl Counts {
    pub fn by_hand(&self) -> usize {
        self.explicit_loads + self.command_calls
    }

    pub fn uses(&self) -> usize {
        self.model_loads + self.by_hand() + self.preloads
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Finding {
    /// What was found.
    pub kind: FindingKind,
    /// The `name` of a row of `skills`, which has the figures.
    pub skill: String,
    /// Which agent it is about.
    pub agent: Agent,
    /// For a name that does not exist or was never seen, the skill that was probably meant.
    pub did_you_mean: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    NeverFired,
    OnlyByHand,
    NoDescription,
    UnknownName,
    NeverSeen,
}

#[derive(Serialize, JsonSchema)]
pub struct TurnUsage {
    /// Which agent it is about.
    pub agent: Agent,
    /// The session's id.
    pub session: String,
    /// When the prompt was sent; null if that was not recorded.
    pub time: Option<String>,
    /// With keys and tokens masked.
    pub prompt: String,
    /// The skills that loaded, in order.
    pub skills: Vec<String>,
    /// `explicit` if the user called one of them, else `model`, or `none`.
    pub how: &'static str,
    /// The skills that the model asked for, and that did not load.
    pub failed: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct NotUnderstood {
    /// Which agent it is about.
    pub agent: Agent,
    /// The agent's version; null if the files do not say.
    pub version: Option<String>,
    /// How many such files there are.
    pub files: usize,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct PassedOver {
    /// Records of a type that skillcue does not know.
    pub unknown_records: usize,
    /// Lines that could not be parsed.
    pub broken_lines: usize,
    /// Over the limit of 64 MiB.
    pub long_lines: usize,
    /// The files that could not be read.
    pub unreadable_files: Vec<Unreadable>,
}

#[derive(Serialize, JsonSchema)]
pub struct Unreadable {
    /// Its path.
    pub file: String,
    /// Why it could not be read.
    pub reason: String,
}

impl PassedOver {
    pub(super) fn unreadable(&mut self, file: &Path, error: &io::Error) {
        self.unreadable_files.push(Unreadable { file: show_path(file), reason: error.to_string() });
    }

    pub(super) fn has_lines(&self) -> bool {
        self.unknown_records + self.broken_lines + self.long_lines > 0
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.unknown_records += other.unknown_records;
        self.broken_lines += other.broken_lines;
        self.long_lines += other.long_lines;
        self.unreadable_files.extend(other.unreadable_files);
    }
}

impl UsageReport {
    /// There were files, and none of them could say what fired.
    pub fn is_unmeasured(&self) -> bool {
        self.prompts == 0
            && !(self.not_understood.is_empty() && self.passed_over.unreadable_files.is_empty())
    }
}

pub(super) fn shown_time(time: Millis) -> Option<String> {
    let moment = UNIX_EPOCH + Duration::from_millis(time);
    (time > 0).then(|| humantime::format_rfc3339_seconds(moment).to_string())
}
