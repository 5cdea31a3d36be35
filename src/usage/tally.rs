//! Adds the sessions up for each skill.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::findings::findings;
use super::report::{Counts, shown_time};
use super::secrets::Secrets;
use super::{AgentHistory, AgentUsage, History, SkillUsage, TurnUsage, UsageReport};
use crate::agent::Agent;
use crate::agent::history::{How, Listed, Load, Millis, Origin, Turn, bare_name, millis};
use crate::skill::{Roster, Skill};
use crate::text::{Order, SCHEMA_VERSION, show_path};

/// A skill that no listing has had for this long is removed, or in a project that lies idle.
const TWO_WEEKS: Millis = 14 * 24 * 60 * 60 * 1000;

/// The skills that a report is about.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    All,
    Named(&'a [String]),
    /// The tested skills of a roster.
    Tested(&'a Roster),
}

impl<'a> Focus<'a> {
    fn has(self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named(names) => names.iter().any(|own| own == name || own == bare_name(name)),
            Self::Tested(_) => self.skill(name).is_some(),
        }
    }

    pub(super) fn skill(self, name: &str) -> Option<&'a Skill> {
        let Self::Tested(roster) = self else { return None };
        roster.tested().find(|skill| goes_by(skill, name))
    }

    /// Those of its skills that have none of these names.
    fn missing_from(self, names: &[&str]) -> Vec<&'a str> {
        match self {
            Self::All => Vec::new(),
            Self::Named(own) => {
                let is_seen =
                    |own: &str| names.iter().any(|name| [*name, bare_name(name)].contains(&own));
                own.iter().map(String::as_str).filter(|own| !is_seen(own)).collect()
            }
            Self::Tested(roster) => {
                let is_seen = |skill: &Skill| names.iter().any(|name| goes_by(skill, name));
                roster.tested().filter(|skill| !is_seen(skill)).map(|skill| &*skill.id).collect()
            }
        }
    }
}

/// A skill that lies in no plugin here may still have been installed as part of one.
pub(super) fn goes_by(skill: &Skill, name: &str) -> bool {
    skill.answers_to(name) || (skill.plugin.is_none() && skill.answers_to(bare_name(name)))
}

#[derive(Default)]
struct Tally<'a> {
    counts: Counts,
    last_used: Millis,
    last_listed: Millis,
    /// Its latest entry in a listing, and the model of that session.
    latest: Option<(&'a Listed, &'a str)>,
    /// How many sessions had each wording of its entry.
    wordings: Vec<(&'a Listed, usize)>,
    /// The last session that was counted as listing it.
    counted_in: Option<usize>,
}

impl History {
    pub fn report(self, focus: Focus, with_prompts: bool) -> UsageReport {
        let all: Vec<_> = self.agents.iter().flat_map(|agent| agent.skills(focus)).collect();
        let names: Vec<_> = all.iter().map(|skill| skill.name.as_str()).collect();
        let agents: Vec<_> = self.agents.iter().map(AgentHistory::summary).collect();
        let read = agents.iter().filter(|agent| agent.prompts > 0);
        let unseen: Vec<_> = (focus.missing_from(&names).into_iter())
            .flat_map(|name| {
                read.clone().map(|usage| Tally::default().row(name, usage.agent, None, 0))
            })
            .collect();
        let (mut skills, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|one| focus.has(&one.name));
        skills.extend(unseen);
        skills.order_by_key(|one| (Reverse(one.counts.uses()), one.name.clone(), one.agent));

        UsageReport {
            schema_version: SCHEMA_VERSION,
            kind: "usage",
            since: self.since.map(millis).and_then(shown_time),
            project: self.project.as_deref().map(show_path),
            sessions: agents.iter().map(|agent| agent.sessions).sum(),
            prompts: agents.iter().map(|agent| agent.prompts).sum(),
            findings: findings(&skills, &others, &agents, focus),
            turns: with_prompts.then(|| self.turns(focus)),
            agents,
            skills,
            not_understood: self.not_understood,
            passed_over: self.passed_over,
            candidates: None,
        }
    }

    fn turns(&self, focus: Focus) -> Vec<TurnUsage> {
        let (secrets, mut turns) = (Secrets::of_process(), Vec::new());
        for AgentHistory { agent, sessions, .. } in &self.agents {
            for session in sessions {
                let is_shown = |turn: &&Turn| {
                    matches!(focus, Focus::All)
                        || turn.loads.iter().any(|load| focus.has(&load.skill))
                };
                for turn in session.turns.iter().filter(is_shown) {
                    let Some(prompt) = &turn.prompt else { continue };
                    let names = |is_meant: fn(How) -> bool| -> Vec<String> {
                        let loads = turn.loads.iter().filter(|load| is_meant(load.how));
                        loads.map(|load| load.skill.to_string()).collect()
                    };
                    turns.push(TurnUsage {
                        agent: *agent,
                        session: session.id.to_string(),
                        time: shown_time(turn.time),
                        prompt: secrets.masked(prompt),
                        skills: names(How::is_load),
                        how: match turn.loads.iter().map(|load| load.how).min() {
                            Some(How::ByHand) => "explicit",
                            Some(How::Tool | How::Read) => "model",
                            _ => "none",
                        },
                        failed: names(How::is_failure),
                    });
                }
            }
        }
        turns
    }
}

impl AgentHistory {
    fn summary(&self) -> AgentUsage {
        let turns = || self.sessions.iter().flat_map(|session| &session.turns);
        let times = || turns().map(|turn| turn.time).filter(|&time| time > 0);
        AgentUsage {
            agent: self.agent,
            folder: show_path(&self.folder),
            files: self.files,
            sessions: self.sessions.iter().filter(|one| one.parent.is_none()).count(),
            sessions_with_listing: self
                .sessions
                .iter()
                .filter(|one| !one.listings.is_empty())
                .count(),
            prompts: turns().filter(|turn| turn.origin == Origin::Typed).count(),
            from: times().min().and_then(shown_time),
            to: times().max().and_then(shown_time),
            days_kept: self.agent.history().and_then(|spec| spec.days_kept),
        }
    }

    fn skills(&self, focus: Focus) -> Vec<SkillUsage> {
        let mut tallies = FxHashMap::<&str, Tally>::default();
        for (at, session) in self.sessions.iter().enumerate() {
            let ended = session.turns.last().map_or(0, |turn| turn.time);
            for listed in session.listings.iter().flat_map(|listing| listing.iter()) {
                let tally = tallies.entry(&listed.name).or_default();
                tally.list(listed, &session.model, at);
                tally.last_listed = tally.last_listed.max(ended);
            }
            for load in session.turns.iter().flat_map(|turn| &turn.loads) {
                tallies.entry(&load.skill).or_default().count(load);
            }
        }
        let last_listing = tallies.values().map(|tally| tally.last_listed).max().unwrap_or(0);
        let rows = (tallies.into_iter())
            .map(|(name, tally)| tally.row(name, self.agent, focus.skill(name), last_listing));
        // What was only ever run as a command, and never listed, is no skill.
        let is_skill = |counts: &Counts| {
            counts.sessions_listed + counts.failed_loads > 0 || counts.uses() > counts.command_calls
        };
        rows.filter(|row| is_skill(&row.counts)).collect()
    }
}

impl<'a> Tally<'a> {
    /// A session that lists a skill again counts as it first did.
    fn list(&mut self, listed: &'a Listed, model: &'a str, session: usize) {
        self.latest = Some((listed, model));
        if self.counted_in.replace(session) == Some(session) {
            return;
        }
        match self.wordings.iter_mut().rfind(|(known, _)| std::ptr::eq(*known, listed)) {
            Some((_, sessions)) => *sessions += 1,
            None => self.wordings.push((listed, 1)),
        }
    }

    fn count(&mut self, load: &Load) {
        let (counts, how) = (&mut self.counts, load.how);
        counts.model_loads += usize::from(how.is_by_model());
        counts.read_loads += usize::from(how == How::Read);
        counts.explicit_loads += usize::from(how == How::ByHand);
        counts.command_calls += usize::from(how == How::Command);
        counts.preloads += usize::from(how == How::Preloaded);
        counts.failed_loads += usize::from(how.is_failure());
        counts.unknown_loads += usize::from(how == How::Unknown);
        if how.is_load() || how == How::Command {
            self.last_used = self.last_used.max(load.time);
        }
    }

    /// `own` is the skill's file, where the user pointed at it. `last_listing` is the agent's.
    fn row(
        self,
        name: &str,
        agent: Agent,
        own: Option<&Skill>,
        last_listing: Millis,
    ) -> SkillUsage {
        let mut counts = self.counts;
        let wordings = self.wordings.iter().map(|(listed, _)| listed.description.as_str());
        let wordings: Vec<_> =
            wordings.chain(own.map(|skill| skill.description.as_str())).collect();
        // A whole sentence that starts a longer wording is more likely from before an edit.
        let stops_short = |text: &str| {
            !text.ends_with(['.', '!', '?', '。'])
                && wordings.iter().any(|whole| whole.len() > text.len() && whole.starts_with(text))
        };
        for &(listed, sessions) in &self.wordings {
            counts.sessions_listed += sessions;
            if listed.description.is_empty() {
                counts.sessions_name_only += sessions;
            } else if listed.is_cut || stops_short(&listed.description) {
                counts.sessions_cut += sessions;
            }
        }
        SkillUsage {
            name: name.into(),
            agent,
            builtin: own.is_none() && self.latest.is_some_and(|(listed, _)| listed.is_builtin),
            counts,
            last_used: shown_time(self.last_used),
            last_listed: shown_time(self.last_listed),
            still_listed: self.latest.is_some() && self.last_listed + TWO_WEEKS >= last_listing,
            tokens: self.latest.map(|(listed, model)| agent.listing_tokens(listed.size, model)),
        }
    }
}
