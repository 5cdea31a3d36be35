//! GitHub Copilot CLI.

mod launch;
mod listing;
mod reading;
mod trace;

use super::spec::{AgentSpec, Features};
use super::tools::ToolNames;

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "1.0.102",
    package: "@github/copilot",
    reading: reading::READING,
    layout: listing::LAYOUT,
    earlier: &[],
    skills_folder: ".agents/skills",
    config_paths: &[
        ".agents",
        ".claude",
        ".mcp.json",
        ".github/agents",
        ".github/copilot",
        ".github/extensions",
        ".github/hooks",
        ".github/lsp.json",
        ".github/mcp.json",
        ".github/skills",
    ],
    home_variable: Some(launch::HOME_VARIABLE),
    config_variables: &[
        "COPILOT_PROVIDER_",
        "COPILOT_MODEL",
        "COPILOT_GH_HOST",
        launch::BUDGET_VARIABLE,
    ],
    login: launch::login,
    own_provider: launch::carry_over,
    native: None,
    login_help: "set a valid COPILOT_GITHUB_TOKEN, or run `copilot login`; with --base-url, set \
        that provider's key, such as ANTHROPIC_API_KEY",
    default_model: None,
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    features: Features {
        instruction_files: &[
            "AGENTS.md",
            "CLAUDE.md",
            "GEMINI.md",
            ".github/copilot-instructions.md",
        ],
        session_folder: Some(".copilot/session-state"),
        cache_variable: Some(launch::CACHE_VARIABLE),
        ..Features::NONE
    },
    launch: launch::launch,
    reader: |context| Box::new(trace::Reader::new(context)),
};

const TOOLS: ToolNames = ToolNames(&[
    ("Skill", "skill"),
    ("Read", "view"),
    ("Write", "create"),
    ("Edit", "edit"),
    ("Edit", "apply_patch"),
    ("Bash", "bash"),
    ("Bash", "powershell"),
    ("Glob", "glob"),
    ("Grep", "grep"),
    ("Grep", "rg"),
    ("WebFetch", "web_fetch"),
]);
