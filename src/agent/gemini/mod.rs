//! Gemini CLI.

mod launch;
mod reading;
mod trace;
mod vet;

use super::account::Native;
use super::layout::{Layout, builtin};
use super::spec::{AgentSpec, Features};
use super::tools::ToolNames;
use crate::provider::GOOGLE;

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "0.72.0",
    package: "@google/gemini-cli",
    reading: reading::READING,
    layout: Layout::unlimited(&[
        builtin("skill-creator", 230),
        builtin("antigravity-support", 273),
    ]),
    earlier: &[],
    skills_folder: ".agents/skills",
    config_paths: &[".gemini", ".agents"],
    home_variable: Some(launch::HOME_VARIABLE),
    config_variables: &["GOOGLE_GEMINI_", "GOOGLE_VERTEX_", "GOOGLE_GENAI_"],
    login: launch::login,
    own_provider: launch::carry_over,
    native: Some(Native { api: &GOOGLE, keys: &[GOOGLE.provider.key] }),
    login_help: "set a valid GEMINI_API_KEY; a Google login works only with a Code Assist licence",
    // Its own default, `auto`, asks a second model which model should take each prompt.
    default_model: Some("flash"),
    efforts: &[],
    features: Features { vet: vet::vet, ..Features::NONE },
    launch: launch::launch,
    reader: |context| Box::new(trace::Reader::new(context)),
};

const TOOLS: ToolNames = ToolNames(&[
    ("Skill", "activate_skill"),
    ("Read", "read_file"),
    ("Write", "write_file"),
    ("Edit", "replace"),
    ("Bash", "run_shell_command"),
    ("Glob", "glob"),
    ("Grep", "grep_search"),
    ("WebFetch", "web_fetch"),
    ("WebSearch", "google_web_search"),
]);
