//! An agent's program: where it is, its version, and how to start it in isolation.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::agent::Agent;
use crate::error::{Error, Result};
use crate::files::Scratch;
use crate::process::{self, Environment, Limits};
use crate::text::{shorten, show_path};

/// Variables that would lead the agent back to the user's own files or repository.
const REMOVED_VARIABLES: [&str; 8] = [
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "XDG_STATE_HOME",
    "XDG_CACHE_HOME",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "OLDPWD",
];

pub fn find(agent: Agent, given: Option<&Path>) -> Result<PathBuf> {
    let found = match given {
        // The agent runs in another folder, so a relative path would not lead to it.
        Some(file) if file.is_file() => std::path::absolute(file).ok(),
        _ => which::which(given.unwrap_or(agent.name().as_ref())).ok(),
    };
    found.ok_or_else(|| {
        let place = given.map_or_else(
            || format!("there is no `{}` on PATH", agent.name()),
            |file| format!("{} does not exist", show_path(file)),
        );
        Error::unmeasured(format!("{} was not found: {place}", agent.title()), install_help(agent))
    })
}

/// The program, with nothing that leads back to the user's home.
pub fn command(
    program: &Path,
    environment: &Environment,
    home: &Path,
    tmp: &Path,
    folder: &Path,
) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().envs(environment.all()).env("PWD", folder);
    for name in REMOVED_VARIABLES {
        command.env_remove(name);
    }
    // With `./bin` on PATH, a fixture's file could pass for `git` or `node`.
    let searched = env::split_paths(environment.get("PATH").unwrap_or_default());
    let fixed = env::join_paths(searched.filter(|folder| folder.is_absolute()));
    command.envs(fixed.ok().filter(|path| !path.is_empty()).map(|path| ("PATH", path)));
    command
        .envs(["HOME", "USERPROFILE"].map(|name| (name, home)))
        .envs(["TMPDIR", "TEMP", "TMP"].map(|name| (name, tmp)));
    command
}

/// Gives all trials one folder for the program to unpack itself in, which takes seconds: the user's
/// own if it is there, and else the one that is returned.
pub fn share_cache(agent: Agent, environment: &mut Environment) -> Option<TempDir> {
    let variable = agent.spec().features.cache_variable?;
    // It holds no login, so even a run that gets none of the user's variables may use it.
    let user = Environment::current();
    let in_home = |path| Some(user.home()?.join(path));
    let named = |name| user.get(name).map(PathBuf::from);
    let caches = [
        named("XDG_CACHE_HOME"),
        named("LOCALAPPDATA"),
        in_home(".cache"),
        in_home("Library/Caches"),
    ];
    let mut usual = caches.into_iter().flatten().map(|cache| cache.join(agent.name()));
    if let Some(folder) = named(variable).or_else(|| usual.find(|folder| folder.is_dir())) {
        environment.set(variable, folder);
        return None;
    }
    tempfile::tempdir().ok().inspect(|folder| environment.set(variable, folder.path()))
}

pub fn version(agent: Agent, program: &Path, environment: &Environment) -> Result<String> {
    let ask = || {
        let scratch = Scratch::new("version")?;
        let mut command =
            command(program, environment, scratch.path(), scratch.path(), scratch.path());
        command.arg("--version").env("DISABLE_AUTOUPDATER", "1").env("DISABLE_TELEMETRY", "1");
        // Gemini CLI would otherwise start twice.
        command.env("GEMINI_CLI_NO_RELAUNCH", "true").env("COPILOT_AUTO_UPDATE", "false");
        for name in Agent::ALL.iter().filter_map(|agent| agent.spec().home_variable) {
            command.env_remove(name);
        }
        process::run(
            command,
            b"",
            // Ample, since stored trials are not found without the version.
            Limits { output: 1 << 20, ..Limits::new(Duration::from_secs(60)) },
        )
    };
    let cannot_start = |why: String| {
        Error::unmeasured(
            format!("cannot start {}: {why}", show_path(program)),
            install_help(agent),
        )
    };
    let finished = ask().map_err(|error| cannot_start(error.to_string()))?;
    // A launcher script exits so when its interpreter is missing.
    if matches!(finished.ending, process::Ending::Exited(126 | 127)) {
        return Err(cannot_start(shorten(&String::from_utf8_lossy(&finished.stderr), 200)));
    }
    let printed = [finished.stdout, finished.stderr].concat();
    let printed = String::from_utf8_lossy(&printed);
    let mut words = printed.split_whitespace().map(|word| word.trim_start_matches('v'));
    let version =
        words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'));
    Ok(version.map_or("unknown", |version| version.trim_end_matches('.')).into())
}

fn install_help(agent: Agent) -> String {
    format!(
        "install it with `npm install -g {}`, or pass --agent-bin FILE; `--runtime offline` needs no agent",
        agent.spec().package
    )
}
