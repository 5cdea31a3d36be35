//! `runs/COMMAND.json` in the state folder: each case as it came out the last time that it ran.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::edits::{SkillDigests, SuiteDigests};
use super::{CaseName, TrialRecap};
use crate::error::{Error, Result};
use crate::files::{for_writing, is_tracked, read_text, write_atomic};
use crate::skill::Roster;
use crate::text::{InputError, MIB, folder_of, real_place, relative_to, resolve_path, show_path};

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

/// A stored case, with what has been edited since it ran.
pub struct DatedCase {
    pub case: CaseRecap,
    /// Their ids.
    pub edited_skills: Rc<[String]>,
    pub is_suite_edited: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    version: u64,
    cases: Vec<StoredCase>,
    /// The skills as they were in each run, by their key.
    #[serde(default)]
    skills: BTreeMap<String, SkillDigests>,
}

#[derive(Serialize, Deserialize)]
struct StoredCase {
    #[serde(flatten)]
    case: CaseRecap,
    /// Where its paths start from: the working folder of its run, seen from this record's folder.
    ran_in: Option<String>,
    skills_key: Option<String>,
    suite_digest: Option<String>,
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

    /// The latest first, and empty if the command has not run here.
    pub fn read(&self) -> Result<Vec<CaseRecap>, InputError> {
        Ok(self.seen_from_here()?.cases.into_iter().map(|stored| stored.case).collect())
    }

    /// Like [`Self::read`], for one who has the skills of `roster` now.
    pub fn read_dated(&self, roster: &Roster) -> Result<Vec<DatedCase>, InputError> {
        let Stored { cases, skills, .. } = self.seen_from_here()?;
        if cases.is_empty() {
            return Ok(Vec::new());
        }
        let (now, mut suites) = (SkillDigests::of(roster), SuiteDigests::default());
        let edited: BTreeMap<_, Rc<[String]>> =
            skills.iter().map(|(key, then)| (key, then.edited_by(&now).into())).collect();
        let dated = |StoredCase { case, skills_key, suite_digest, .. }| DatedCase {
            edited_skills: skills_key.and_then(|key| edited.get(&key).cloned()).unwrap_or_default(),
            is_suite_edited: suite_digest.is_some_and(|then| then != *suites.of(&case.file)),
            case,
        };
        Ok(cases.into_iter().map(dated).collect())
    }

    /// With paths that start from the working folder.
    fn seen_from_here(&self) -> Result<Stored, InputError> {
        let (folder, here, mut stored) = (self.real_folder(), working_folder(), self.stored()?);
        for StoredCase { case, ran_in, .. } in &mut stored.cases {
            let there = ran_in.as_ref().map(|way| resolve_path(&folder, way));
            if let Some(there) = there.filter(|there| *there != here && there.is_dir()) {
                case.move_paths(&there, &here);
            }
        }
        Ok(stored)
    }

    fn real_folder(&self) -> PathBuf {
        folder_of(&real_place(&self.file)).to_owned()
    }

    fn stored(&self) -> Result<Stored, InputError> {
        if self.file.symlink_metadata().is_err() {
            return Ok(Stored::default());
        }
        if is_tracked(&self.file) {
            let message = "is tracked by git, so it could be made up, and was not used";
            let help =
                format!("if it is your own, run `git rm --cached {}`", show_path(&self.file));
            return Err(InputError::new(&self.file, message, help));
        }
        let stored = serde_json::from_str::<Stored>(&read_text(&self.file, MAX_BYTES)?.text).ok();
        stored.filter(|stored| stored.version == VERSION).ok_or_else(|| {
            let help = "run the cases again, which rewrites it; stored trials cost nothing";
            InputError::new(&self.file, "is damaged, or from a newer version of skillcue", help)
        })
    }

    /// Replaces what is known of these cases. A run that `has_all` of its skills' cases also
    /// forgets those that have since been removed.
    pub fn record(&self, roster: &Roster, cases: Vec<CaseRecap>, has_all: bool) -> Result<()> {
        let Stored { cases: mut known, skills: mut digests, .. } =
            self.stored().unwrap_or_default();
        let skills: HashSet<_> = cases.iter().map(|case| &case.skill).collect();
        let ids: HashSet<_> = cases.iter().map(|case| (&case.skill, &case.id)).collect();
        known.retain(|StoredCase { case: old, .. }| match has_all {
            true => !skills.contains(&old.skill),
            false => !ids.contains(&(&old.skill, &old.id)),
        });
        let ran_in = Some(show_path(&relative_to(&self.real_folder(), &working_folder())));
        let (now, mut suites) = (SkillDigests::of(roster), SuiteDigests::default());
        let key = now.key();
        let still_used: HashSet<_> =
            known.iter().filter_map(|old| old.skills_key.as_ref()).collect();
        digests.retain(|key, _| still_used.contains(key));
        digests.insert(key.clone(), now);
        let cases = cases.into_iter().map(|case| StoredCase {
            ran_in: ran_in.clone(),
            skills_key: Some(key.clone()),
            suite_digest: Some(suites.of(&case.file).clone()),
            case,
        });
        let stored =
            Stored { version: VERSION, cases: cases.chain(known).collect(), skills: digests };
        // The state folder may be one of the user's own, and this is no part of it.
        let ignore_file = self.file.with_file_name(".gitignore");
        if ignore_file.symlink_metadata().is_err() {
            write_atomic(&ignore_file, b"*\n")?;
        }
        write_atomic(&self.file, &serde_json::to_vec(&stored).unwrap_or_default())
    }
}

fn working_folder() -> PathBuf {
    Path::new(".").canonicalize().unwrap_or_default()
}
