//! A roster as an agent reads it and fits it to its budget, before any of that is put in words.

use rayon::prelude::*;

use super::layout::{Line, drop_namesakes};
use super::{Agent, Cause, ListingOptions, Reading, State, installed_folders};
use crate::skill::{Roster, Skill};
use crate::text::show_path;

pub struct Fitted {
    pub(super) model: Option<String>,
    pub budget: Option<usize>,
    /// In the roster's order, as are `folders`.
    pub(super) readings: Vec<Reading>,
    folders: Vec<String>,
    pub(super) lines: Vec<Line>,
}

impl Fitted {
    /// A skill that the agent would not find where it lies is dropped.
    pub fn in_place(roster: &Roster, agent: Agent, options: &ListingOptions) -> Self {
        Self::new(roster, agent, options, Agent::read)
    }

    pub(super) fn new(
        roster: &Roster,
        agent: Agent,
        options: &ListingOptions,
        read: fn(Agent, &Skill) -> Reading,
    ) -> Self {
        let layout = agent.layout();
        let default_model = layout.budget.as_ref().map(|budget| budget.default_model);
        let model = options.model.as_deref().or(default_model);
        let budget = layout.budget.as_ref().zip(model).map(|(rule, model)| {
            options.budget.map_or_else(|| (rule.of_model)(model), rule.granted)
        });

        let folders = installed_folders(roster);
        let read_in = |(skill, folder): (&Skill, &String)| match *folder == skill.folder_name {
            true => read(agent, skill),
            false => read(agent, &Skill { folder_name: folder.clone(), ..skill.clone() }),
        };
        let mut readings: Vec<_> = roster.skills.par_iter().zip(&folders).map(read_in).collect();
        let mut lines = lines(&readings, &folders);
        if layout.unique_names {
            for (loser, winner) in drop_namesakes(&mut lines) {
                let by = show_path(&roster.skills[winner].dir);
                readings[loser] = Reading::dropped(&roster.skills[loser], Cause::NameTaken { by });
            }
        }
        if options.builtins {
            layout.add_builtins(&mut lines);
        }
        (layout.fit)(&mut lines, budget.unwrap_or(usize::MAX));
        Self { model: model.map(str::to_owned), budget, readings, folders, lines }
    }

    /// The size that the listing would have with no budget.
    pub fn needed(&self) -> usize {
        self.lines.iter().map(|line| line.full_size).sum()
    }

    /// Whether the agent takes the skill at `index` just as it is written, budget aside.
    pub fn is_sound(&self, index: usize, skill: &Skill) -> bool {
        self.readings[index].cause.is_none() && self.folders[index] == skill.folder_name
    }

    /// The skills that the budget harms: their place in the roster, and the text that is left.
    pub fn losses(&self) -> impl Iterator<Item = (usize, State, &str)> {
        self.lines.iter().filter_map(|line| {
            Some((line.skill?, line.loss()?, &line.description[..line.kept.unwrap_or(0)]))
        })
    }
}

impl Line {
    /// The state that the budget leaves it in, unless it fits.
    pub(super) fn loss(&self) -> Option<State> {
        match self.kept {
            Some(kept) if kept == self.description.len() => None,
            None => Some(State::Dropped),
            Some(0) => Some(State::NameOnly),
            Some(_) => Some(State::Cut),
        }
    }
}

/// The lines that compete for the budget.
fn lines(readings: &[Reading], folders: &[String]) -> Vec<Line> {
    let listed = readings.iter().enumerate().filter(|(_, reading)| reading.state.is_listed());
    let lines = listed.map(|(index, reading)| Line {
        skill: Some(index),
        name: reading.name.clone(),
        alias: reading.alias.clone(),
        folder: folders[index].clone(),
        description: reading.description.clone(),
        ..Line::default()
    });
    lines.collect()
}
