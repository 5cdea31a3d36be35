//! How Codex is started in isolation.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use super::listing::TOKEN_BYTES;
use super::trace::Reader;
use crate::agent::live::{Driver, Environment, Launch, Login, LoginKind, TraceReader, Turn, link};
use crate::text::show_path;

pub(super) const HOME_FOLDER: &str = ".codex";
const KEY_VARIABLE: &str = "CODEX_API_KEY";
const FIXED_SETTINGS: [&str; 5] = [
    // What a subagent reads is not in the trace.
    "agents.enabled=false",
    "project_doc_max_bytes=0",
    "web_search='disabled'",
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
];

pub struct CodexDriver;

impl Driver for CodexDriver {
    fn skills_folder(&self) -> &'static str {
        ".agents/skills"
    }

    fn config_paths(&self) -> &'static [&'static str] {
        &[".codex", ".agents"]
    }

    fn telling_variables(&self) -> &'static [&'static str] {
        &["OPENAI_BASE_URL"]
    }

    fn efforts(&self) -> &'static [&'static str] {
        &["none", "minimal", "low", "medium", "high", "xhigh", "max"]
    }

    fn has_sandboxed_shell(&self) -> bool {
        true
    }

    fn login(&self, environment: &Environment) -> Login {
        let in_home = || {
            let home = environment
                .get("CODEX_HOME")
                .map(PathBuf::from)
                .or_else(|| Some(environment.home()?.join(HOME_FOLDER)));
            let file =
                std::path::absolute(home?.join("auth.json")).ok().filter(|file| file.is_file())?;
            Some(Login {
                payer: format!("your Codex login in {}", show_path(&file)),
                kind: LoginKind::File(file),
                warning: None,
            })
        };
        // Codex itself prefers its login to OPENAI_API_KEY, which is often set for other programs.
        Login::from_variables(environment, &[(KEY_VARIABLE, "API key")])
            .or_else(in_home)
            .or_else(|| Login::from_variables(environment, &[("OPENAI_API_KEY", "API key")]))
            .unwrap_or_else(Login::missing)
    }

    fn login_help(&self) -> &'static str {
        "set a valid CODEX_API_KEY, or run `codex login`"
    }

    fn launch(&self, command: &mut Command, launch: &Launch) -> io::Result<Vec<u8>> {
        let Launch { turn, options, login, environment, .. } = launch;
        let home = turn.workspace.home().join(HOME_FOLDER);
        std::fs::create_dir_all(&home)?;
        for (name, _) in environment
            .starting_with(&["CODEX_"])
            .filter(|(name, _)| *name != "CODEX_CA_CERTIFICATE")
        {
            command.env_remove(name);
        }
        command.env("CODEX_HOME", &home);
        match &login.kind {
            LoginKind::Variable(name) => {
                command.env(KEY_VARIABLE, environment.get(name).unwrap_or_default());
            }
            LoginKind::File(file) => link(file, &home.join("auth.json"))?,
            LoginKind::Cloud | LoginKind::Missing => {}
        }

        // Not `--ephemeral`: only the session file shows that `$name` loaded a skill.
        command.args([
            "exec",
            "--json",
            "--skip-git-repo-check",
            "--ignore-user-config",
            "--ignore-rules",
        ]);
        command
            .args(["-s", if options.approves_writing() { "workspace-write" } else { "read-only" }]);
        command.args(
            ["plugins", "apps", "unbounded_connection_retries"]
                .into_iter()
                .flat_map(|feature| ["--disable", feature]),
        );
        command.args(options.model.iter().flat_map(|model| ["--model", model]));
        for setting in settings(launch) {
            command.arg("-c").arg(setting);
        }
        command.arg("-");
        Ok(turn.prompt.into())
    }

    fn reader<'a>(&self, turn: Turn<'a>) -> Box<dyn TraceReader + 'a> {
        Box::new(Reader::new(turn))
    }
}

fn settings(Launch { options, login, .. }: &Launch) -> Vec<String> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut settings = FIXED_SETTINGS.map(String::from).to_vec();
    // Else the model could write to /tmp, and a stopped sandbox would leave a `.git` there.
    let own_tmp_only = "sandbox_workspace_write.exclude_slash_tmp=true";
    settings.extend(options.approves_writing().then(|| own_tmp_only.into()));
    settings.extend(
        options.effort.iter().map(|effort| format!("model_reasoning_effort={}", quoted(effort))),
    );
    settings.extend((!options.builtins).then(|| "skills.bundled.enabled=false".into()));
    let tokens = options.listing_budget.map(|bytes| bytes / TOKEN_BYTES);
    settings.extend(tokens.map(|tokens| format!("skills.max_context_tokens={tokens}")));
    if let Some(url) = options.base_url_versioned() {
        let key = match login.kind {
            LoginKind::Variable(_) => format!(",env_key='{KEY_VARIABLE}'"),
            LoginKind::File(_) => ",requires_openai_auth=true".into(),
            LoginKind::Cloud | LoginKind::Missing => String::new(),
        };
        let retries = "request_max_retries=1,stream_max_retries=2";
        settings.push("model_provider='skillcue'".into());
        settings.push(format!(
            "model_providers.skillcue={{name='skillcue',base_url={},{retries}{key}}}",
            quoted(&url)
        ));
    }
    settings
}
