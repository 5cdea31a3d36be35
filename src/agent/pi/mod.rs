//! pi.

mod launch;
mod reading;
mod trace;

use super::any_model::URL_VARIABLES;
use super::edition::Earlier;
use super::layout::Layout;
use super::spec::{AgentSpec, Features};
use super::tools::ToolNames;

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "1.10.0",
    package: "@earendil-works/pi-coding-agent",
    reading: reading::READING,
    layout: Layout::unlimited(&[]),
    earlier: &[Earlier {
        observed: "0.73.1",
        before: "0.84.3",
        reading: reading::EARLIER_READING,
        layout: Layout::unlimited(&[]),
    }],
    skills_folder: ".agents/skills",
    config_paths: &[".pi", ".agents"],
    home_variable: Some(launch::HOME_VARIABLE),
    config_variables: &URL_VARIABLES,
    login: launch::login,
    own_provider: launch::carry_over,
    native: None,
    login_help: "set a provider's valid key, such as ANTHROPIC_API_KEY, or run `pi` and then \
        `/login`",
    default_model: None,
    efforts: &["off", "minimal", "low", "medium", "high", "xhigh", "max"],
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
