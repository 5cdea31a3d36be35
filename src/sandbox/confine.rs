//! What is kept from an agent and from a suite's scripts, and how those scripts are run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;
use std::{env, io};

use super::{Bodies, Installation, Workspace};
use crate::agent::{Agent, Confinement, Folders};
use crate::error::{Error, Result};
use crate::files::read_text;
use crate::process::{self, Ending, Environment, Limits, is_among, is_secret};
use crate::skill::real_path;
use crate::suite::Fixture;
use crate::text::{MIB, Order, folder_of, git_root, shorten};
use crate::transcript::redact;

const SYSTEM: [&str; 14] = [
    "/Applications",
    "/Library",
    "/System",
    "/bin",
    "/etc",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix",
    "/opt",
    "/run/current-system",
    "/sbin",
    "/snap",
    "/usr",
];
/// Tells a suite's scripts where its folder is.
pub const SUITE_VARIABLE: &str = "SKILLCUE_SUITE_DIR";
const WITHOUT: &str =
    "or pass --no-sandbox to run the agent and the suite's scripts with your own rights";

/// Hides `places` with their repositories, the user's home, and other runs' folders.
pub fn confinement(
    places: &[PathBuf],
    readable: &[PathBuf],
    hosts: &[String],
    pass_env: &[String],
) -> Confinement {
    let environment = Environment::current();
    let mut hidden: Vec<_> = places.iter().map(|place| real_path(place)).collect();
    let repositories: Vec<_> = hidden.iter().filter_map(|place| git_root(place)).collect();
    hidden.extend(
        repositories.iter().filter_map(|top| main_worktree(top)).chain(repositories.clone()),
    );
    let agents = Agent::ALL.iter().filter_map(|agent| environment.get(agent.spec().home_variable?));
    let homes = agents.map(PathBuf::from).chain(environment.home()).chain([env::temp_dir()]);
    hidden.extend(homes.map(|folder| real_path(&folder)));
    // In a container the home folder can be the root, which no command could do without.
    hidden.retain(|place| {
        place.is_absolute() && place.exists() && !Path::new("/usr/bin").starts_with(place)
    });
    let hidden = outermost(hidden);

    let is_apart =
        |folder: &Path| hidden.iter().all(|it| !folder.starts_with(it) && !it.starts_with(folder));
    let path = env::var_os("PATH").unwrap_or_default();
    let toolchains = env::split_paths(&path).filter(|it| it.is_absolute()).filter_map(|folder| {
        let folder = folder.canonicalize().ok().filter(|it| is_apart(it))?;
        Some(folder.parent().filter(|above| is_apart(above)).map_or(folder.clone(), Path::to_owned))
    });
    let system =
        SYSTEM.iter().map(PathBuf::from).filter(|folder| folder.is_dir()).chain(toolchains);
    let is_kept_back = |(name, value): &(&str, &str)| {
        is_secret(name, value.as_bytes()) && !is_among(name, pass_env)
    };
    Confinement {
        system: outermost(system.collect()),
        hidden,
        readable: readable.iter().map(|folder| real_path(folder)).collect(),
        hosts: hosts.to_vec(),
        secret_names: environment
            .texts()
            .filter(is_kept_back)
            .map(|(name, _)| name.into())
            .collect(),
    }
}

fn outermost(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.order();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

/// The checkout that a linked worktree belongs to, which holds the same skills.
fn main_worktree(top: &Path) -> Option<PathBuf> {
    let pointer = read_text(&top.join(".git"), MIB).ok()?.text;
    let git = top.join(pointer.strip_prefix("gitdir:")?.trim()).canonicalize().ok()?;
    git.ancestors().find(|folder| folder.ends_with(".git")).map(|git| folder_of(git).to_owned())
}

/// Runs a suite's own programs: with no key, and unless the user has said otherwise, with no
/// network and no sight of the repository or the user's home.
pub struct Scripts {
    confinement: Option<Confinement>,
    environment: Environment,
    secrets: Vec<String>,
}

pub struct ScriptCall<'a> {
    pub words: &'a [String],
    pub input: &'a str,
    pub variables: &'a [(String, String)],
    /// It may be read.
    pub suite_folder: Option<&'a Path>,
    pub timeout: Duration,
    pub cancel: Option<&'a AtomicBool>,
}

impl Scripts {
    pub fn new(confinement: Option<Confinement>, pass_env: &[String]) -> Self {
        let user = Environment::current();
        Self { confinement, secrets: user.secrets(), environment: user.without_secrets(pass_env) }
    }

    /// Whether a command could read what is at this real path, outside its own folders.
    pub fn may_read(&self, path: &Path) -> bool {
        let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        let confinement = self.confinement.as_ref();
        confinement
            .is_none_or(|it| is_in(&it.readable) || (is_in(&it.system) && !is_in(&it.hidden)))
    }

    /// Shows that the sandbox starts, and that `agents` have what their own need. Costs nothing.
    pub fn probe(&self, agents: &[Agent]) -> Result<()> {
        if self.confinement.is_none() {
            return Ok(());
        }
        let refusal = |why: String, cure: &str| {
            Error::unmeasured(
                format!("the sandbox cannot start: {why}"),
                format!("{cure}, {WITHOUT}"),
            )
        };
        if !cfg!(any(target_os = "linux", target_os = "macos")) {
            return Err(refusal("there is none for this system".into(), "run skillcue in WSL 2"));
        }
        let needs =
            agents.iter().filter_map(|agent| agent.spec().features.sandbox).flat_map(|it| it.needs);
        let programs = ["bwrap"].iter().chain(needs).filter(|_| cfg!(target_os = "linux"));
        if let Some(program) = programs.into_iter().find(|program| which::which(program).is_err()) {
            let cure =
                "install bubblewrap and socat, as with `sudo apt-get install bubblewrap socat`";
            return Err(refusal(format!("there is no `{program}` on PATH"), cure));
        }
        let words = ["true".into()];
        let call = ScriptCall {
            words: &words,
            input: "",
            variables: &[],
            suite_folder: None,
            timeout: Duration::from_secs(30),
            cancel: None,
        };
        let ran = Workspace::create(&Installation::empty("skills", Bodies::Real), &Fixture::new())
            .and_then(|it| self.run(&call, &it.folders));
        let why = match ran {
            Ok((Ending::Exited(0), _)) => return Ok(()),
            Ok((_, output)) => shorten(&output, 200),
            Err(error) => error.to_string(),
        };
        let cure = "allow user namespaces for bubblewrap (on Ubuntu 24.04, \
            `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; a container must allow them too)";
        Err(refusal(why, cure))
    }

    /// Runs in the project of `folders`. Returns how it ended, and the end of what it printed.
    pub fn run(&self, call: &ScriptCall, folders: &Folders) -> io::Result<(Ending, String)> {
        let mut command = match &self.confinement {
            None => Command::new("sh"),
            Some(confinement) if cfg!(target_os = "macos") => {
                seatbelt(confinement, call.suite_folder, folders)
            }
            Some(confinement) => bubblewrap(confinement, call.suite_folder, folders),
        };
        // The shell tells a program that is missing from one that fails.
        command.args(["-c", "exec \"$@\"", "sh"]).args(call.words);
        command.current_dir(&folders.project).env_clear().envs(self.environment.all());
        command
            .envs(call.variables.iter().cloned())
            .envs(["HOME", "TMPDIR"].map(|name| (name, &folders.tmp)));
        command.envs(["PWD", "WAZA_WORKSPACE_DIR"].map(|name| (name, &folders.project)));
        command.envs(call.suite_folder.map(|folder| (SUITE_VARIABLE, folder)));
        // Inside a git hook, these would lead git back to the user's repository.
        for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        let limits = Limits { cancel: call.cancel, ..Limits::new(call.timeout) };
        let finished = process::run(command, call.input.as_bytes(), limits)?;
        let output =
            String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into_owned();
        if output.starts_with("bwrap: ") && finished.ending != Ending::Exited(0) {
            return Err(io::Error::other(shorten(&output, 200)));
        }
        Ok((finished.ending, redact(&output, &self.secrets).into()))
    }
}

/// The arguments with which bubblewrap shows the machine's programs, and nothing hidden among them.
pub(super) fn system_mounts(Confinement { system, hidden, .. }: &Confinement) -> Vec<OsString> {
    let mut words = Vec::new();
    for folder in system {
        words.extend(["--ro-bind".into(), folder.into(), folder.into()]);
    }
    for place in hidden.iter().filter(|it| system.iter().any(|folder| it.starts_with(folder))) {
        let cover = if place.is_dir() { &["--tmpfs"][..] } else { &["--ro-bind", "/dev/null"] };
        words.extend(cover.iter().map(OsString::from).chain([place.into()]));
    }
    words
}

/// A shell in a file system that holds only what it is given.
fn bubblewrap(confinement: &Confinement, suite: Option<&Path>, folders: &Folders) -> Command {
    let mut command = Command::new("bwrap");
    command.args(["--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]);
    command.args(["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]);
    command.args(system_mounts(confinement));
    for folder in confinement.readable.iter().map(PathBuf::as_path).chain(suite) {
        command.arg("--ro-bind").args([folder, folder]);
    }
    for folder in [&folders.project, &folders.tmp] {
        command.arg("--bind").args([folder, folder]);
    }
    command.arg("--chdir").arg(&folders.project).args(["--", "sh"]);
    command
}

/// A shell under macOS's sandbox, in whose profile a later rule outranks an earlier one.
fn seatbelt(confinement: &Confinement, suite: Option<&Path>, folders: &Folders) -> Command {
    let rule = |what: &str, path: &Path| {
        format!("({what} (subpath {}))", serde_json::Value::from(path.to_string_lossy()))
    };
    let mut profile = String::from(
        "(version 1)(allow default)(deny network*)(deny appleevent-send)(deny file-write*)",
    );
    profile.extend(confinement.hidden.iter().map(|place| rule("deny file-read-data", place)));
    profile.extend(
        confinement
            .readable
            .iter()
            .map(PathBuf::as_path)
            .chain(suite)
            .map(|it| rule("allow file-read-data", it)),
    );
    profile.extend(
        [&folders.project, &folders.tmp, Path::new("/dev")]
            .map(|it| rule("allow file-read-data file-write*", it)),
    );
    let mut command = Command::new("/usr/bin/sandbox-exec");
    command.args(["-p", &profile, "sh"]);
    command
}
