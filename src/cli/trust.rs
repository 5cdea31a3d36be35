//! Consent to run a repository's code, and the variables that such code is given.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use clap::Args;
use serde_json::json;

use super::terminal;
use crate::files::{name_own_folder, write_atomic};
use crate::process::Environment;
use crate::skill::{Skill, real_path};
use crate::text::{Digest, count, git_root, shorten, show_path};

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "The skills' own code")]
pub struct TrustArgs {
    /// Pass this variable to the skills' code and an agent's shell, even if it looks like a secret;
    /// NAME* passes several (repeatable)
    #[arg(long, value_name = "NAME", env = "SKILLCUE_PASS_ENV", hide_env_values = true)]
    #[arg(value_delimiter = ',', value_parser = variable_name)]
    pub pass_env: Vec<String>,
    /// Run the repository's code without asking
    #[arg(long)]
    trust: bool,
}

impl TrustArgs {
    /// Whether the code of these skills may run. At a terminal, asks unless the user has agreed
    /// before. Elsewhere there is nobody to ask, and it may.
    pub fn allows(&self, with_code: impl FnOnce() -> Vec<Skill>) -> bool {
        // So that `--watch` does not ask again on each save.
        static ANSWERS: Mutex<Vec<(BTreeSet<PathBuf>, bool)>> = Mutex::new(Vec::new());
        if !terminal::can_ask() {
            return true;
        }
        let skills = with_code();
        let mut unknown: BTreeSet<_> = skills.iter().map(repository_of).collect();
        unknown.retain(|repository| !record_of(repository).is_some_and(|file| file.is_file()));
        let mut answers = ANSWERS.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, answer)) = answers.iter().find(|(asked, _)| *asked == unknown) {
            return *answer;
        }
        let is_allowed = unknown.is_empty()
            || self.trust
            || terminal::confirm(&question(&unknown, &skills)) == Some(true);
        if is_allowed {
            unknown.iter().for_each(|repository| remember(repository));
        }
        answers.push((unknown, is_allowed));
        is_allowed
    }
}

fn question(repositories: &BTreeSet<PathBuf>, skills: &[Skill]) -> String {
    let places: Vec<_> = repositories.iter().map(|repository| show_path(repository)).collect();
    let names: Vec<_> = skills.iter().map(|skill| skill.id.as_str()).collect();
    format!(
        "The code of {} ({}) would run with your rights, and could read and change your files.\n\
         Trust {}, now and from now on?",
        count(skills.len(), "skill"),
        shorten(&names.join(", "), 60),
        shorten(&places.join(", "), 400),
    )
}

/// Without git, or where git holds the whole home folder, each skill stands for itself.
fn repository_of(skill: &Skill) -> PathBuf {
    let home = env::home_dir().map(|home| real_path(&home));
    git_root(&skill.dir)
        .filter(|root| Some(root) != home.as_ref())
        .unwrap_or_else(|| real_path(&skill.dir))
}

/// The file that records a yes. Another clone in the same place was made at another time.
fn record_of(repository: &Path) -> Option<PathBuf> {
    let made = repository.metadata().and_then(|metadata| metadata.created()).ok();
    let made = made.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    let mut digest = Digest::default();
    digest.add(show_path(repository)).add(made.unwrap_or_default().as_nanos().to_string());
    Some(records()?.join(format!("{}.json", &digest.hex()[..32])))
}

fn records() -> Option<PathBuf> {
    let environment = Environment::current();
    let moved = environment.get("XDG_STATE_HOME").or(environment.get("LOCALAPPDATA"));
    let moved = moved.map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(moved.or_else(|| Some(environment.home()?.join(".local/state")))?.join("skillcue/trusted"))
}

fn remember(repository: &Path) {
    let Some((folder, file)) = records().zip(record_of(repository)) else { return };
    name_own_folder(&folder);
    let record = json!({"version": 1, "repository": show_path(repository)});
    if let Err(error) = write_atomic(&file, format!("{record}\n").as_bytes()) {
        terminal::warning(format!("your answer was not kept: {error}"));
    }
}

fn variable_name(text: &str) -> Result<String, &'static str> {
    match text.contains('=') {
        true => Err("expected a variable's name alone; set its value in the environment"),
        false => Ok(text.trim().into()),
    }
}
