//! What a fault does in each agent, as a part of its message.

use super::rule::Fault;
use super::shared::Shared;
use crate::agent::{Agent, Cause, Reading, State};
use crate::agent_table::all_agents;
use crate::skill::Skill;
use crate::text::{Order, shorten};

/// The agents that do not simply list a skill as it was written.
pub struct Impact(Vec<(Agent, Reading)>);

impl Impact {
    pub fn of(skill: &Skill, shared: &Shared) -> Self {
        let unknown = Agent::ALL.into_iter().filter(|agent| !shared.is_sound_in(*agent, skill));
        let in_plugin = |agent| shared.loading.reading_in_plugin(agent, skill);
        let readings = unknown.filter_map(|agent| {
            let edition = shared.options.edition(agent);
            let reading = in_plugin(agent).unwrap_or_else(|| edition.read(skill));
            // Where no description is listed, a fault in one does no harm.
            let is_moot = edition.lists_names_only() && reading.state.is_listed();
            (reading.cause.is_some() && !is_moot).then_some((agent, reading))
        });
        Self(readings.collect())
    }

    /// Each distinct cause, in the order of the agents.
    pub fn causes(&self) -> Vec<&Cause> {
        let mut causes = Vec::new();
        for cause in self.0.iter().filter_map(|(_, reading)| reading.cause.as_ref()) {
            if !causes.contains(&cause) {
                causes.push(cause);
            }
        }
        causes
    }

    /// The agents that drop the skill or lose text, for whatever cause.
    pub fn harmed(&self) -> Vec<Agent> {
        self.0.iter().filter(|(_, reading)| is_harmed(reading)).map(|(agent, _)| *agent).collect()
    }

    pub fn drops(&self, agent: Agent) -> bool {
        self.0.iter().any(|(whose, reading)| *whose == agent && reading.state == State::Dropped)
    }

    /// Adds to `fault` the agents whose cause it is, and what each of them does.
    pub fn explain(&self, mut fault: Fault, is_cause: impl Fn(&Cause) -> bool) -> Fault {
        let mut outcomes: Vec<(Vec<Agent>, &Reading)> = Vec::new();
        for (agent, reading) in &self.0 {
            if !reading.cause.as_ref().is_some_and(&is_cause) {
                continue;
            }
            fault.agents.push(*agent);
            fault.harmed.extend(is_harmed(reading).then_some(*agent));
            match outcomes.iter_mut().find(|(_, other)| is_same_outcome(reading, other)) {
                Some((agents, _)) => agents.push(*agent),
                None => outcomes.push((vec![*agent], reading)),
            }
        }
        if !outcomes.is_empty() {
            // Quoted text comes last, where it cannot be mistaken for ours.
            outcomes.order_by_key(|(_, reading)| std::cmp::Reverse(reading.state));
            let clauses: Vec<_> =
                outcomes.iter().map(|(agents, reading)| clause(agents, reading)).collect();
            fault.message = format!("{}: {}", fault.message, clauses.join("; ")).into();
        }
        fault
    }
}

fn is_harmed(reading: &Reading) -> bool {
    matches!(reading.state, State::Cut | State::NameOnly | State::Dropped)
}

fn is_same_outcome(a: &Reading, b: &Reading) -> bool {
    a.state == b.state && a.description == b.description
}

fn clause(agents: &[Agent], reading: &Reading) -> String {
    let (who, s) =
        (names(agents), if [1, Agent::ALL.len() - 1].contains(&agents.len()) { "s" } else { "" });
    match (reading.state, &reading.cause) {
        (State::Dropped, _) => format!("{who} drop{s} this skill"),
        (State::Hidden, _) => format!("{who} hide{s} this skill from the model"),
        (State::NameOnly, _) => format!("{who} list{s} only its name"),
        (_, Some(Cause::DescriptionTooLong { limit })) => format!("{who} cut{s} it at {limit}"),
        (_, Some(Cause::NotUtf8)) => format!("{who} garble{s} it"),
        _ => format!("in {who}, the model sees only: {}", shorten(&reading.description, 200)),
    }
}

/// `Codex`, `Codex and pi`, `every agent but Codex` or `all six agents`.
pub fn names(agents: &[Agent]) -> String {
    let titles: Vec<_> = agents.iter().map(|agent| agent.title()).collect();
    let others: Vec<_> = Agent::ALL.into_iter().filter(|agent| !agents.contains(agent)).collect();
    match titles.split_last() {
        _ if others.is_empty() => all_agents(),
        _ if others.len() == 1 => format!("every agent but {}", others[0].title()),
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => titles.concat(),
    }
}
