//! How pi is started in isolation.

use std::process::Command;

use serde_json::{Value, json};

use super::{SPEC, TOOLS};
use crate::agent::account::{pick, read_settings, user_folder};
use crate::agent::any_model::{self, Gateway, KEY_VARIABLE, OWN_PROVIDER};
use crate::agent::edition::is_before;
use crate::agent::{Invocation, Launch, Login, LoginKind, RunOptions, Setup};
use crate::error::Result;
use crate::process::Environment;
use crate::provider::ApiKind;

const HOME_FOLDER: &str = ".pi/agent";
pub const HOME_VARIABLE: &str = "PI_CODING_AGENT_DIR";
const LOGIN_FILE: &str = "auth.json";
const DEFAULTS: [&str; 2] = ["defaultProvider", "defaultModel"];
/// From this version on, a plain `apiKey` is the key itself and not a variable's name.
const DOLLAR_SINCE: &str = "0.77";
/// From this version on, pi passes over the skills of a project that it is not told to trust.
const TRUST_SINCE: &str = "0.79";
const FLAGS: [&str; 8] = [
    "--print",
    "--mode",
    "json",
    "--offline",
    "--no-session",
    "--no-extensions",
    "--no-prompt-templates",
    "--no-themes",
];

pub fn login(environment: &Environment) -> Login {
    let folder = user_folder(environment, HOME_VARIABLE, HOME_FOLDER);
    any_model::login("pi", folder.map(|folder| folder.join(LOGIN_FILE)), environment)
}

/// The providers that the user has defined, and the one that is their default.
pub fn carry_over(
    environment: &mut Environment,
    options: &mut RunOptions,
) -> Result<Option<Login>> {
    if let Some(login) = any_model::through_gateway(environment, options, login) {
        return Ok(Some(login));
    }
    let Some(folder) = user_folder(environment, HOME_VARIABLE, HOME_FOLDER) else {
        return Ok(None);
    };
    let mut provider = pick(&read_settings(&folder.join("models.json"))?, &["providers"]);
    if options.model.is_none() {
        provider.extend(pick(&read_settings(&folder.join("settings.json"))?, &DEFAULTS));
    }
    Ok((!provider.is_empty()).then(|| login(environment).with_provider(provider, &folder)))
}

pub fn launch(launch: &Launch, Invocation { command, files, .. }: &mut Invocation) {
    let Launch { folders, options, login, version, .. } = launch;
    let folder = folders.home.join(HOME_FOLDER);
    // Its events do not say whether an error will be retried, so retries are left to skillcue.
    let mut settings = json!({
        "retry": {"enabled": false, "provider": {"maxRetries": 0}},
        "compaction": {"enabled": false},
    });
    for (key, value) in login.provider.iter().filter(|(key, _)| DEFAULTS.contains(&key.as_str())) {
        settings[key] = value.clone();
    }
    files.push((folder.join("settings.json"), Setup::Text(settings.to_string())));
    command.env(HOME_VARIABLE, &folder).env("PI_TELEMETRY", "0");
    command.env_remove("PI_CODING_AGENT_SESSION_DIR");

    command.args(FLAGS).args(["--tools", &tools(launch).join(",")]);
    if !options.approves_reading_outside() {
        let guard = folders.root.join("guard.mjs");
        command.arg("--extension").arg(&guard);
        files.push((guard, Setup::Text(include_str!("guard.mjs").into())));
    }
    choose_instructions(launch, command);
    command.args((!is_before(version, TRUST_SINCE)).then_some("--approve"));
    command.args(options.effort.iter().flat_map(|effort| ["--thinking", effort]));
    if let Some(gateway) = Gateway::of(launch) {
        let models = models(&gateway, launch);
        files.push((folder.join("models.json"), Setup::Text(models.to_string())));
        command.env(KEY_VARIABLE, gateway.key).args(["--model", &gateway.qualified_model()]);
    } else {
        if let Some(providers) = login.provider.get("providers") {
            let models = json!({"providers": providers});
            files.push((folder.join("models.json"), Setup::Text(models.to_string())));
        }
        if let LoginKind::File(file) = &login.kind {
            files.push((folder.join(LOGIN_FILE), Setup::Link(file.clone())));
        }
        command.args(options.model.iter().flat_map(|model| ["--model", model]));
    }
}

/// pi reads the instructions of every folder above its project. Where one has any, it gets the
/// project's own by another way.
fn choose_instructions(launch: &Launch, command: &mut Command) {
    let names = SPEC.features.instruction_files;
    let own = names.iter().find(|name| launch.instructions.contains(name));
    let mut outer = launch.outer_folders().flat_map(|dir| names.iter().map(|name| dir.join(name)));
    if own.is_none() || outer.any(|file| file.exists()) {
        command.arg("--no-context-files");
        if let Some(name) = own {
            command.arg("--append-system-prompt").arg(launch.folders.project.join(name));
        }
    }
}

/// pi never asks before it uses a tool, so it is given only those that are approved outright.
fn tools<'a>(launch: &Launch<'a>) -> Vec<&'a str> {
    let approvals = TOOLS.approvals(launch.options);
    let outright = approvals.iter().filter(|one| one.pattern.as_deref().is_none_or(|p| p == "*"));
    ["read", "ls"].into_iter().chain(outright.map(|approval| approval.tool)).collect()
}

fn models(gateway: &Gateway, launch: &Launch) -> Value {
    let dollar = if is_before(launch.version, DOLLAR_SINCE) { "" } else { "$" };
    let url = gateway.url.as_str();
    let (api, url) = match gateway.api {
        ApiKind::AnthropicMessages => ("anthropic-messages", url.trim_end_matches("/v1")),
        ApiKind::OpenAiResponses => ("openai-responses", url),
        ApiKind::OpenAiChat => ("openai-completions", url),
        ApiKind::Gemini => ("google-generative-ai", url),
    };
    json!({"providers": {OWN_PROVIDER: {
        "baseUrl": url,
        "api": api,
        "apiKey": format!("{dollar}{KEY_VARIABLE}"),
        "models": [{"id": gateway.model, "reasoning": launch.options.effort.is_some()}],
    }}})
}
