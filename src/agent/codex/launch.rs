//! How Codex is started in isolation.

use super::listing::TOKEN_BYTES;
use crate::agent::account::user_folder;
use crate::agent::{Invocation, Launch, Login, LoginKind, Setup};
use crate::process::Environment;
use crate::provider::OPENAI;

pub const HOME_VARIABLE: &str = "CODEX_HOME";
pub const HOME_FOLDER: &str = ".codex";
pub const KEY_VARIABLE: &str = "CODEX_API_KEY";
/// The login of Business and Enterprise plans in CI.
pub const TOKEN_VARIABLE: &str = "CODEX_ACCESS_TOKEN";
const FIXED_SETTINGS: [&str; 5] = [
    // What a subagent reads is not in the trace.
    "agents.enabled=false",
    // A skill's `agents/openai.yaml` may name a server for Codex to install and start.
    "features.skill_mcp_dependency_install=false",
    "web_search='disabled'",
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
];

pub fn login(environment: &Environment) -> Login {
    let in_home = || {
        let home = user_folder(environment, HOME_VARIABLE, HOME_FOLDER);
        Login::from_file("Codex", &home?.join("auth.json"))
    };
    // Codex itself prefers its login to OPENAI_API_KEY, which is often set for other programs.
    Login::from_variables(
        environment,
        &[(KEY_VARIABLE, "API key"), (TOKEN_VARIABLE, "access token")],
    )
    .or_else(in_home)
    .or_else(|| Login::from_variables(environment, &[(OPENAI.provider.key, "API key")]))
    .unwrap_or_else(Login::missing)
}

pub fn launch(launch: &Launch, invocation: &mut Invocation) {
    let Invocation { command, files, .. } = invocation;
    let Launch { folders, options, login, environment, .. } = launch;
    let home = folders.home.join(HOME_FOLDER);
    files.push((home.clone(), Setup::Folder));
    let config = toml::to_string(&login.provider).unwrap_or_default();
    let is_needed = |name: &str| name == "CODEX_CA_CERTIFICATE" || config.contains(name);
    for (name, _) in environment.starting_with(&["CODEX_"]).filter(|(name, _)| !is_needed(name)) {
        command.env_remove(name);
    }
    command.env(HOME_VARIABLE, &home);
    match &login.kind {
        LoginKind::Variable(name) => {
            let is_token = *name == TOKEN_VARIABLE && options.base_url.is_none();
            let variable = if is_token { TOKEN_VARIABLE } else { KEY_VARIABLE };
            command.env(variable, environment.get(name).unwrap_or_default());
        }
        LoginKind::File(file) => files.push((home.join("auth.json"), Setup::Link(file.clone()))),
        LoginKind::Cloud | LoginKind::Missing => {}
    }

    // Not `--ephemeral`: only the session file shows that `$name` loaded a skill.
    command.args(["exec", "--json", "--skip-git-repo-check", "--ignore-rules"]);
    // A provider's settings may hold a key, which any user could read off a command line.
    if config.is_empty() {
        command.arg("--ignore-user-config");
    } else {
        files.push((home.join("config.toml"), Setup::Text(config)));
    }
    if let Some(confinement) = &options.confinement {
        let program = std::path::PathBuf::from(command.get_program());
        let settings = super::confine::settings(confinement, folders, &home, &program);
        command.args(settings.iter().flat_map(|setting| ["-c", setting]));
    } else {
        command
            .args(["-s", if options.approves_writing() { "workspace-write" } else { "read-only" }]);
    }
    command.args(
        ["plugins", "apps", "unbounded_connection_retries"]
            .into_iter()
            .flat_map(|feature| ["--disable", feature]),
    );
    command.args(options.model.iter().flat_map(|model| ["--model", model]));
    for setting in settings(launch) {
        command.arg("-c").arg(setting);
    }
    super::thread::share(launch, &home, invocation);
    invocation.command.arg("-");
}

fn settings(Launch { options, login, instructions, .. }: &Launch) -> Vec<String> {
    let quoted = |text: &str| toml::Value::from(text).to_string();
    let mut settings = FIXED_SETTINGS.map(String::from).to_vec();
    settings.extend(instructions.is_empty().then(|| "project_doc_max_bytes=0".into()));
    // With no sandbox chosen, Codex on Windows refuses every command.
    settings.extend(cfg!(windows).then(|| "windows.sandbox='unelevated'".into()));
    // Else the model could write to /tmp, and a stopped sandbox would leave a `.git` there.
    let own_tmp_only = "sandbox_workspace_write.exclude_slash_tmp=true";
    settings.extend(options.approves_writing().then(|| own_tmp_only.into()));
    settings.extend(
        options.effort.iter().map(|effort| format!("model_reasoning_effort={}", quoted(effort))),
    );
    settings.extend((!options.builtins).then(|| "skills.bundled.enabled=false".into()));
    let tokens = options.listing_budget.map(|bytes| bytes / TOKEN_BYTES);
    settings.extend(tokens.map(|tokens| format!("skills.max_context_tokens={tokens}")));
    if let Some(url) = options.base_url.as_deref().map(|url| OPENAI.kind.versioned(url)) {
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
