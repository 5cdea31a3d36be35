//! Codex's sandbox, by a permission profile: `-s` could hide nothing, and would override it.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::agent::confinement::text;
use crate::agent::{Confinement, Folders};

/// Values for `-c`. `home` is Codex's own folder.
pub fn settings(
    confinement: &Confinement,
    folders: &Folders,
    home: &Path,
    program: &Path,
) -> Vec<String> {
    let Confinement { hidden, system, readable, secret_names, .. } = confinement;
    let git = folders.project.join(".git");
    let mut reads = Confinement::installed(folders);
    reads.extend(readable.iter().cloned().chain([home.join("skills"), own_files(program)]));
    // Through these two, a command could have git run a program outside the sandbox.
    reads.extend([git.join("config"), git.join("hooks")]);
    let writes = [folders.project.clone(), git, folders.tmp.clone()];
    // On Linux nothing can be read below a denied folder. What is not listed is absent anyway.
    let may_deny = |folder: &&PathBuf| {
        !cfg!(target_os = "linux") || reads.iter().all(|path| !path.starts_with(folder))
    };

    let mut access = Table::from_iter([(":minimal".into(), "read".into())]);
    access.extend(hidden.iter().filter(may_deny).map(|path| (text(path), "deny".into())));
    access.extend(system.iter().chain(&reads).map(|path| (text(path), "read".into())));
    access.extend(writes.iter().map(|path| (text(path), "write".into())));
    let secrets =
        secret_names.iter().map(String::as_str).chain(["CODEX_API_KEY", "CODEX_ACCESS_TOKEN"]);
    vec![
        "default_permissions='skillcue'".into(),
        format!("permissions.skillcue.filesystem={}", Value::Table(access)),
        "approval_policy='never'".into(),
        format!("shell_environment_policy.exclude={}", Value::from(secrets.collect::<Vec<_>>())),
        // Many tools keep a cache in the home folder, and the real one is out of reach.
        format!("shell_environment_policy.set.HOME={}", Value::from(text(&folders.tmp))),
    ]
}

/// Codex starts its own program inside the sandbox, wherever that is installed.
fn own_files(program: &Path) -> PathBuf {
    let real = program.canonicalize().unwrap_or_else(|_| program.to_owned());
    let packages = real.ancestors().filter(|folder| folder.ends_with("node_modules")).last();
    let release =
        || real.ancestors().take(3).find(|folder| folder.join("codex-resources").is_dir());
    packages.or_else(release).unwrap_or(&real).to_owned()
}
