//! How opencode is started in isolation.

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use super::{SPEC, TOOLS};
use crate::agent::account::{pick, read_settings, user_folder};
use crate::agent::any_model::{self, Gateway, KEY_VARIABLE, OWN_PROVIDER};
use crate::agent::{Invocation, Launch, Login, LoginKind, RunOptions, Setup};
use crate::error::Result;
use crate::process::Environment;
use crate::provider::ApiKind;

const DATA_FOLDER: &str = ".local/share";
const LOGIN_FILE: &str = "opencode/auth.json";
const CACHE_FOLDER: &str = ".cache";
const RIPGREP: &str = if cfg!(windows) { "opencode/bin/rg.exe" } else { "opencode/bin/rg" };
const KEPT_VARIABLES: [&str; 2] = ["OPENCODE_API_KEY", "OPENCODE_GIT_BASH_PATH"];
const SWITCHES: [&str; 6] = [
    "OPENCODE_DISABLE_AUTOUPDATE",
    "OPENCODE_DISABLE_CLAUDE_CODE",
    "OPENCODE_DISABLE_LSP_DOWNLOAD",
    "OPENCODE_DISABLE_MODELS_FETCH",
    "OPENCODE_DISABLE_PROJECT_CONFIG",
    // With a new home, every run would fetch its plugin library from npm.
    "npm_config_offline",
];
const PROVIDER_KEYS: [&str; 4] = ["provider", "model", "enabled_providers", "disabled_providers"];
const READING_TOOLS: [&str; 6] = ["skill", "read", "glob", "grep", "list", "todowrite"];

pub fn login(environment: &Environment) -> Login {
    let data = user_folder(environment, "XDG_DATA_HOME", DATA_FOLDER);
    any_model::login("opencode", data.map(|data| data.join(LOGIN_FILE)), environment)
}

/// Of the user's own settings, those that define and choose a provider.
pub fn carry_over(
    environment: &mut Environment,
    options: &mut RunOptions,
) -> Result<Option<Login>> {
    if let Some(login) = any_model::through_gateway(environment, options, login) {
        return Ok(Some(login));
    }
    let folder = user_folder(environment, "XDG_CONFIG_HOME", ".config");
    let names = ["config.json", "opencode.json", "opencode.jsonc"];
    let usual =
        folder.iter().flat_map(|folder| names.map(|name| folder.join("opencode").join(name)));
    let (mut provider, mut source) = (Map::new(), None);
    for file in usual.chain(environment.get("OPENCODE_CONFIG").map(PathBuf::from)) {
        let mut picked = pick(&read_settings(&file)?, &PROVIDER_KEYS);
        if options.model.is_some() {
            picked.remove("model");
        }
        if !picked.is_empty() {
            provider.extend(picked);
            source = Some(file);
        }
    }
    // A key may be given as `{file:~/name}`, and the trial has another home.
    let home = Value::from(environment.home().unwrap_or_default().to_string_lossy()).to_string();
    let in_real_home = format!("{{file:{}/", home.trim_matches('"'));
    let text = Value::from(provider).to_string().replace("{file:~/", &in_real_home);
    let provider = serde_json::from_str(&text).unwrap_or_default();
    Ok(source.map(|file| login(environment).with_provider(provider, &file)))
}

pub fn launch(launch: &Launch, Invocation { command, files, .. }: &mut Invocation) {
    let Launch { folders, options, login, environment, .. } = launch;
    for (name, _) in environment.starting_with(&["OPENCODE"]) {
        if !KEPT_VARIABLES.contains(&name) {
            command.env_remove(name);
        }
    }
    let gateway = Gateway::of(launch);
    let config = folders.root.join("opencode.json");
    files.push((config.clone(), Setup::Text(settings(launch, gateway.as_ref()).to_string())));
    command.env("OPENCODE_CONFIG", config).envs(SWITCHES.map(|name| (name, "true")));
    let home = &folders.home;
    if let Some(gateway) = &gateway {
        command.env(KEY_VARIABLE, gateway.key);
    } else if let LoginKind::File(file) = &login.kind {
        files.push((home.join(DATA_FOLDER).join(LOGIN_FILE), Setup::Link(file.clone())));
    }
    // Loading a skill needs ripgrep, which every trial would otherwise download again.
    let cache = user_folder(environment, "XDG_CACHE_HOME", CACHE_FOLDER);
    if let Some(program) = cache.map(|cache| cache.join(RIPGREP)).filter(|file| file.is_file()) {
        files.push((home.join(CACHE_FOLDER).join(RIPGREP), Setup::Link(program)));
    }

    // With no title, it would pay a model to write one.
    command.args(["run", "--format", "json", "--pure", "--title", "skillcue"]);
    let model = gateway.as_ref().map(Gateway::qualified_model);
    if let Some(model) = model.or_else(|| options.model.as_deref().map(any_model::qualified)) {
        command.arg("--model").arg(model);
    }
    command.args(options.effort.iter().flat_map(|effort| ["--variant", effort]));
}

fn settings(launch: &Launch, gateway: Option<&Gateway>) -> Value {
    let mut settings = json!({
        "permission": permissions(launch),
        "share": "disabled",
        "snapshot": false,
        "lsp": false,
        "formatter": false,
        // A refused tool would otherwise end the run before the model could turn to a skill.
        "experimental": {"continue_loop_on_deny": true},
    });
    // With the project's settings turned off, it does not look for this file.
    if let Some(name) = launch.instructions.iter().find(|path| !path.contains('/')) {
        settings["instructions"] = json!([launch.folders.project.join(name).to_string_lossy()]);
    }
    if let Some(gateway) = gateway {
        let package = match gateway.api {
            ApiKind::AnthropicMessages => "@ai-sdk/anthropic",
            ApiKind::OpenAiResponses => "@ai-sdk/openai",
            ApiKind::OpenAiChat => "@ai-sdk/openai-compatible",
            ApiKind::Gemini => "@ai-sdk/google",
        };
        settings["enabled_providers"] = json!([OWN_PROVIDER]);
        settings["provider"] = json!({OWN_PROVIDER: {
            "npm": package,
            "options": {"baseURL": gateway.url, "apiKey": format!("{{env:{KEY_VARIABLE}}}")},
            "models": {gateway.model: {}},
        }});
    } else if launch.login.kind == LoginKind::Missing && launch.options.model.is_none() {
        // It would fall back on a free hosted model, and send the roster where nobody asked.
        settings["disabled_providers"] = json!(["opencode"]);
    }
    for (key, value) in &launch.login.provider {
        settings[key] = value.clone();
    }
    settings
}

/// The last rule that fits counts. `ask` leaves a tool on offer and refuses each call.
fn permissions(launch: &Launch) -> Value {
    let mut rules = json!({"*": "ask", "question": "deny", "task": "deny"});
    for tool in READING_TOOLS {
        rules[tool] = "allow".into();
    }
    let builtins = SPEC.layout.builtins_to_turn_off(launch);
    builtins.iter().for_each(|builtin| narrow(&mut rules["skill"], builtin, "deny"));
    for approval in TOOLS.approvals(launch.options) {
        // One permission covers every way of changing a file.
        let rule = &mut rules[if approval.tool == "write" { "edit" } else { approval.tool }];
        match approval.pattern {
            None => *rule = "allow".into(),
            Some(pattern) if matches!(approval.tool, "bash" | "edit" | "write") => {
                narrow(rule, &pattern, "allow")
            }
            // Approving all of a tool would be more than was asked for.
            Some(_) => {}
        }
    }
    rules
}

/// Adds an exception to a tool's rule.
fn narrow(rule: &mut Value, pattern: &str, action: &str) {
    if !rule.is_object() {
        *rule = json!({"*": rule.as_str().unwrap_or("ask")});
    }
    rule[pattern] = action.into();
}
