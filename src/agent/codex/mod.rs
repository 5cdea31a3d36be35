//! Codex.

mod calls;
mod confine;
mod history;
mod installed;
mod launch;
mod listing;
mod places;
mod provider;
mod reading;
mod recorded_listing;
mod rollout;
mod thread;
mod trace;

use super::account::Native;
use super::edition::Earlier;
use super::spec::{AgentSpec, Features};
use crate::provider::OPENAI;

pub(super) const SPEC: AgentSpec = AgentSpec {
    tested_version: "0.177.3",
    package: "@openai/codex",
    reading: reading::READING,
    layout: listing::LAYOUT,
    earlier: &[Earlier {
        observed: "0.169.0",
        before: "0.173",
        reading: reading::READING,
        layout: listing::EARLIER_LAYOUT,
    }],
    skills_folder: ".agents/skills",
    config_paths: &[".codex", ".agents"],
    home_variable: Some(launch::HOME_VARIABLE),
    config_variables: &[OPENAI.url_variable],
    login: launch::login,
    own_provider: provider::carry_over,
    native: Some(Native { api: &OPENAI, keys: &[launch::KEY_VARIABLE, launch::TOKEN_VARIABLE] }),
    login_help: "set a valid CODEX_API_KEY, or run `codex login`",
    default_model: None,
    efforts: &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
    features: Features {
        has_sandboxed_shell: true,
        instruction_files: &["AGENTS.md", "AGENTS.override.md"],
        session_folder: Some(".codex/sessions"),
        history: Some(history::HISTORY),
        // Its list of hosts rests on an experimental proxy, without which all are open.
        sandbox: Some(super::OwnSandbox { limits_hosts: false, needs: &[] }),
        ..Features::NONE
    },
    launch: launch::launch,
    reader: |context| Box::new(trace::Reader::new(context)),
};
