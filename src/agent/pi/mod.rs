//! pi.

mod launch;
mod reading;
mod trace;

use super::any_model::URL_VARIABLES;
use super::layout::Layout;
use super::spec::{AgentSpec, Features};
use super::tools::ToolNames;

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "0.73.1",
    package: "@mariozechner/pi-coding-agent",
    reading: reading::READING,
    layout: Layout::unlimited(&[]),
    skills_folder: ".agents/skills",
    config_paths: &[".pi", ".agents"],
    home_variable: Some(launch::HOME_VARIABLE),
    config_variables: &URL_VARIABLES,
    login: launch::login,
    login_help: "set a provider's valid key, such as ANTHROPIC_API_KEY, or run `pi` and then \
        `/login`",
    default_model: None,
    efforts: &["off", "minimal", "low", "medium", "high", "xhigh"],
    features: Features { instruction_files: &["AGENTS.md", "CLAUDE.md"], ..Features::NONE },
    launch: launch::launch,
    reader: |context| Box::new(trace::Reader::new(context)),
};

const TOOLS: ToolNames = ToolNames(&[
    ("Read", "read"),
    ("Write", "write"),
    ("Edit", "edit"),
    ("Bash", "bash"),
    ("Glob", "find"),
    ("Grep", "grep"),
]);
