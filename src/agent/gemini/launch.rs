//! How Gemini CLI is started in isolation.

use serde_json::{Value, json};

use super::{SPEC, TOOLS};
use crate::agent::account::{read_settings, user_folder};
use crate::agent::{Invocation, Launch, Login, LoginKind, RunOptions, Setup};
use crate::error::{Error, Result};
use crate::process::Environment;
use crate::provider::GOOGLE;
use crate::text::show_path;

pub const HOME_VARIABLE: &str = "GEMINI_CLI_HOME";
const HOME_FOLDER: &str = ".gemini";
const LOGIN_FILE: &str = "oauth_creds.json";
const KEY_VARIABLE: &str = GOOGLE.provider.key;
const CLOUD_VARIABLE: &str = "GOOGLE_GENAI_USE_VERTEXAI";
/// Of its own variables only these are passed on. The rest can replace its prompt or settings.
const KEPT_VARIABLES: [&str; 2] = [KEY_VARIABLE, "GEMINI_CLI_CUSTOM_HEADERS"];
/// A subagent's loads are not in the trace, a search is paid for, and plan mode changes approvals.
const WITHHELD_TOOLS: [&str; 3] = ["invoke_agent", "google_web_search", "enter_plan_mode"];

pub fn login(environment: &Environment) -> Login {
    if environment.get(CLOUD_VARIABLE) == Some("true") {
        return Login::cloud(CLOUD_VARIABLE);
    }
    let in_home = || {
        let home = user_folder(environment, HOME_VARIABLE, "");
        Login::from_file("Google", &home?.join(HOME_FOLDER).join(LOGIN_FILE))
    };
    let key = Login::from_variables(environment, &[(KEY_VARIABLE, "API key")]);
    key.or_else(in_home).unwrap_or_else(Login::missing)
}

/// The way in that the user's own settings select must not give way to an old Google login.
pub fn carry_over(
    environment: &mut Environment,
    options: &mut RunOptions,
) -> Result<Option<Login>> {
    let home = user_folder(environment, HOME_VARIABLE, "").filter(|_| options.base_url.is_none());
    let Some(file) = home.map(|home| home.join(HOME_FOLDER).join("settings.json")) else {
        return Ok(None);
    };
    match read_settings(&file)?["security"]["auth"]["selectedType"].as_str() {
        Some("vertex-ai") => {
            environment.set(CLOUD_VARIABLE, "true");
            let payer = format!("the Vertex AI account that {} selects", show_path(&file));
            Ok(Some(Login::new(LoginKind::Cloud, payer)))
        }
        Some("gemini-api-key") if matches!(login(environment).kind, LoginKind::File(_)) => {
            let message =
                format!("{} selects an API key, and {KEY_VARIABLE} is not set", show_path(&file));
            Err(Error::usage(message, format!("set {KEY_VARIABLE}")))
        }
        _ => Ok(None),
    }
}

pub fn launch(launch: &Launch, Invocation { command, files, stdin }: &mut Invocation) {
    let Launch { folders, options, login, environment, .. } = launch;
    let folder = folders.home.join(HOME_FOLDER);
    files.push((folder.join("settings.json"), Setup::Text(settings(launch).to_string())));
    files.push((folder.join("policies/skillcue.toml"), Setup::Text(policy(launch))));

    for (name, _) in environment.starting_with(&["GEMINI_"]) {
        if !KEPT_VARIABLES.iter().any(|kept| name.starts_with(kept)) {
            command.env_remove(name);
        }
    }
    command.env(HOME_VARIABLE, &folders.home);
    // It would otherwise start a second copy of itself, only to raise Node's memory limit.
    command.env("GEMINI_CLI_NO_RELAUNCH", "true").env("NO_BROWSER", "true");
    match (&login.kind, options.base_url_root()) {
        (LoginKind::Cloud, url) => {
            command.envs(environment.home().map(|home| ("HOME", home)));
            command.envs(url.map(|url| ("GOOGLE_VERTEX_BASE_URL", url)));
        }
        (_, Some(url)) => {
            // A local model wants no key, but Gemini CLI will not start without one.
            command.env(KEY_VARIABLE, environment.get(KEY_VARIABLE).unwrap_or("none"));
            command.env(GOOGLE.url_variable, url.trim_end_matches("/v1beta"));
        }
        (LoginKind::File(file), None) => {
            files.push((folder.join(LOGIN_FILE), Setup::Link(file.clone())))
        }
        (LoginKind::Variable(_) | LoginKind::Missing, None) => {}
    }

    command.args(["--output-format", "stream-json", "--skip-trust"]);
    command.args(options.model.iter().flat_map(|model| ["--model", model]));
    // A space makes plain text of its own commands, such as `/model set`. None calls a skill here.
    if stdin.starts_with('/') {
        stdin.insert(0, ' ');
    }
}

fn settings(launch: &Launch) -> Value {
    let Launch { options, login, .. } = launch;
    let way_in = match login.kind {
        LoginKind::Cloud => "vertex-ai",
        // A Google login goes to Google's own service, whatever the endpoint.
        LoginKind::File(_) if options.base_url.is_none() => "oauth-personal",
        _ => "gemini-api-key",
    };
    json!({
        "security": {"auth": {"selectedType": way_in}},
        "general": {"enableAutoUpdate": false, "maxAttempts": 2},
        "privacy": {"usageStatisticsEnabled": false},
        "telemetry": {"enabled": false},
        // A fixture's .env could name another endpoint.
        "advanced": {"ignoreLocalEnv": true},
        "experimental": {"enableAgents": false},
        "skills": {"disabled": SPEC.layout.builtins_to_turn_off(launch)},
    })
}

/// With nobody to ask, a tool that no rule allows is not offered. That goes for loading a skill too.
fn policy(launch: &Launch) -> String {
    let rule = |tool: &str, decision: &str, priority: u8| {
        let tool = toml::Value::from(tool);
        format!("[[rule]]\ntoolName = {tool}\ndecision = '{decision}'\npriority = {priority}\n")
    };
    let mut rules = vec![rule("activate_skill", "allow", 1)];
    rules.extend(WITHHELD_TOOLS.map(|tool| rule(tool, "deny", 1)));
    for approval in TOOLS.approvals(launch.options) {
        let allow = rule(approval.tool, "allow", 2);
        match approval.pattern.as_deref().map(|pattern| pattern.trim_end_matches([' ', '*'])) {
            None | Some("") => rules.push(allow),
            Some(start) if TOOLS.common(approval.tool) == "Bash" => {
                rules.push(format!("{allow}commandPrefix = {}\n", toml::Value::from(start)));
            }
            // Approving all of a tool would be more than was asked for.
            Some(_) => {}
        }
    }
    rules.join("\n")
}
