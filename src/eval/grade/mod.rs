//! What a finished run is worth. Nothing here starts the agent under test.

mod checks;
mod command;
pub mod judge;
mod question;
mod view;

pub use checks::Checker;
pub use question::stopped_to_ask;
pub use view::{View, steps};

use super::case::Case;
use super::outputs::Folder;
use super::runs::Run;
use crate::sandbox::Launcher;
use crate::skill::Skill;

/// All that is known of one run.
pub struct Evidence<'a> {
    pub case: &'a Case,
    /// What the agent was asked, in words that do not show the arm.
    pub task: &'a str,
    pub run: &'a Run,
    pub launcher: &'a Launcher,
    pub folder: Folder<'a>,
    /// Those under test, and all that are installed in either arm.
    pub tested: &'a [&'a Skill],
    pub skills: &'a [Skill],
}

impl Evidence<'_> {
    pub fn has_loaded(&self) -> bool {
        self.tested.iter().any(|skill| self.run.transcript.loaded(&skill.id))
    }
}
