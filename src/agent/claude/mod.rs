//! Claude Code.

mod commands;
mod confine;
mod history;
mod installed;
mod launch;
mod listing;
mod outside;
mod places;
mod plugin;
mod provider;
mod reading;
mod recorded_listing;
mod settings;
mod slash;
mod trace;
mod typed;
mod vet;

pub use plugin::PluginParts;

use super::account::Native;
use super::edition::Earlier;
use super::spec::{AgentSpec, Features};
use crate::provider::ANTHROPIC;

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "2.1.358",
    package: "@anthropic-ai/claude-code",
    reading: reading::READING,
    layout: listing::LAYOUT,
    earlier: &[Earlier {
        observed: "2.1.328",
        before: "2.1.329",
        reading: reading::EARLIER_READING,
        layout: listing::EARLIER_LAYOUT,
    }],
    skills_folder: ".claude/skills",
    config_paths: &[".claude", ".mcp.json"],
    home_variable: Some(launch::HOME_VARIABLE),
    config_variables: &[
        "ANTHROPIC_",
        "CLAUDE_CODE_USE_",
        "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS",
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
        "SLASH_COMMAND_TOOL_CHAR_BUDGET",
        "MAX_THINKING_TOKENS",
    ],
    login: launch::login,
    own_provider: provider::carry_over,
    native: Some(Native {
        api: &ANTHROPIC,
        keys: &["ANTHROPIC_AUTH_TOKEN", ANTHROPIC.provider.key, "CLAUDE_CODE_OAUTH_TOKEN"],
    }),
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
        sandbox: Some(super::OwnSandbox { limits_hosts: true, needs: &["socat"] }),
        ..Features::NONE
    },
    launch: launch::launch,
    reader: |context| Box::new(trace::Reader::new(context)),
};
