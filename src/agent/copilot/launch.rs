//! How Copilot CLI is started in isolation.

use std::process::Command;

use serde_json::{Value, json};

use super::{SPEC, TOOLS};
use crate::agent::account::{pick, read_settings, user_folder};
use crate::agent::any_model::{Gateway, NO_KEY};
use crate::agent::{Invocation, Launch, Login, RunOptions, Setup};
use crate::error::Result;
use crate::process::Environment;
use crate::provider::{ApiKind, Provider};

pub const HOME_VARIABLE: &str = "COPILOT_HOME";
pub const CACHE_VARIABLE: &str = "COPILOT_PKG_CACHE_HOME";
pub const BUDGET_VARIABLE: &str = "SKILL_CHAR_BUDGET";
const HOME_FOLDER: &str = ".copilot";
const STATE_FILE: &str = "config.json";
const URL_VARIABLE: &str = "COPILOT_PROVIDER_BASE_URL";
const KEY_VARIABLE: &str = "COPILOT_PROVIDER_API_KEY";
const LOGIN_VARIABLES: [(&str, &str); 4] = [
    (URL_VARIABLE, "provider"),
    ("COPILOT_GITHUB_TOKEN", "GitHub token"),
    ("GH_TOKEN", "GitHub token"),
    ("GITHUB_TOKEN", "GitHub token"),
];
/// Of its own variables only these are passed on. `COPILOT_ALLOW_ALL` would trust a project's hooks.
const KEPT_VARIABLES: [&str; 5] = [
    "COPILOT_PROVIDER_",
    "COPILOT_GITHUB_TOKEN",
    "COPILOT_GH_HOST",
    "COPILOT_MODEL",
    CACHE_VARIABLE,
];
/// Who is logged in, and the token where there is no keychain. The file also names trusted folders.
const LOGIN_KEYS: [&str; 4] = ["lastLoggedInUser", "loggedInUsers", "authTokens", "copilotTokens"];
/// Offered so that the model's choice is realistic. Reading needs no approval, and the rest does.
const USUAL_TOOLS: &str =
    "skill,view,glob,grep,rg,create,edit,apply_patch,bash,read_bash,powershell";

pub fn login(environment: &Environment) -> Login {
    let in_home = || {
        let file = user_folder(environment, HOME_VARIABLE, HOME_FOLDER)?.join(STATE_FILE);
        let provider = pick(&read_settings(&file).ok()?, &LOGIN_KEYS);
        let login = Login::from_file("GitHub Copilot", &file)?;
        provider.contains_key(LOGIN_KEYS[0]).then_some(Login { provider, ..login })
    };
    Login::from_variables(environment, &LOGIN_VARIABLES)
        .or_else(in_home)
        .unwrap_or_else(Login::missing)
}

/// With `--base-url`, no GitHub login is used.
pub fn carry_over(
    environment: &mut Environment,
    options: &mut RunOptions,
) -> Result<Option<Login>> {
    Ok(gateway(options, environment).map(|gateway| {
        let own = Login::from_variables(environment, &[(KEY_VARIABLE, "API key")]);
        own.filter(|_| takes_own_key(&gateway)).unwrap_or_else(|| gateway.login(environment))
    }))
}

/// Copilot has a variable of its own for a gateway, so those of other clients are left alone.
fn gateway<'a>(options: &'a RunOptions, environment: &'a Environment) -> Option<Gateway<'a>> {
    options.base_url.as_ref().and_then(|_| Gateway::for_run(options, environment))
}

/// That variable does not say whose key it holds, so it goes to no known provider.
fn takes_own_key(gateway: &Gateway) -> bool {
    gateway.key == NO_KEY && Provider::of_url(&gateway.url).is_none()
}

pub fn launch(launch: &Launch, Invocation { command, files, .. }: &mut Invocation) {
    let Launch { folders, options, login, environment, .. } = launch;
    let folder = folders.home.join(HOME_FOLDER);
    let settings = json!({
        "disabledSkills": SPEC.layout.builtins_to_turn_off(launch),
        "disableAllHooks": true,
    });
    files.push((folder.join("settings.json"), Setup::Text(settings.to_string())));
    if !login.provider.is_empty() {
        let state = Value::from(login.provider.clone());
        files.push((folder.join(STATE_FILE), Setup::Text(state.to_string())));
    }
    for (name, _) in environment.starting_with(&["COPILOT_", "GITHUB_COPILOT_"]) {
        if !KEPT_VARIABLES.iter().any(|kept| name.starts_with(kept)) {
            command.env_remove(name);
        }
    }
    command.env(HOME_VARIABLE, &folder);
    command.envs(options.listing_budget.map(|budget| (BUDGET_VARIABLE, budget.to_string())));
    let gateway = gateway(options, environment);
    if gateway.is_some() || environment.get(URL_VARIABLE).is_some() {
        command.env("COPILOT_OFFLINE", "true");
    }
    if let Some(gateway) = &gateway {
        point_at(gateway, launch, command);
    }

    command.args(["--output-format", "json", "--no-auto-update", "--no-ask-user"]);
    command.args(["--disable-builtin-mcps", "--disable-client-telemetry"]);
    command.args(launch.instructions.is_empty().then_some("--no-custom-instructions"));
    let model = gateway.map(|gateway| gateway.model).or(options.model.as_deref());
    command.args(model.iter().flat_map(|model| ["--model", model]));
    command.args(options.effort.iter().flat_map(|effort| ["--reasoning-effort", effort]));
    let fetches = if options.approves("WebFetch") { ",web_fetch" } else { "" };
    command.arg(format!("--available-tools={USUAL_TOOLS}{fetches}"));
    command.args(permissions(options).iter().map(|rule| format!("--allow-tool={rule}")));
}

fn point_at(gateway: &Gateway, launch: &Launch, command: &mut Command) {
    let Launch { options, environment, .. } = launch;
    let tokens = LOGIN_VARIABLES.iter().map(|(name, _)| *name);
    for name in
        environment.starting_with(&["COPILOT_PROVIDER_"]).map(|(name, _)| name).chain(tokens)
    {
        command.env_remove(name);
    }
    let url = options.base_url.as_deref().unwrap_or_default();
    let (kind, wire, url) = match gateway.api {
        ApiKind::AnthropicMessages => {
            ("anthropic", None, gateway.url.trim_end_matches("/v1").into())
        }
        ApiKind::OpenAiResponses => ("openai", Some("responses"), gateway.url.clone()),
        // It does not speak Google's own API, and Google's models are served by this one too.
        ApiKind::OpenAiChat | ApiKind::Gemini => {
            ("openai", None, ApiKind::OpenAiChat.versioned(url))
        }
    };
    let own_key = environment.get(KEY_VARIABLE).filter(|_| takes_own_key(gateway));
    command.env("COPILOT_PROVIDER_TYPE", kind).env(URL_VARIABLE, url);
    command.envs(wire.map(|wire| ("COPILOT_PROVIDER_WIRE_API", wire)));
    command.env(KEY_VARIABLE, own_key.unwrap_or(gateway.key));
}

/// Copilot holds a shell to how a command starts, and cannot hold other tools to a pattern.
fn permissions(options: &RunOptions) -> Vec<String> {
    let is_plain = |start: &&str| start.chars().all(|c| c.is_alphanumeric() || " ._-/".contains(c));
    let rules = TOOLS.approvals(options).into_iter().filter_map(|approval| {
        match (approval.tool, approval.pattern.as_deref().filter(|pattern| *pattern != "*")) {
            ("bash", None) => Some("shell".into()),
            ("bash", Some(pattern)) => {
                pattern.strip_suffix(" *").filter(is_plain).map(|start| format!("shell({start}:*)"))
            }
            ("create" | "edit", None) => Some("write".into()),
            ("web_fetch", None) => Some("url".into()),
            // Approving all of a tool would be more than was asked for.
            _ => None,
        }
    });
    rules.collect()
}
