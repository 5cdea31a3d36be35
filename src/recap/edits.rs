//! Hashes of what a run depended on, by which a stored result is known to predate an edit.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::files::read_text;
use crate::skill::Roster;
use crate::text::{Digest, MIB};

const MAX_SUITE_BYTES: u64 = 64 * MIB;

/// The SKILL.md of every installed skill, by its id: any of them can take a prompt.
#[derive(Serialize, Deserialize)]
pub struct SkillDigests(BTreeMap<String, String>);

impl SkillDigests {
    pub fn of(roster: &Roster) -> Self {
        Self(roster.skills.iter().map(|skill| (skill.id.clone(), digest(&skill.text))).collect())
    }

    /// A name for the whole, under which the cases of many runs share it.
    pub fn key(&self) -> String {
        digest(&serde_json::to_string(self).unwrap_or_default())
    }

    /// A skill that only one side has is left out, as other paths may have been given.
    pub fn edited_by(&self, now: &Self) -> Vec<String> {
        let is_edited =
            |(id, then): &(&String, &String)| now.0.get(*id).is_some_and(|now| now != *then);
        self.0.iter().filter(is_edited).map(|(id, _)| id.clone()).collect()
    }
}

/// Reads each suite once, however many cases it has.
#[derive(Default)]
pub struct SuiteDigests(HashMap<String, String>);

impl SuiteDigests {
    pub fn of(&mut self, file: &str) -> &String {
        self.0.entry(file.into()).or_insert_with(|| {
            let text = read_text(Path::new(file), MAX_SUITE_BYTES).map(|read| read.text);
            digest(&text.unwrap_or_default())
        })
    }
}

fn digest(text: &str) -> String {
    let mut digest = Digest::default();
    digest.add(text.replace('\r', ""));
    digest.hex()[..16].to_owned()
}
