//! A roster as an agent reads it and fits it to its budget, before any of that is put in words.

use super::layout::Line;
use super::survey::BudgetSetting;
use super::{Agent, Edition, Entry, ListingOptions, Role, State, Survey};
use crate::skill::{Roster, Skill};

/// The size of a token, where the agent makes no reckoning of its own.
const USUAL_TOKEN_SIZE: usize = 4;

pub struct Fitted {
    pub(super) edition: Edition,
    pub(super) model: Option<String>,
    pub budget: Option<usize>,
    pub(super) token_size: usize,
    pub survey: Survey,
    pub(super) lines: Vec<Line>,
}

impl Fitted {
    /// The roster where it lies.
    pub fn in_place(roster: &Roster, agent: Agent, options: &ListingOptions) -> Self {
        Self::new(roster, Survey::of(roster, agent), agent, options)
    }

    /// `options` outrank the agent's own settings.
    pub fn new(
        roster: &Roster,
        mut survey: Survey,
        agent: Agent,
        options: &ListingOptions,
    ) -> Self {
        let edition = agent.edition(options.version.as_deref());
        edition.revise_all(&mut survey, roster);
        let (layout, settings) = (edition.layout(), &survey.settings);
        let default_model = layout.budget.as_ref().and_then(|budget| budget.default_model);
        let model = options.model.as_deref().or(settings.model.as_deref()).or(default_model);
        let rule = layout.budget.as_ref().map(|rule| (rule, model.unwrap_or_default()));
        let budget = rule.map(|(rule, model)| {
            match options.budget.map(BudgetSetting::Size).or(settings.budget) {
                Some(BudgetSetting::Size(size)) => (rule.granted)(size),
                Some(BudgetSetting::Times(times)) => {
                    ((rule.of_model)(model) as f64 * times).round() as usize
                }
                None => (rule.of_model)(model),
            }
        });
        let token_size = rule.map_or(USUAL_TOKEN_SIZE, |(rule, model)| (rule.token_size)(model));

        let mut lines = lines(&survey.entries);
        if options.builtins {
            layout.add_builtins(&mut lines, settings);
        }
        if layout.names_only {
            lines.iter_mut().for_each(|line| line.description.clear());
        }
        (layout.fit)(&mut lines, budget.unwrap_or(usize::MAX));
        Self { edition, model: model.map(str::to_owned), budget, token_size, survey, lines }
    }

    /// The size that the listing would have with no budget.
    pub fn needed(&self) -> usize {
        self.lines.iter().map(|line| line.full_size).sum()
    }

    /// Whether the agent takes the skill at `index` just as it is written, budget aside.
    pub fn is_sound(&self, index: usize, skill: &Skill) -> bool {
        let Entry { reading, folder, content, .. } = &self.survey.entries[index];
        reading.cause.is_none() && *folder == skill.folder_name && content.is_none()
    }

    /// The skills that the budget harms: their place in the roster, and the text that is left.
    pub fn losses(&self) -> impl Iterator<Item = (usize, State, &str)> {
        self.lines.iter().filter_map(|line| {
            let Role::Skill(index) = self.survey.entries[line.skill?].role else { return None };
            Some((index, line.loss()?, &line.description[..line.kept.unwrap_or(0)]))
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
fn lines(entries: &[Entry]) -> Vec<Line> {
    let listed = entries.iter().enumerate().filter(|(_, entry)| entry.reading.state.is_listed());
    let lines = listed.map(|(index, Entry { reading, folder, group, .. })| Line {
        skill: Some(index),
        group: *group,
        name: reading.name.clone(),
        alias: reading.alias.clone(),
        folder: folder.clone(),
        description: reading.description.clone(),
        ..Line::default()
    });
    lines.collect()
}
