//! opencode.

mod launch;
mod reading;
mod trace;

use super::any_model::URL_VARIABLES;
use super::layout::{Layout, builtin};
use super::spec::{AgentSpec, Features};
use super::tools::ToolNames;

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "1.19.5",
    package: "opencode-ai",
    reading: reading::READING,
    layout: Layout::unlimited(&[builtin("customize-opencode", 386)]),
    earlier: &[],
    skills_folder: ".agents/skills",
    config_paths: &[".opencode", "opencode.json", "opencode.jsonc", ".agents"],
    home_variable: None,
    config_variables: &URL_VARIABLES,
    login: launch::login,
    own_provider: launch::carry_over,
    native: None,
    login_help: "set a provider's valid key, such as ANTHROPIC_API_KEY, or run \
        `opencode auth login`",
    default_model: None,
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    // Version 2 takes other flags, and works through a service that outlives it.
    features: Features {
        unsupported_from: Some("2"),
        instruction_files: &["AGENTS.md"],
        loads_with: Some("ripgrep"),
        ..Features::NONE
    },
    launch: launch::launch,
    reader: |context| Box::new(trace::Reader::new(context)),
};

const TOOLS: ToolNames = ToolNames(&[
    ("Skill", "skill"),
    ("Read", "read"),
    ("Write", "write"),
    ("Edit", "edit"),
    ("Bash", "bash"),
    ("Glob", "glob"),
    ("Grep", "grep"),
    ("WebFetch", "webfetch"),
    ("WebSearch", "websearch"),
]);
