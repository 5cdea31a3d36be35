//! How Claude Code is started in isolation.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::{outside, slash};
use crate::agent::edition::is_before;
use crate::agent::{Invocation, Launch, LocalMarketplace, Login, LoginKind, Setup};
use crate::process::Environment;
use crate::provider::ANTHROPIC;
use crate::text::show_path;

pub const HOME_VARIABLE: &str = "CLAUDE_CONFIG_DIR";
/// Offered so that the model's choice is realistic. Few of them are approved.
const USUAL_TOOLS: [&str; 7] = ["Read", "Edit", "Write", "Bash", "Glob", "Grep", "Skill"];
const CHANGING_TOOLS: [&str; 3] = ["Bash", "Edit", "Write"];
/// From this version on, an `@path` in a skill's arguments needs the approval that reading does.
const MENTIONS_HELD_SINCE: &str = "2.1.358";
const KEY_VARIABLES: [(&str, &str); 3] = [
    ("ANTHROPIC_AUTH_TOKEN", "gateway token"),
    (ANTHROPIC.provider.key, "API key"),
    ("CLAUDE_CODE_OAUTH_TOKEN", "subscription token"),
];
pub const CLOUD_VARIABLES: [&str; 7] = [
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_VERTEX",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_ANTHROPIC_AWS",
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
    "CLAUDE_CODE_USE_GATEWAY",
];
/// Of Claude Code's own variables only these are passed on. The rest may come from a parent agent.
pub const KEPT_VARIABLES: [&str; 10] = [
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_USE_",
    "CLAUDE_CODE_SKIP_",
    "CLAUDE_CODE_CLIENT_",
    "CLAUDE_CODE_GIT_BASH_PATH",
    "CLAUDE_CODE_API_KEY_HELPER_",
    "CLAUDE_CODE_CERT_STORE",
    "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS",
    "CLAUDE_CODE_MAX_OUTPUT_TOKENS",
    "CLAUDE_CODE_PROXY_RESOLVES_HOSTS",
];
const FIXED_VARIABLES: [(&str, &str); 5] = [
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ("CLAUDE_CODE_MAX_RETRIES", "2"),
    ("DISABLE_AUTOUPDATER", "1"),
    ("DISABLE_TELEMETRY", "1"),
];

pub fn is_on(value: &str) -> bool {
    !matches!(value, "" | "0" | "false")
}

pub fn login(environment: &Environment) -> Login {
    let is_chosen = |name: &&str| environment.get(name).is_some_and(is_on);
    if let Some(name) = CLOUD_VARIABLES.into_iter().find(is_chosen) {
        return Login::cloud(name);
    }
    let in_home = || {
        let file = login_file(environment)?;
        let warning = "only your real home has a Claude Code login, so Claude Code will count these skill uses \
                there, which changes what it lists when your skills are over its budget\n  help: to keep your home as it is, \
                run `claude setup-token` and set CLAUDE_CODE_OAUTH_TOKEN, or set ANTHROPIC_API_KEY";
        let payer = format!("your Claude Code login in {}", show_path(&file));
        Some(Login { warning: Some(warning.into()), ..Login::new(LoginKind::File(file), payer) })
    };
    Login::from_variables(environment, &KEY_VARIABLES)
        .or_else(in_home)
        .unwrap_or_else(Login::missing)
}

pub fn launch(launch: &Launch, Invocation { command, files, stdin }: &mut Invocation) {
    set_variables(command, launch);
    let Launch { prompt, folders, options, .. } = launch;
    let extra = options.approved_tools().filter(|tool| !USUAL_TOOLS.contains(tool));
    let offered: Vec<_> = USUAL_TOOLS.into_iter().chain(extra).collect();
    // A file, since a Windows shim cannot be handed JSON.
    let settings_file = folders.root.join("settings.json");
    files.push((settings_file.clone(), Setup::Text(settings(launch).to_string())));
    if options.confinement.is_some() {
        // Many tools keep a cache in the home folder, and the agent's own is out of their reach.
        let before_commands = folders.root.join("commands.sh");
        command.env("CLAUDE_ENV_FILE", &before_commands);
        files.push((before_commands, Setup::Text("export HOME=\"$TMPDIR\"\n".into())));
    }

    command.args(["-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"]);
    command.args([
        "--setting-sources",
        "project",
        "--strict-mcp-config",
        "--permission-mode",
        "dontAsk",
    ]);
    command.arg("--settings").arg(settings_file);
    command.args(["--max-turns", &launch.max_turns.to_string(), "--tools", &offered.join(",")]);
    command.args(["--allowedTools", "Skill"]).args(&options.allowed_tools);
    let leaks_mentions = cfg!(unix) && is_before(launch.version, MENTIONS_HELD_SINCE);
    if leaks_mentions && !options.approves_reading_outside() {
        command.arg("--disallowedTools").args(outside::denials(&folders.root));
    }
    command.args(options.model.iter().flat_map(|model| ["--model", model]));
    command.args(options.effort.iter().flat_map(|effort| ["--effort", effort]));
    for plugin in launch.plugins {
        command.arg("--plugin-dir").arg(folders.root.join(plugin));
    }
    if options.hooks {
        command.arg("--include-hook-events");
    }
    if prompt.starts_with('/') {
        // Only the echo of the prompt shows whether `/name` loaded a skill.
        command.args(["--input-format", "stream-json", "--replay-user-messages"]);
        let prompt = slash::only_installed(launch);
        let message = json!({"type": "user", "message": {"role": "user", "content": prompt}});
        *stdin = format!("{message}\n");
    }
}

/// The file that shows a login in the user's own home. On macOS the token is in the keychain.
fn login_file(environment: &Environment) -> Option<PathBuf> {
    let moved = environment.get(HOME_VARIABLE).map(PathBuf::from);
    let credentials = moved
        .clone()
        .or_else(|| Some(environment.home()?.join(".claude")))?
        .join(".credentials.json");
    if credentials.is_file() {
        return Some(credentials);
    }
    let state = moved.or_else(|| environment.home())?.join(".claude.json");
    let text = std::fs::read_to_string(&state).ok()?;
    (text.contains("\"oauthAccount\"") || text.contains("\"primaryApiKey\"")).then_some(state)
}

fn set_variables(command: &mut Command, launch: &Launch) {
    let Launch { environment, login, options, folders, .. } = launch;
    let in_real_home = matches!(login.kind, LoginKind::File(_));
    for (name, _) in environment.starting_with(&["CLAUDE"]) {
        if !(KEPT_VARIABLES.iter().any(|kept| name.starts_with(kept))
            || (in_real_home && name == HOME_VARIABLE))
        {
            command.env_remove(name);
        }
    }
    command.envs(FIXED_VARIABLES).env("CLAUDE_CODE_TMPDIR", &folders.tmp);
    if launch.instructions.is_empty() {
        command.env("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1");
    }
    if let Some(home) =
        environment.home().filter(|_| in_real_home || login.kind == LoginKind::Cloud)
    {
        command.env("HOME", &home).env("USERPROFILE", &home);
    }
    if !in_real_home {
        command.env(HOME_VARIABLE, folders.home.join(".claude"));
    }
    // A skill can run in a built-in subagent, which has a model of its own.
    command.envs(options.model.iter().map(|model| ("CLAUDE_CODE_SUBAGENT_MODEL", model)));
    // Unlike the flag, this outranks the effort that a built-in skill takes from its arguments.
    command.envs(options.effort.iter().map(|effort| ("CLAUDE_CODE_EFFORT_LEVEL", effort)));
    if let Some(budget) = options.listing_budget {
        command.env("SLASH_COMMAND_TOOL_CHAR_BUDGET", budget.to_string());
    }
    if let Some(url) = options.base_url_root() {
        command.env(ANTHROPIC.url_variable, url);
        // A local model wants no key, but Claude Code will not start without one.
        if login.kind == LoginKind::Missing {
            command.env(ANTHROPIC.provider.key, "none");
        }
    }
}

/// Patterns for the files that Claude Code reads in each folder above its project.
fn instructions_in(folder: &Path) -> [String; 2] {
    // Any one character takes the place of those that mean something in a pattern.
    let folder = show_path(folder).replace(|c| "*?[]{}()!+@|".contains(c), "?");
    ["*.md", ".claude/**"].map(|files| format!("{}/{files}", folder.trim_end_matches('/')))
}

fn settings(launch: &Launch) -> serde_json::Value {
    let options = launch.options;
    let any_command_may_run = launch.has_real_bodies && options.approves_any_command();
    let mut settings = json!({"disableAllHooks": !options.hooks, "disableSkillShellExecution": !any_command_may_run});
    for (name, helper) in &launch.login.provider {
        settings[name] = helper.clone();
    }
    if !options.builtins {
        settings["disableBundledSkills"] = true.into();
        settings["skillOverrides"] = json!({"plugin-authoring": "off"});
    }
    if !launch.instructions.is_empty() {
        settings["claudeMdExcludes"] = launch.outer_folders().flat_map(instructions_in).collect();
    }
    for LocalMarketplace { name, dir, plugins } in launch.marketplaces {
        let source =
            json!({"source": "directory", "path": launch.folders.root.join(dir).to_string_lossy()});
        settings["extraKnownMarketplaces"][name] = json!({"source": source});
        for plugin in plugins {
            settings["enabledPlugins"][format!("{plugin}@{name}")] = true.into();
        }
    }
    if let Some(confinement) = &options.confinement {
        settings["sandbox"] = super::confine::sandbox(confinement, launch.folders);
        settings["permissions"] = json!({"allow": super::confine::rules(launch.folders)});
    } else if !launch.plugins.is_empty() || launch.skills_grant_tools {
        // No skill keeps its `allowed-tools`. Should one get by, an `ask` rule outranks it, and nobody answers.
        let unapproved: Vec<_> =
            CHANGING_TOOLS.into_iter().filter(|tool| !options.approves(tool)).collect();
        settings["permissions"] = json!({"ask": unapproved});
    }
    // The model could otherwise write a skill that approves the rest, and load it.
    if options.approves_writing() && !options.approves_any_command() {
        settings["permissions"]["deny"] = json!(["Edit(**/.claude/**)"]);
    }
    // A model can put `@path` into a skill's arguments, where no check of ours sees it.
    if !options.approves_any_command() && !options.approves("Read") {
        settings["permissions"]["blockReadsOutsideWorkingDirectories"] = true.into();
    }
    settings
}
