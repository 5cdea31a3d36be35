//! A case's folder before the agent starts: its inputs, and what its setup script makes of them.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::case::{Case, InputSource};
use super::outputs::{Kind, Snapshot, content};
use super::results::{is_report, iteration_number};
use super::suite::{CASE_FILE, GRADERS, MAX_INPUT_BYTES, PROMPT_FILE};
use crate::agent::{Agent, Confinement, Folders};
use crate::files::read_bytes;
use crate::process::Ending;
use crate::provider::{Failure, FailureKind};
use crate::sandbox::{ScriptCall, Scripts, git_settings, is_settings_file, outside_import};
use crate::skill::real_path;
use crate::suite::Fixture;
use crate::text::{Digest, InputError, shorten, show_path};

const SETUP_TIMEOUT: Duration = Duration::from_secs(120);
/// With no home, git knows of no author.
const GIT_DEFAULTS: &str =
    "[core]\nfilemode = false\n[user]\nname = Developer\nemail = developer@example.com\n";

/// What a case starts from, read once for all its runs.
pub struct Start {
    pub inputs: Fixture,
    /// Changes whenever what the agent would find does.
    pub fingerprint: String,
}

impl Start {
    /// `common` is in every case's folder. `read` keeps a file that cases share in memory once.
    pub fn of(
        case: &Case,
        common: &Fixture,
        definitions: &HashSet<PathBuf>,
        read: &mut HashMap<PathBuf, Arc<[u8]>>,
    ) -> Result<Self, InputError> {
        let mut inputs = common.clone();
        for input in &case.inputs {
            let bytes = match &input.source {
                InputSource::Text(text) => text.as_bytes().into(),
                InputSource::File(file) => match read.get(file) {
                    Some(bytes) => bytes.clone(),
                    None => read
                        .entry(file.clone())
                        .or_insert(read_bytes(file, MAX_INPUT_BYTES)?.into())
                        .clone(),
                },
            };
            inputs.insert(input.to.clone(), bytes);
        }
        let mut digest = Digest::default();
        for (path, bytes) in &inputs {
            digest.add(path).add(bytes);
        }
        for (name, value) in &case.variables {
            digest.add(name).add(value);
        }
        if let Some(script) = &case.setup {
            digest.add(read_bytes(script, MAX_INPUT_BYTES)?);
            case.folder.iter().for_each(|folder| add_resources(folder, definitions, &mut digest));
        }
        Ok(Self { inputs, fingerprint: digest.hex() })
    }
}

/// All in a suite's folder that a setup script could copy. Suites and results are left out, so
/// that neither an edited assertion nor a saved report costs a run.
fn add_resources(folder: &Path, definitions: &HashSet<PathBuf>, digest: &mut Digest) {
    let (now, nothing) = (Snapshot::of(folder), Snapshot::default());
    let is_no_resource = |part: &str| {
        [CASE_FILE, PROMPT_FILE, GRADERS, "results"].contains(&part)
            || iteration_number(part).is_some()
    };
    for (path, kind) in now.changes_since(&nothing) {
        let file = folder.join(path);
        if matches!(kind, Kind::File { .. })
            && !path.split('/').any(is_no_resource)
            && !definitions.contains(&file)
            && !is_report(&file)
        {
            digest.add(path).add(now.digest(path));
        }
    }
}

/// Runs the case's setup script, if it has one. Returns the folder before and after.
pub fn set_up(
    case: &Case,
    inputs: &Fixture,
    agent: Agent,
    scripts: &Scripts,
    folders: &Folders,
    cancel: &AtomicBool,
) -> Result<[Snapshot; 2], Failure> {
    let rejected = |message: String| Failure {
        help: "fix the script; it runs with no network, and sees only its suite's folder".into(),
        ..Failure::new(FailureKind::Rejected, message)
    };
    let broken =
        |error: io::Error| rejected(format!("the case's folder could not be set up: {error}"));
    let project = &folders.project;
    // What differs from this is kept, and the folder that is restored for commands must have it too.
    let filled = Snapshot::of(project);
    prepare_git(project).map_err(broken)?;
    if let Some(script) = &case.setup {
        let words = ["bash".into(), real_path(script).to_string_lossy().into()];
        let suite_folder = case.folder.as_deref();
        let call = ScriptCall {
            words: &words,
            input: "",
            variables: &case.variables,
            suite_folder,
            timeout: SETUP_TIMEOUT,
            cancel: Some(cancel),
        };
        let name = show_path(script);
        match scripts.run(&call, folders).map_err(broken)? {
            (Ending::Exited(0), _) => {}
            (Ending::Interrupted, _) => return Err(Failure::interrupted()),
            (Ending::TimedOut, _) => return Err(rejected(format!("{name} timed out"))),
            (_, output) => {
                return Err(rejected(format!(
                    "{name} failed: {}",
                    shorten(output.trim().lines().last().unwrap_or_default(), 200)
                )));
            }
        }
        let now = Snapshot::of(project);
        if let Some(what) = danger(agent, scripts, project, inputs, [&filled, &now]) {
            return Err(rejected(format!("{name} {what}")));
        }
        let nested = now
            .changes_since(&filled)
            .filter(|(path, kind)| path.ends_with("/.git") && **kind == Kind::Folder);
        nested
            .into_iter()
            .try_for_each(|(path, _)| disarm_git(&project.join(path)))
            .map_err(broken)?;
        prepare_git(project).map_err(broken)?;
    }
    Ok([filled, Snapshot::of(project)])
}

/// What a setup script has left that would take the agent, or its tools for files, out of the sandbox.
fn danger(
    agent: Agent,
    scripts: &Scripts,
    project: &Path,
    inputs: &Fixture,
    [before, now]: [&Snapshot; 2],
) -> Option<String> {
    if now.is_incomplete {
        return Some("left more files than can be checked, or a folder that cannot be read".into());
    }
    let mut importers = inputs.clone();
    for (path, kind) in now.changes_since(before) {
        let is_in_git = path.split('/').any(|part| part == ".git");
        if (is_in_git && matches!(kind, Kind::Link(_)))
            || (!is_in_git && is_settings_file(agent, path))
        {
            return Some(format!(
                "wrote {path}, which could make the agent run programs or approve tools"
            ));
        }
        if let Kind::Link(target) = kind {
            let is_safe = match project.join(path).canonicalize() {
                Ok(real) => real.starts_with(real_path(project)) || scripts.may_read(&real),
                Err(_) => !target.starts_with('/') && !target.contains(".."),
            };
            if !is_safe {
                return Some(format!("made {path} a link out of the agent's folder"));
            }
        }
        let bytes = project.join(path).is_file().then(|| content(&project.join(path))).flatten();
        let text = bytes.filter(|bytes| bytes.contains(&b'@') && !is_in_git);
        importers.extend(text.map(|text| (path.to_owned(), text.into())));
    }
    let (file, import) = outside_import(&importers)?;
    Some(format!("left {file} importing @{import}, from outside the agent's folder"))
}

/// Makes the project a repository in which commits work, with the same `git status` in both arms.
fn prepare_git(project: &Path) -> io::Result<()> {
    let git = project.join(".git");
    if git.is_file() {
        return Err(io::Error::other(".git is a file, which points to another repository"));
    }
    disarm_git(&git)?;
    fs::create_dir_all(git.join("info"))?;
    let own = Confinement::PLACEHOLDERS.map(|name| format!("\n/{name}"));
    File::options()
        .create(true)
        .append(true)
        .open(git.join("info/exclude"))?
        .write_all(own.concat().as_bytes())
}

/// Leaves nothing in a git folder that names a program: the agent's own calls of git would run it
/// outside the sandbox.
fn disarm_git(git: &Path) -> io::Result<()> {
    let settings = fs::read(git.join("config")).unwrap_or_default();
    for name in ["hooks", "commondir", "config.worktree", "config"] {
        // Most of them are not there.
        let _ = fs::remove_file(git.join(name)).or_else(|_| fs::remove_dir_all(git.join(name)));
    }
    fs::create_dir_all(git.join("hooks"))?;
    fs::write(git.join("config"), [GIT_DEFAULTS.as_bytes(), &git_settings(&settings)].concat())
}
