//! The agents that skillcue knows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An agent CLI.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Agent {
    /// Claude Code
    Claude,
    /// Codex
    Codex,
    /// Gemini CLI
    Gemini,
    /// opencode
    Opencode,
    /// pi
    Pi,
}

impl Agent {
    pub(crate) const ALL: [Self; 5] =
        [Self::Claude, Self::Codex, Self::Gemini, Self::Opencode, Self::Pi];

    /// The name in flags and JSON, which is also the program's.
    pub(crate) fn name(self) -> &'static str {
        self.facts().0
    }

    /// The name in sentences.
    pub(crate) fn title(self) -> &'static str {
        self.facts().1
    }

    /// The version on which skillcue's account of this agent was observed.
    pub(crate) fn tested_version(self) -> &'static str {
        self.facts().2
    }

    /// The npm package that installs it.
    pub(crate) fn package(self) -> &'static str {
        self.facts().3
    }

    fn facts(self) -> (&'static str, &'static str, &'static str, &'static str) {
        match self {
            Self::Claude => ("claude", "Claude Code", "2.1.328", "@anthropic-ai/claude-code"),
            Self::Codex => ("codex", "Codex", "0.169.0", "@openai/codex"),
            Self::Gemini => ("gemini", "Gemini CLI", "0.72.0", "@google/gemini-cli"),
            Self::Opencode => ("opencode", "opencode", "1.19.5", "opencode-ai"),
            Self::Pi => ("pi", "pi", "0.73.1", "@mariozechner/pi-coding-agent"),
        }
    }
}
