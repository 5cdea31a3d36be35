//! `runs/COMMAND.json` in the state folder: each case as it came out the last time that it ran.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseName, TrialRecap};
use crate::error::{Error, Result};
use crate::files::{for_writing, is_tracked, read_text, write_atomic};
use crate::skill::{Roster, Skill};
use crate::text::{
    Digest, InputError, MIB, folder_of, real_place, relative_to, resolve_path, show_path,
};

const FOLDER: &str = "runs";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1024 * MIB;

/// One case on one runtime and model.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CaseRecap {
    /// The command that ran it, such as `trigger`.
    pub command: String,
    pub timestamp: String,
    pub skill: String,
    pub id: String,
    pub prompt: String,
    /// The suite, and the line in it.
    pub file: String,
    pub line: usize,
    pub runtime: String,
    pub model: Option<String>,
    /// The command's own word, such as `fail` or `error`.
    pub verdict: String,
    pub passed: bool,
    /// What was expected and what happened, in a sentence.
    pub outcome: String,
    /// What `eval` concluded of the skill, from all the cases of that run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conclusion: Option<String>,
    /// A hash of the skill's SKILL.md as it was then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skill_digest: Option<String>,
    /// Why it did not pass, where the evidence shows that.
    pub cause: Option<String>,
    pub help: Option<String>,
    /// The command that runs the failures again.
    pub rerun: Option<String>,
    /// In the order that they ran.
    pub trials: Vec<TrialRecap>,
}

impl CaseRecap {
    /// For a reader in `here`, of a case that ran in `there`.
    fn move_paths(&mut self, there: &Path, here: &Path) {
        let traces = self.trials.iter_mut().filter_map(|trial| trial.trace.as_mut());
        for path in traces.chain([&mut self.file]).filter(|path| Path::new(path).is_relative()) {
            *path = show_path(&relative_to(here, &resolve_path(there, &*path)));
        }
        let way = show_path(&relative_to(here, there));
        let way = shlex::try_quote(&way).unwrap_or_default();
        self.rerun = self.rerun.take().map(|command| format!("cd {way} && {command}"));
    }

    pub fn name(&self) -> CaseName<'_> {
        CaseName { skill: &self.skill, id: &self.id, prompt: &self.prompt }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    cases: Vec<StoredCase>,
}

#[derive(Serialize, Deserialize)]
struct StoredCase {
    #[serde(flatten)]
    case: CaseRecap,
    /// Where its paths start from: the working folder of its run, seen from this record's folder.
    ran_in: Option<String>,
}

/// One command's record.
pub struct LastRun {
    file: PathBuf,
}

impl LastRun {
    /// Those that keep one.
    pub const COMMANDS: [&str; 2] = ["trigger", "eval"];

    pub fn of(command: &str, state_dir: &Path) -> Self {
        Self { file: state_dir.join(FOLDER).join(format!("{command}.json")) }
    }

    /// Removes the records that no run has written to for `age`: they hold transcripts too.
    pub fn prune(state_dir: &Path, age: Duration) -> Result<()> {
        let folder = for_writing(&state_dir.join(FOLDER))?;
        let files = Self::COMMANDS.map(|command| folder.join(format!("{command}.json")));
        for file in &files {
            let written = file.symlink_metadata().and_then(|metadata| metadata.modified());
            if written.is_ok_and(|time| time.elapsed().unwrap_or_default() >= age) {
                fs::remove_file(file).map_err(Error::writing(file))?;
                if !files.iter().any(|other| other.exists()) {
                    let _ = fs::remove_file(folder.join(".gitignore"));
                }
            }
        }
        Ok(())
    }

    /// The latest first, and empty if the command has not run here. Paths start from the working folder.
    pub fn read(&self) -> Result<Vec<CaseRecap>, InputError> {
        let (folder, here) = (self.real_folder(), working_folder());
        let cases = self.stored()?.into_iter().map(|StoredCase { mut case, ran_in }| {
            let there = ran_in.map(|way| resolve_path(&folder, way));
            if let Some(there) = there.filter(|there| *there != here && there.is_dir()) {
                case.move_paths(&there, &here);
            }
            case
        });
        Ok(cases.collect())
    }

    fn real_folder(&self) -> PathBuf {
        folder_of(&real_place(&self.file)).to_owned()
    }

    fn stored(&self) -> Result<Vec<StoredCase>, InputError> {
        if self.file.symlink_metadata().is_err() {
            return Ok(Vec::new());
        }
        if is_tracked(&self.file) {
            let message = "is tracked by git, so it could be made up, and was not used";
            let help =
                format!("if it is your own, run `git rm --cached {}`", show_path(&self.file));
            return Err(InputError::new(&self.file, message, help));
        }
        let stored = serde_json::from_str::<Stored>(&read_text(&self.file, MAX_BYTES)?.text).ok();
        stored.filter(|stored| stored.version == VERSION).map(|stored| stored.cases).ok_or_else(
            || {
                let help = "run the cases again, which rewrites it; stored trials cost nothing";
                InputError::new(&self.file, "is damaged, or from a newer version of skillcue", help)
            },
        )
    }

    /// Replaces what is known of these cases. A run that `has_all` of its skills' cases also
    /// forgets those that have since been removed.
    pub fn record(&self, roster: &Roster, mut cases: Vec<CaseRecap>, has_all: bool) -> Result<()> {
        for of_skill in cases.chunk_by_mut(|a, b| a.skill == b.skill) {
            let digest = Some(skill_digest(roster, &of_skill[0].skill));
            of_skill.iter_mut().for_each(|case| case.skill_digest.clone_from(&digest));
        }
        let mut known = self.stored().unwrap_or_default();
        let skills: HashSet<_> = cases.iter().map(|case| &case.skill).collect();
        let ids: HashSet<_> = cases.iter().map(|case| (&case.skill, &case.id)).collect();
        known.retain(|StoredCase { case: old, .. }| match has_all {
            true => !skills.contains(&old.skill),
            false => !ids.contains(&(&old.skill, &old.id)),
        });
        let ran_in = Some(show_path(&relative_to(&self.real_folder(), &working_folder())));
        let cases = cases.into_iter().map(|case| StoredCase { case, ran_in: ran_in.clone() });
        let cases = cases.chain(known).collect();
        // The state folder may be one of the user's own, and this is no part of it.
        let ignore_file = self.file.with_file_name(".gitignore");
        if ignore_file.symlink_metadata().is_err() {
            write_atomic(&ignore_file, b"*\n")?;
        }
        let bytes = serde_json::to_vec(&Stored { version: VERSION, cases }).unwrap_or_default();
        write_atomic(&self.file, &bytes)
    }
}

/// The skill that a case names, or for `PLUGIN:*` all the skills of that plugin.
pub fn skills_named<'a>(roster: &'a Roster, name: &str) -> Vec<&'a Skill> {
    let Some(plugin) = name.strip_suffix(":*") else { return Vec::from_iter(roster.get(name)) };
    let is_its = |skill: &&Skill| skill.plugin.as_ref().is_some_and(|own| own.name == plugin);
    roster.skills.iter().filter(is_its).collect()
}

/// The value of [`CaseRecap::skill_digest`] for the skill of this name as it is now.
pub fn skill_digest(roster: &Roster, name: &str) -> String {
    let mut digest = Digest::default();
    for skill in skills_named(roster, name) {
        digest.add(skill.text.replace('\r', ""));
    }
    digest.hex()[..16].to_owned()
}

fn working_folder() -> PathBuf {
    Path::new(".").canonicalize().unwrap_or_default()
}
