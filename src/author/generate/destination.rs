//! The file that new cases go to, settled before anything is spent.

use std::path::{Path, PathBuf};

use super::NewCase;
use super::yaml::{self, Comments};
use crate::error::{Error, Result};
use crate::files::{check_writable, edit_text, read_text, replace_text};
use crate::skill::Skill;
use crate::suite::{MAX_SUITE_BYTES, PromptType};
use crate::text::{Decoded, InputError, Node, parse_yaml_documents, show_path};

const NEW_SUITE: &str = "evals/triggers.yaml";
/// Where else a skill may keep a suite in our format.
const OTHER_SUITES: [&str; 3] =
    ["evals/triggers.yml", ".sklab/tests/triggers.yaml", ".skill-lab/tests/triggers.yaml"];
/// For cases that are added to a suite of another shape, which has no place for them.
const SECOND_SUITE: &str = "evals/triggers.generated.yaml";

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
    /// The suite in our format that the skill already has.
    pub fn existing(skill: &Skill) -> Option<PathBuf> {
        let mut suites = [NEW_SUITE].iter().chain(&OTHER_SUITES).map(|suite| skill.dir.join(suite));
        suites.find(|suite| is_taken(suite))
    }

    pub fn choose(skill: &Skill, if_exists: IfExists) -> Result<Self> {
        let destination = match (Self::existing(skill), if_exists) {
            (None, _) => Self { file: skill.dir.join(NEW_SUITE), action: Action::Create },
            (Some(suite), IfExists::Refuse) => return Err(already_there(&suite)),
            (Some(suite), IfExists::Replace) => Self { file: suite, action: Action::Replace },
            (Some(suite), IfExists::Append) => match Self::appending(skill, suite)? {
                Some(destination) => destination,
                None => Self::beside(skill)?,
            },
        };
        check_writable(&destination.file)?;
        Ok(destination)
    }

    /// `None` if `file` is sound, but is not this skill's list of cases in our format.
    fn appending(skill: &Skill, file: PathBuf) -> Result<Option<Self>> {
        let suite = read_text(&file, MAX_SUITE_BYTES)?;
        let documents =
            parse_yaml_documents(&suite.text).map_err(|error| error.in_file(&file, &suite.text))?;
        let [root] = &documents[..] else { return Ok(None) };
        let owner = root.get("skill").and_then(Node::text);
        let trial = NewCase { id: "a".into(), ..NewCase::new(PromptType::Implicit, "a") };
        if owner.is_some_and(|owner| !skill.answers_to(owner))
            || yaml::append(&suite.text, &[trial], &Comments::default()).is_none()
        {
            return Ok(None);
        }
        let cases = root.get("test_cases").and_then(Node::items).unwrap_or_default();
        let ids =
            cases.iter().filter_map(|case| Some(case.get("id")?.text()?.to_owned())).collect();
        Ok(Some(Self { file, action: Action::Append { suite, ids } }))
    }

    fn beside(skill: &Skill) -> Result<Self> {
        let file = skill.dir.join(SECOND_SUITE);
        if !is_taken(&file) {
            return Ok(Self { file, action: Action::Create });
        }
        Self::appending(skill, file.clone())?.ok_or_else(|| no_list(&file))
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn appends(&self) -> bool {
        matches!(self.action, Action::Append { .. })
    }

    pub fn replaces(&self) -> bool {
        matches!(self.action, Action::Replace)
    }

    /// Whether `suite` is this file, by whatever path.
    pub fn is(&self, suite: &Path) -> bool {
        self.file.canonicalize().is_ok_and(|file| suite.canonicalize().ok() == Some(file))
    }

    /// The ids in the file, whichever skill their cases test.
    pub(super) fn ids(&self) -> impl Iterator<Item = &str> + Clone {
        let ids = if let Action::Append { ids, .. } = &self.action { &ids[..] } else { &[] };
        ids.iter().map(String::as_str)
    }

    pub(in crate::author) fn write(
        &self,
        skill: &str,
        cases: &[NewCase],
        comments: &Comments,
    ) -> Result<()> {
        match &self.action {
            Action::Create if is_taken(&self.file) => Err(already_there(&self.file)),
            Action::Create | Action::Replace => {
                replace_text(&self.file, &yaml::suite(skill, cases, comments))
            }
            Action::Append { suite, .. } => {
                let after = yaml::append(&suite.text, cases, comments);
                edit_text(&self.file, suite, &after.ok_or_else(|| no_list(&self.file))?)
            }
        }
    }
}

/// A link that leads nowhere counts, or writing would create the file that it names.
fn is_taken(file: &Path) -> bool {
    file.symlink_metadata().is_ok()
}

fn no_list(file: &Path) -> Error {
    let help = "give it a top-level `test_cases:` list, or move it away";
    InputError::new(file, "has no list that cases can be added to", help).into()
}

pub(super) fn already_there(suite: &Path) -> Error {
    let help = "pass --append to add to it, or --force to replace it";
    Error::usage(format!("{} already exists", show_path(suite)), help)
}
