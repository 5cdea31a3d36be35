//! The file that new cases go to, settled before anything is spent.

use std::path::{Path, PathBuf};

use super::NewCase;
use super::yaml::{self, Comments};
use crate::edit::{replace_unchanged, write_atomic};
use crate::error::{Error, Result};
use crate::skill::Skill;
use crate::suite::PromptType;
use crate::text::{Decoded, InputError, MIB, parse_yaml, read_text, show_path};

const NEW_SUITE: &str = "evals/triggers.yaml";
/// Where else a skill may keep a suite in our format.
const OTHER_SUITES: [&str; 3] =
    ["evals/triggers.yml", ".sklab/tests/triggers.yaml", ".skill-lab/tests/triggers.yaml"];
const MAX_SUITE_BYTES: u64 = 64 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfExists {
    Refuse,
    Replace,
    Append,
}

pub struct Destination {
    file: PathBuf,
    action: Action,
}

enum Action {
    Create,
    Replace,
    Append { suite: Decoded, ids: Vec<String> },
}

impl Destination {
    pub fn choose(skill: &Skill, if_exists: IfExists) -> Result<Self> {
        let file = skill.dir.join(NEW_SUITE);
        let suites = [NEW_SUITE].iter().chain(&OTHER_SUITES).map(|suite| skill.dir.join(suite));
        match (suites.into_iter().find(|suite| suite.exists()), if_exists) {
            (None, _) => Ok(Self { file, action: Action::Create }),
            (Some(suite), IfExists::Refuse) => Err(already_there(&suite)),
            (Some(suite), IfExists::Replace) => Ok(Self { file: suite, action: Action::Replace }),
            (Some(suite), IfExists::Append) => Self::appending(suite),
        }
    }

    fn appending(file: PathBuf) -> Result<Self> {
        let suite = read_text(&file, MAX_SUITE_BYTES)?;
        let root = parse_yaml(&suite.text).map_err(|error| error.in_file(&file, &suite.text))?;
        let cases = root.get("test_cases").and_then(|list| list.items()).unwrap_or_default();
        let ids =
            cases.iter().filter_map(|case| Some(case.get("id")?.text()?.to_owned())).collect();
        let trial = NewCase { id: "a".into(), ..NewCase::new(PromptType::Implicit, "a") };
        appended(&file, &suite, &[trial], &Comments::default())?;
        Ok(Self { file, action: Action::Append { suite, ids } })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn appends(&self) -> bool {
        matches!(self.action, Action::Append { .. })
    }

    /// Whether the cases in `suite` are about to go.
    pub fn replaces(&self, suite: &Path) -> bool {
        matches!(self.action, Action::Replace)
            && suite.canonicalize().ok() == self.file.canonicalize().ok()
    }

    /// The ids in the file, whichever skill their cases test.
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        let ids = if let Action::Append { ids, .. } = &self.action { &ids[..] } else { &[] };
        ids.iter().map(String::as_str)
    }

    pub(super) fn write(&self, skill: &str, cases: &[NewCase], comments: &Comments) -> Result<()> {
        match &self.action {
            Action::Create if self.file.exists() => Err(already_there(&self.file)),
            Action::Create | Action::Replace => {
                write_atomic(&self.file, yaml::suite(skill, cases, comments).as_bytes())
            }
            Action::Append { suite, .. } => {
                let after = appended(&self.file, suite, cases, comments)?;
                let [before, after] = [&suite.text, &after].map(|text| suite.encoding.encode(text));
                replace_unchanged(&self.file, &before, &after)
            }
        }
    }
}

fn appended(
    file: &Path,
    suite: &Decoded,
    cases: &[NewCase],
    comments: &Comments,
) -> Result<String> {
    let help = "give it a top-level `test_cases:` list, or pass --force to replace it";
    yaml::append(&suite.text, cases, comments)
        .ok_or_else(|| InputError::new(file, "has no list that cases can be added to", help).into())
}

fn already_there(suite: &Path) -> Error {
    let help = "pass --append to add to it, or --force to replace it";
    Error::usage(format!("{} already exists", show_path(suite)), help)
}
