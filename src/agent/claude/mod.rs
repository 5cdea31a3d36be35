//! Claude Code.

mod commands;
mod history;
mod installed;
mod launch;
mod listing;
mod places;
mod plugin;
mod reading;
mod settings;
mod trace;
mod typed;
mod vet;

pub use plugin::PluginParts;

use super::spec::{AgentSpec, Features};

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "2.1.328",
    package: "@anthropic-ai/claude-code",
    reading: reading::READING,
    layout: listing::LAYOUT,
    skills_folder: ".claude/skills",
    config_paths: &[".claude", ".mcp.json"],
    home_variable: Some(launch::HOME_VARIABLE),
    config_variables: &[
        "ANTHROPIC_",
        "CLAUDE_CODE_USE_",
        "SLASH_COMMAND_TOOL_CHAR_BUDGET",
        "MAX_THINKING_TOKENS",
    ],
    login: launch::login,
    login_help: "set a valid ANTHROPIC_API_KEY, or run `claude setup-token` and set \
        CLAUDE_CODE_OAUTH_TOKEN, or log in with `claude`",
    default_model: Some("sonnet"),
    efforts: &["low", "medium", "high", "xhigh", "max"],
    features: Features {
        limits_turns: true,
        loads_plugins: true,
        instruction_files: &["CLAUDE.md", "AGENTS.md"],
        history: Some(history::HISTORY),
        vet: vet::vet,
        ..Features::NONE
    },
    launch: launch::launch,
    reader: |context| Box::new(trace::Reader::new(context)),
};
