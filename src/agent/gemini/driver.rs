//! How Gemini CLI is started in isolation.

use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use serde_json::{Value, json};

use super::trace::Reader;
use super::{LAYOUT, TOOLS};
use crate::agent::live::{Driver, Environment, Launch, Login, LoginKind, TraceReader, Turn, link};
use crate::text::show_path;

const HOME_FOLDER: &str = ".gemini";
const LOGIN_FILE: &str = "oauth_creds.json";
const KEY_VARIABLE: &str = "GEMINI_API_KEY";
const CLOUD_VARIABLE: &str = "GOOGLE_GENAI_USE_VERTEXAI";
/// Of its own variables only these are passed on. The rest can replace its prompt or settings.
const KEPT_VARIABLES: [&str; 2] = ["GEMINI_API_KEY", "GEMINI_CLI_CUSTOM_HEADERS"];
/// A subagent's loads are not in the trace, a search is paid for, and plan mode changes approvals.
const WITHHELD_TOOLS: [&str; 3] = ["invoke_agent", "google_web_search", "enter_plan_mode"];

pub struct GeminiDriver;

impl Driver for GeminiDriver {
    fn skills_folder(&self) -> &'static str {
        ".agents/skills"
    }

    fn config_paths(&self) -> &'static [&'static str] {
        &[".gemini", ".agents"]
    }

    fn telling_variables(&self) -> &'static [&'static str] {
        &["GOOGLE_GEMINI_", "GOOGLE_VERTEX_", "GOOGLE_GENAI_"]
    }

    /// Its own default, `auto`, asks a second model which model should take each prompt.
    fn default_model(&self) -> Option<&'static str> {
        Some("flash")
    }

    fn login(&self, environment: &Environment) -> Login {
        if environment.get(CLOUD_VARIABLE) == Some("true") {
            let payer = format!("the cloud account that {CLOUD_VARIABLE} selects");
            return Login { kind: LoginKind::Cloud, payer, warning: None };
        }
        let in_home = || {
            let home = environment.get("GEMINI_CLI_HOME").map(PathBuf::from).or(environment.home());
            let file = std::path::absolute(home?.join(HOME_FOLDER).join(LOGIN_FILE)).ok()?;
            let payer = format!("your Google login in {}", show_path(&file));
            file.is_file().then_some(Login { kind: LoginKind::File(file), payer, warning: None })
        };
        let key = Login::from_variables(environment, &[(KEY_VARIABLE, "API key")]);
        key.or_else(in_home).unwrap_or_else(Login::missing)
    }

    fn login_help(&self) -> &'static str {
        "set a valid GEMINI_API_KEY, or log in with `gemini`"
    }

    fn launch(&self, command: &mut Command, launch: &Launch) -> io::Result<Vec<u8>> {
        let Launch { turn, options, login, environment, .. } = launch;
        let folder = turn.workspace.home().join(HOME_FOLDER);
        fs::create_dir_all(folder.join("policies"))?;
        fs::write(folder.join("settings.json"), settings(launch).to_string())?;
        fs::write(folder.join("policies/skillcue.toml"), policy(launch))?;

        for (name, _) in environment.starting_with(&["GEMINI_"]) {
            if !KEPT_VARIABLES.iter().any(|kept| name.starts_with(kept)) {
                command.env_remove(name);
            }
        }
        command.env("GEMINI_CLI_HOME", turn.workspace.home());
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
                command.env("GOOGLE_GEMINI_BASE_URL", url.trim_end_matches("/v1beta"));
            }
            (LoginKind::File(file), None) => link(file, &folder.join(LOGIN_FILE))?,
            (LoginKind::Variable(_) | LoginKind::Missing, None) => {}
        }

        command.args(["--output-format", "stream-json", "--skip-trust"]);
        command.args(options.model.iter().flat_map(|model| ["--model", model]));
        Ok(turn.prompt.into())
    }

    fn reader<'a>(&self, turn: Turn<'a>) -> Box<dyn TraceReader + 'a> {
        Box::new(Reader::new(turn))
    }
}

fn settings(Launch { turn, options, login, .. }: &Launch) -> Value {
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
        "skills": {"disabled": LAYOUT.builtins_to_turn_off(options, turn.installation)},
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
