//! What happened in real use, from the session files that agents keep.
//!
//! `find` lists the files, `stream` feeds each to its agent's reader, and `merge` counts every
//! turn once. `tally` and `findings` say what that shows, and `candidates` which prompts would
//! make cases.

mod candidates;
mod find;
mod findings;
mod merge;
mod report;
mod secrets;
mod stream;
mod tally;
mod wording;

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use rayon::prelude::*;

pub use candidates::{Candidate, CandidateKind};
pub use report::{AgentUsage, Finding, FindingKind, SkillUsage, TurnUsage, UsageReport};
pub use tally::Focus;

use crate::agent::Agent;
use crate::agent::history::{HistoryContext, HistorySpec, How, Origin, Session, millis};
use crate::error::Result;
use crate::text::{Order, resolve_path};
use report::{NotUnderstood, PassedOver};
use secrets::Secrets;

/// Which sessions to read.
pub struct Scope<'a> {
    pub agents: Vec<Agent>,
    pub since: Option<SystemTime>,
    pub project: Option<PathBuf>,
    pub prompts: Prompts,
    /// Is told how many of an agent's files have been read, and how many it has.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// Which prompts are held in memory. The others are only counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompts {
    None,
    /// Those that are short enough to be cases.
    Short,
    All,
}

/// All that was read.
pub struct History {
    agents: Vec<AgentHistory>,
    since: Option<SystemTime>,
    project: Option<PathBuf>,
    passed_over: PassedOver,
    not_understood: Vec<NotUnderstood>,
}

struct AgentHistory {
    agent: Agent,
    folder: PathBuf,
    files: usize,
    /// Oldest first, each with at least one turn that is in scope and in no other.
    sessions: Vec<Session>,
}

impl History {
    pub fn read(scope: &Scope) -> Result<Self> {
        let mut history = Self {
            agents: Vec::new(),
            since: scope.since,
            project: scope.project.clone(),
            passed_over: PassedOver::default(),
            not_understood: Vec::new(),
        };
        for &agent in &scope.agents {
            if let Some(spec) = agent.history() {
                history.read_agent(agent, spec, scope)?;
            }
        }
        history.mask_unknown_names();
        history.passed_over.unreadable_files.order_by(|a, b| a.file.cmp(&b.file));
        Ok(history)
    }

    fn read_agent(&mut self, agent: Agent, spec: &HistorySpec, scope: &Scope) -> Result<()> {
        let home = agent.home(Path::new("."))?;
        let project = scope.project.iter().map(|folder| resolve_path(&home.cwd, folder));
        let project = project.flat_map(|folder| [folder.canonicalize().ok(), Some(folder)]);
        let project: Vec<_> = project.flatten().collect();
        let longest_prompt = match scope.prompts {
            Prompts::None => 0,
            Prompts::Short => wording::MAX_PROMPT_BYTES,
            Prompts::All => usize::MAX,
        };
        let context = HistoryContext::new(&home.agent_dir, &project, longest_prompt);
        let files = find::session_files(&home.agent_dir, spec, scope.since, &mut self.passed_over);
        let (all, begun) = (files.len(), AtomicUsize::new(0));
        let read = files.into_par_iter().map_init(stream::buffer, |buffer, file| {
            (scope.progress)(begun.fetch_add(1, Ordering::Relaxed), all);
            stream::read_session(&file, (spec.reader)(&file, &context), buffer)
        });
        let mut read: Vec<_> = read.collect();
        self.note_versions_without_prompts(agent, &mut read);

        let sessions = read.into_iter().map(|(session, passed_over)| {
            self.passed_over.absorb(passed_over);
            session
        });
        let sessions = merge::merged(sessions.collect(), scope.since.map_or(0, millis));
        self.agents.push(AgentHistory { agent, folder: home.agent_dir, files: all, sessions });
        Ok(())
    }

    /// The model made such a name up, and may have put a part of the prompt into it.
    fn mask_unknown_names(&mut self) {
        let secrets = LazyCell::new(Secrets::of_process);
        let sessions = self.agents.iter_mut().flat_map(|history| &mut history.sessions);
        let loads = sessions.flat_map(|one| &mut one.turns).flat_map(|turn| &mut turn.loads);
        for load in loads.filter(|load| load.how == How::Unknown) {
            let name = secrets.masked(&load.skill);
            let cut = name.split_once(char::is_whitespace).map(|(first, _)| format!("{first} …"));
            load.skill = cut.unwrap_or(name).into();
        }
    }

    /// Their listings are dropped, so that no skill is said never to have fired in them.
    fn note_versions_without_prompts(&mut self, agent: Agent, read: &mut [(Session, PassedOver)]) {
        let mut versions = BTreeMap::<&str, (usize, bool)>::new();
        for (session, passed_over) in read.iter().filter(|(session, _)| session.parent.is_none()) {
            // A file of nothing but bookkeeping has no version, and is no sign of a new format.
            if !session.version.is_empty() || !session.turns.is_empty() || passed_over.has_lines() {
                let (files, has_prompt) = versions.entry(&session.version).or_default();
                *files += 1;
                *has_prompt |= session.turns.iter().any(|turn| turn.origin != Origin::Unprompted);
            }
        }
        versions.retain(|_, (_, has_prompt)| !*has_prompt);
        let versions: Vec<_> = (versions.into_iter())
            .map(|(version, (files, _))| (Box::<str>::from(version), files))
            .collect();
        for (version, files) in versions {
            let of_version = read.iter_mut().filter(|(session, _)| session.version == version);
            of_version.for_each(|(session, _)| session.listings.clear());
            let version = (!version.is_empty()).then(|| version.into());
            self.not_understood.push(NotUnderstood { agent, version, files });
        }
    }
}
