//! An agent's rules for reading and listing skills, by version.

use super::layout::Layout;
use super::reading::Rules;
use super::{Agent, Reading, Survey};
use crate::skill::{Roster, Skill};
use crate::text::version_key;

/// The rules that an agent has left behind.
pub(super) struct Earlier {
    /// The version on which they were observed.
    pub observed: &'static str,
    /// The first version that is taken to have the next rules.
    pub before: &'static str,
    pub reading: Rules,
    pub layout: Layout,
}

/// The rules of one version of an agent.
#[derive(Clone, Copy)]
pub struct Edition {
    agent: Agent,
    earlier: Option<&'static Earlier>,
}

impl Agent {
    /// With no version, or one that cannot be read, the current rules.
    pub(crate) fn edition(self, version: Option<&str>) -> Edition {
        let holds = |rules: &&Earlier| version.is_some_and(|own| is_before(own, rules.before));
        Edition { agent: self, earlier: self.spec().earlier.iter().find(holds) }
    }

    /// What to say, once, of a version that lists names only.
    pub(crate) fn names_only_note(self) -> String {
        format!(
            "{} shows its model only the names of skills, so descriptions have no effect there",
            self.title()
        )
    }

    /// Why skillcue cannot work with this version, and what to do about it.
    pub(crate) fn refusal_of(self, version: &str) -> Option<(String, String)> {
        let spec = self.spec();
        let first = spec.features.unsupported_from?;
        (version_key(version) >= version_key(first)).then(|| {
            let (title, package, tested) = (self.title(), spec.package, spec.tested_version);
            (
                format!("{title} {version} is not supported: skillcue works with versions before {first}"),
                format!("install one with `npm install -g {package}@{tested}`, or choose another agent"),
            )
        })
    }
}

impl Edition {
    /// The version on which these rules were observed.
    pub fn version(self) -> &'static str {
        self.earlier.map_or(self.agent.spec().tested_version, |rules| rules.observed)
    }

    pub(crate) fn is_current(self) -> bool {
        self.earlier.is_none()
    }

    /// Whether the model gets each skill's name and no description.
    pub fn lists_names_only(self) -> bool {
        self.layout().names_only
    }

    /// [`Agent::read`], by these rules.
    pub fn read(self, skill: &Skill) -> Reading {
        let mut reading = self.agent.read(skill);
        self.revise(&mut reading, skill);
        reading
    }

    pub(super) fn layout(self) -> &'static Layout {
        self.earlier.map_or(self.agent.layout(), |rules| &rules.layout)
    }

    /// Reads the files again that `survey` read by the current rules.
    pub(super) fn revise_all(self, survey: &mut Survey, roster: &Roster) {
        for entry in survey.entries.iter_mut().filter(|_| self.earlier.is_some()) {
            let of_roster = || roster.skills.get(entry.role.skill()?);
            if let Some(skill) = entry.content.as_deref().or_else(of_roster) {
                self.revise(&mut entry.reading, skill);
            }
        }
    }

    /// A reading that the skill's place or a setting decided is the same in every version.
    fn revise(self, reading: &mut Reading, skill: &Skill) {
        if let Some(rules) = self.earlier.filter(|_| *reading == self.agent.read_installed(skill)) {
            *reading = rules.reading.read(skill);
        }
    }
}

/// False for a version that cannot be read, which is taken to be the current one.
pub(super) fn is_before(version: &str, other: &str) -> bool {
    let key = version_key(version);
    !key.is_empty() && key < version_key(other)
}
