//! How pi is started in isolation.

use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use serde_json::{Value, json};

use super::TOOLS;
use super::trace::Reader;
use crate::agent::live::{Driver, Environment, Launch, Login, LoginKind, TraceReader, Turn, link};
use crate::agent::provider::{self, Api, Endpoint, KEY_VARIABLE, OWN_PROVIDER};

const HOME_FOLDER: &str = ".pi/agent";
const HOME_VARIABLE: &str = "PI_CODING_AGENT_DIR";
const LOGIN_FILE: &str = "auth.json";
const FLAGS: [&str; 9] = [
    "--print",
    "--mode",
    "json",
    "--offline",
    "--no-session",
    "--no-context-files",
    "--no-extensions",
    "--no-prompt-templates",
    "--no-themes",
];

pub struct PiDriver;

impl Driver for PiDriver {
    fn skills_folder(&self) -> &'static str {
        ".agents/skills"
    }

    fn config_paths(&self) -> &'static [&'static str] {
        &[".pi", ".agents"]
    }

    fn telling_variables(&self) -> &'static [&'static str] {
        &provider::URL_VARIABLES
    }

    fn efforts(&self) -> &'static [&'static str] {
        &["off", "minimal", "low", "medium", "high", "xhigh"]
    }

    fn login(&self, environment: &Environment) -> Login {
        let folder = environment.get(HOME_VARIABLE).map(PathBuf::from);
        let folder = folder.or_else(|| Some(environment.home()?.join(HOME_FOLDER)));
        provider::login("pi", folder.map(|folder| folder.join(LOGIN_FILE)), environment)
    }

    fn login_help(&self) -> &'static str {
        "set a provider's valid key, such as ANTHROPIC_API_KEY, or run `pi` and then `/login`"
    }

    fn launch(&self, command: &mut Command, launch: &Launch) -> io::Result<Vec<u8>> {
        let Launch { turn, options, login, .. } = launch;
        let folder = turn.workspace.home().join(HOME_FOLDER);
        fs::create_dir_all(&folder)?;
        // Its events do not say whether an error will be retried, so retries are left to skillcue.
        let settings = json!({
            "retry": {"enabled": false, "provider": {"maxRetries": 0}},
            "compaction": {"enabled": false},
        });
        fs::write(folder.join("settings.json"), settings.to_string())?;
        command.env(HOME_VARIABLE, &folder).env("PI_TELEMETRY", "0");
        command.env_remove("PI_CODING_AGENT_SESSION_DIR");

        command.args(FLAGS).args(["--tools", &tools(launch).join(",")]);
        command.args(options.effort.iter().flat_map(|effort| ["--thinking", effort]));
        if let Some(endpoint) = Endpoint::of(launch) {
            fs::write(
                folder.join("models.json"),
                models(&endpoint, options.effort.is_some()).to_string(),
            )?;
            command.env(KEY_VARIABLE, endpoint.key).args(["--model", &endpoint.qualified_model()]);
        } else {
            if let LoginKind::File(file) = &login.kind {
                link(file, &folder.join(LOGIN_FILE))?;
            }
            command.args(options.model.iter().flat_map(|model| ["--model", model]));
        }
        Ok(turn.prompt.into())
    }

    fn reader<'a>(&self, turn: Turn<'a>) -> Box<dyn TraceReader + 'a> {
        Box::new(Reader::new(turn))
    }
}

/// pi never asks before it uses a tool, so it is given only those that are approved outright.
fn tools<'a>(launch: &Launch<'a>) -> Vec<&'a str> {
    let approvals = TOOLS.approvals(launch.options);
    let outright = approvals.iter().filter(|one| one.pattern.as_deref().is_none_or(|p| p == "*"));
    ["read", "ls"].into_iter().chain(outright.map(|approval| approval.tool)).collect()
}

fn models(endpoint: &Endpoint, thinks: bool) -> Value {
    let url = endpoint.url.as_str();
    let (api, url) = match endpoint.api {
        Api::AnthropicMessages => ("anthropic-messages", url.trim_end_matches("/v1")),
        Api::OpenAiResponses => ("openai-responses", url),
        Api::OpenAiChat => ("openai-completions", url),
        Api::Gemini => ("google-generative-ai", url),
    };
    json!({"providers": {OWN_PROVIDER: {
        "baseUrl": url,
        "api": api,
        "apiKey": KEY_VARIABLE,
        "models": [{"id": endpoint.model, "reasoning": thinks}],
    }}})
}
