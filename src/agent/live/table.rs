//! Each agent's driver.

use super::Driver;
use crate::agent::{Agent, claude, codex, gemini, opencode, pi};

impl Agent {
    pub(crate) fn driver(self) -> &'static dyn Driver {
        match self {
            Self::Claude => &claude::ClaudeDriver,
            Self::Codex => &codex::CodexDriver,
            Self::Gemini => &gemini::GeminiDriver,
            Self::Opencode => &opencode::OpencodeDriver,
            Self::Pi => &pi::PiDriver,
        }
    }
}
