//! The listings that sessions recorded. Most sessions have the same one, which is read once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Key, key};
use crate::transcript::Raw;

const MAX_REMEMBERED: usize = 256;

/// A skill, as a session's model was shown it.
#[derive(PartialEq, Eq, Hash)]
pub struct Listed {
    pub name: String,
    pub description: String,
    /// The listing itself shows that the description was shortened.
    pub is_cut: bool,
    pub is_builtin: bool,
    /// Of its whole entry, by the agent's own measure.
    pub size: usize,
}

/// With the path of its SKILL.md, where the listing gives one.
pub type Entry = (Listed, Option<String>);

pub struct Recorded {
    pub skills: Arc<[Arc<Listed>]>,
    /// Each SKILL.md, with its skill.
    pub files: Vec<(String, Arc<Listed>)>,
}

#[derive(Default)]
pub struct Listings(Mutex<Known>);

#[derive(Default)]
struct Known {
    by_text: FxHashMap<Key, Arc<Recorded>>,
    /// Listings that differ still share most of their skills.
    skills: FxHashSet<Arc<Listed>>,
}

impl Listings {
    pub(super) fn read(&self, text: Raw, parse: &dyn Fn(&str) -> Vec<Entry>) -> Arc<Recorded> {
        let id = key(text.bytes());
        if let Some(recorded) = self.known().by_text.get(&id) {
            return recorded.clone();
        }
        let entries = parse(&text.text());
        let (mut known, mut skills, mut files) = (self.known(), Vec::new(), Vec::new());
        for (listed, file) in entries {
            let listed = known.skills.get(&listed).cloned().unwrap_or_else(|| Arc::new(listed));
            known.skills.insert(listed.clone());
            files.extend(file.map(|file| (file, listed.clone())));
            skills.push(listed);
        }
        if known.by_text.len() == MAX_REMEMBERED {
            known.by_text.clear();
        }
        let recorded = Arc::new(Recorded { skills: skills.into(), files });
        known.by_text.insert(id, recorded.clone());
        recorded
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
