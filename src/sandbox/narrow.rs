//! Keeps a shell that needs no approval, as Codex's, from reading the user's files.
//!
//! On Linux that shell runs under the `bwrap` on PATH, with every file in sight. A script takes
//! that program's place, and shows it only the system and the trial. The permission profile that
//! `eval` uses would do too, but under one Codex takes a third of a second to find each skill.

use std::env;
use std::ffi::OsStr;

use super::confine::{confinement, system_mounts};
use crate::agent::{Agent, Invocation, Launch, Setup};

/// Comes after the agent's own `launch`. Without bubblewrap on PATH, it changes nothing.
pub fn narrow(agent: Agent, launch: &Launch, Invocation { command, files, .. }: &mut Invocation) {
    let Launch { options, folders, .. } = launch;
    let is_open = options.approves("Bash") || options.approves_reading_outside();
    if !cfg!(target_os = "linux") || !agent.spec().features.has_sandboxed_shell || is_open {
        return;
    }
    let path = command.get_envs().find(|(name, _)| *name == "PATH").and_then(|(_, path)| path);
    let Some(path) = path else { return };
    let Ok(real) = which::which_in("bwrap", Some(path), "/") else { return };
    let folder = folders.home.join(".bubblewrap");
    let Ok(path) = env::join_paths([folder.clone()].into_iter().chain(env::split_paths(path)))
    else {
        return;
    };
    command.env("PATH", path);

    let mut words = vec![real.into_os_string()];
    words.extend(system_mounts(&confinement(&[], &[], &[], &[])));
    // The rest of the agent's home folder may hold a key.
    let in_home = [".codex/skills", ".shell"].map(|name| folders.home.join(name));
    for folder in in_home.iter().chain([&folders.project, &folders.tmp]) {
        words.extend(["--ro-bind-try".into(), folder.into(), folder.into()]);
    }
    let mounts = words.join(OsStr::new("\n")).to_string_lossy().into_owned() + "\n";
    files.push((folder.join("mounts"), Setup::Text(mounts)));
    files.push((folder.join("bwrap"), Setup::Script(include_str!("narrow.sh"))));
}
