//! Finds a skill's case files, and the program that serves it.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use crate::flow::child::Program;
use crate::skill::{Roster, Skill};
use crate::text::{InputError, Order, show_path};

/// Whether any tested skill has a file of flow cases.
pub fn has_cases(roster: &Roster) -> bool {
    with_cases(roster).next().is_some()
}

pub fn with_cases(roster: &Roster) -> impl Iterator<Item = &Skill> {
    roster.tested().filter(|skill| case_files(skill).is_some())
}

/// The first of a skill's copies that has case files, and those files.
pub fn case_files(skill: &Skill) -> Option<(&Path, Vec<PathBuf>)> {
    let dirs = std::iter::once(&skill.dir).chain(&skill.copies);
    dirs.map(|dir| (dir.as_path(), files_in(dir))).find(|(_, files)| !files.is_empty())
}

fn files_in(skill_dir: &Path) -> Vec<PathBuf> {
    let tests = skill_dir.join("tests");
    let folder = fs::read_dir(tests.join("flows")).into_iter().flatten().flatten();
    let mut listed: Vec<_> =
        folder.map(|entry| entry.path()).filter(|file| is_yaml(file)).collect();
    listed.order();
    let single = ["flows.yaml", "flows.yml"].map(|name| tests.join(name));
    // A broken link counts, so that it is reported and not passed over.
    single.into_iter().filter(|file| file.symlink_metadata().is_ok()).chain(listed).collect()
}

/// Hidden files are editors' and archivers' leftovers.
fn is_yaml(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    !name.starts_with('.') && (name.ends_with(".yaml") || name.ends_with(".yml"))
}

/// The skill's `scripts/run`, or `command` in its place.
pub(super) fn program(skill_dir: &Path, command: &[String]) -> Result<Program, InputError> {
    let dir = absolute(skill_dir);
    let Some((first, rest)) = command.split_first() else {
        let script = skill_dir.join("scripts/run");
        let executable = which::which(absolute(&script)).map_err(|_| unusable(&script))?;
        return Ok(Program { executable, args: Vec::new(), dir });
    };
    let executable = which::which_in(locate(first, &dir), std::env::var_os("PATH"), &dir);
    let executable = executable.map_err(|_| {
        let message = format!("cannot be run with `{first}`, which is not a program");
        InputError::new(skill_dir, message, "give --run a program on PATH, or the path of one")
    })?;
    Ok(Program { executable, args: rest.iter().map(|word| locate(word, &dir)).collect(), dir })
}

fn unusable(script: &Path) -> InputError {
    if script.is_file() {
        let help = match cfg!(windows) {
            true => "add a run.cmd beside it, or pass --run \"sh scripts/run\"".into(),
            false => format!("run `chmod +x {}`, or pass --run COMMAND", show_path(script)),
        };
        return InputError::new(script, "is not executable", help);
    }
    let help = "build the skill, or pass the command that serves it with --run COMMAND";
    InputError::new(script, "does not exist, so the skill's flow cases cannot run", help)
}

/// The command runs in the skill's folder, but a file named from the user's is meant as typed.
fn locate(word: &str, skill_dir: &Path) -> OsString {
    let looks_like_path = word.contains(['/', '.', path::MAIN_SEPARATOR]);
    if looks_like_path && !skill_dir.join(word).exists() && Path::new(word).exists() {
        return absolute(Path::new(word)).into();
    }
    word.into()
}

fn absolute(path: &Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.to_owned())
}
