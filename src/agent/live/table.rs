//! Each agent's driver.

use super::Driver;
use crate::agent::{Agent, claude, codex};
use crate::error::{Error, Result};

impl Agent {
    pub(crate) fn driver(self) -> Result<&'static dyn Driver> {
        match self {
            Self::Claude => Ok(&claude::ClaudeDriver),
            Self::Codex => Ok(&codex::CodexDriver),
            _ => Err(Error::usage(
                format!("{} cannot be run yet", self.title()),
                "use claude or codex",
            )),
        }
    }
}
