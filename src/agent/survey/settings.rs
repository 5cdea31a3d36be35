//! What an agent's own settings change in its listing.

use std::path::PathBuf;

use super::{Found, Scope};
use crate::agent::{Cause, Reading, State};
use crate::skill::real_path;

#[derive(Default)]
pub struct ListingSettings {
    /// The files that these came from.
    pub files: Vec<PathBuf>,
    pub model: Option<String>,
    pub budget: Option<BudgetSetting>,
    /// The length at which a description is cut.
    pub max_description: Option<usize>,
    pub builtins_off: Vec<&'static str>,
    /// The last that matches decides.
    pub overrides: Vec<Override>,
    /// Whether `overrides` reach the skills of plugins.
    pub overrides_plugins: bool,
}

#[derive(Clone, Copy)]
pub enum BudgetSetting {
    /// This many times the model's usual budget.
    Times(f64),
    Size(usize),
}

/// A setting for one skill, which it picks by name or by its SKILL.md.
pub struct Override {
    pub name: Option<String>,
    pub path: Option<PathBuf>,
    /// `None` turns the skill back on.
    pub cause: Option<Cause>,
}

impl ListingSettings {
    /// What the settings do to the built-in skill of this name.
    pub fn of_builtin(&self, name: &str) -> Option<&Cause> {
        self.overrides.iter().rfind(|one| one.name.as_deref() == Some(name))?.cause.as_ref()
    }

    pub(super) fn apply(&self, found: &Found, reading: &mut Reading) {
        if !reading.state.is_listed() || (found.scope == Scope::Plugin && !self.overrides_plugins) {
            return;
        }
        let picks_it = |one: &&Override| {
            one.name.as_ref() == Some(&reading.name)
                || one.path.as_ref().is_some_and(|path| *path == real_path(&found.file))
        };
        match self.overrides.iter().rfind(picks_it).and_then(|one| one.cause.clone()) {
            Some(cause @ Cause::SetToNameOnly { .. }) => {
                (reading.state, reading.cause) = (State::NameOnly, Some(cause));
                reading.description.clear();
            }
            Some(cause) => reading.unlist(cause),
            None => {}
        }
    }
}
