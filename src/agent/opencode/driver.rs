//! How opencode is started in isolation.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde_json::{Value, json};

use super::trace::Reader;
use super::{LAYOUT, TOOLS};
use crate::agent::live::{Driver, Environment, Launch, Login, LoginKind, TraceReader, Turn, link};
use crate::agent::provider::{self, Api, Endpoint, KEY_VARIABLE, OWN_PROVIDER};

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
const READING_TOOLS: [&str; 6] = ["skill", "read", "glob", "grep", "list", "todowrite"];

pub struct OpencodeDriver;

impl Driver for OpencodeDriver {
    fn skills_folder(&self) -> &'static str {
        ".agents/skills"
    }

    fn config_paths(&self) -> &'static [&'static str] {
        &[".opencode", "opencode.json", "opencode.jsonc", ".agents"]
    }

    fn telling_variables(&self) -> &'static [&'static str] {
        &provider::URL_VARIABLES
    }

    fn efforts(&self) -> &'static [&'static str] {
        &["none", "minimal", "low", "medium", "high", "xhigh", "max"]
    }

    fn login(&self, environment: &Environment) -> Login {
        let data = user_folder(environment, "XDG_DATA_HOME", DATA_FOLDER);
        provider::login("opencode", data.map(|data| data.join(LOGIN_FILE)), environment)
    }

    fn login_help(&self) -> &'static str {
        "set a provider's valid key, such as ANTHROPIC_API_KEY, or run `opencode auth login`"
    }

    fn launch(&self, command: &mut Command, launch: &Launch) -> io::Result<Vec<u8>> {
        let Launch { turn, options, login, environment, .. } = launch;
        for (name, _) in environment.starting_with(&["OPENCODE"]) {
            if !KEPT_VARIABLES.contains(&name) {
                command.env_remove(name);
            }
        }
        let endpoint = Endpoint::of(launch);
        let config = turn.workspace.root().join("opencode.json");
        fs::write(&config, settings(launch, endpoint.as_ref()).to_string())?;
        command.env("OPENCODE_CONFIG", config).envs(SWITCHES.map(|name| (name, "true")));
        let home = turn.workspace.home();
        if let Some(endpoint) = &endpoint {
            command.env(KEY_VARIABLE, endpoint.key);
        } else if let LoginKind::File(file) = &login.kind {
            lend(file, &home.join(DATA_FOLDER).join(LOGIN_FILE))?;
        }
        // Loading a skill needs ripgrep, which every trial would otherwise download again.
        let cache = user_folder(environment, "XDG_CACHE_HOME", CACHE_FOLDER);
        if let Some(program) = cache.map(|cache| cache.join(RIPGREP)).filter(|file| file.is_file())
        {
            lend(&program, &home.join(CACHE_FOLDER).join(RIPGREP))?;
        }

        // With no title, it would pay a model to write one.
        command.args(["run", "--format", "json", "--pure", "--title", "skillcue"]);
        let model = endpoint.as_ref().map(Endpoint::qualified_model);
        if let Some(model) = model.or_else(|| options.model.as_deref().map(provider::qualified)) {
            command.arg("--model").arg(model);
        }
        command.args(options.effort.iter().flat_map(|effort| ["--variant", effort]));
        Ok(turn.prompt.into())
    }

    fn reader<'a>(&self, turn: Turn<'a>) -> Box<dyn TraceReader + 'a> {
        Box::new(Reader::new(turn))
    }
}

fn user_folder(environment: &Environment, variable: &str, in_home: &str) -> Option<PathBuf> {
    environment.get(variable).map(PathBuf::from).or_else(|| Some(environment.home()?.join(in_home)))
}

fn lend(original: &Path, place: &Path) -> io::Result<()> {
    place.parent().map_or(Ok(()), fs::create_dir_all)?;
    link(original, place)
}

fn settings(launch: &Launch, endpoint: Option<&Endpoint>) -> Value {
    let mut settings = json!({
        "permission": permissions(launch),
        "share": "disabled",
        "snapshot": false,
        "lsp": false,
        "formatter": false,
        // A refused tool would otherwise end the run before the model could turn to a skill.
        "experimental": {"continue_loop_on_deny": true},
    });
    if let Some(endpoint) = endpoint {
        let package = match endpoint.api {
            Api::AnthropicMessages => "@ai-sdk/anthropic",
            Api::OpenAiResponses => "@ai-sdk/openai",
            Api::OpenAiChat => "@ai-sdk/openai-compatible",
            Api::Gemini => "@ai-sdk/google",
        };
        settings["enabled_providers"] = json!([OWN_PROVIDER]);
        settings["provider"] = json!({OWN_PROVIDER: {
            "npm": package,
            "options": {"baseURL": endpoint.url, "apiKey": format!("{{env:{KEY_VARIABLE}}}")},
            "models": {endpoint.model: {}},
        }});
    } else if launch.login.kind == LoginKind::Missing && launch.options.model.is_none() {
        // It would fall back on a free hosted model, and send the roster where nobody asked.
        settings["disabled_providers"] = json!(["opencode"]);
    }
    settings
}

/// The last rule that fits counts. `ask` leaves a tool on offer and refuses each call.
fn permissions(Launch { options, turn, .. }: &Launch) -> Value {
    let mut rules = json!({"*": "ask", "question": "deny", "task": "deny"});
    for tool in READING_TOOLS {
        rules[tool] = "allow".into();
    }
    let builtins = LAYOUT.builtins_to_turn_off(options, turn.installation);
    builtins.iter().for_each(|builtin| narrow(&mut rules["skill"], builtin, "deny"));
    for approval in TOOLS.approvals(options) {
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
