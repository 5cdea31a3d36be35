//! The folders that a roster's skills get when they are installed side by side.

use std::collections::{HashMap, HashSet};

use crate::skill::Skill;

const MAX_LENGTH: usize = 60;

/// In the same order. Each skill keeps its folder's name, unless another has that too.
pub fn installed_folders<'a>(skills: impl IntoIterator<Item = &'a Skill>) -> Vec<String> {
    let skills: Vec<_> = skills.into_iter().collect();
    // Some file systems ignore case.
    let mut uses = HashMap::new();
    for skill in &skills {
        *uses.entry(skill.folder_name.to_lowercase()).or_insert(0) += 1;
    }
    let is_own = |folder: &str| !folder.is_empty() && uses.get(&folder.to_lowercase()) == Some(&1);
    let is_safe = |c: char| c.is_alphanumeric() || "-_".contains(c) || (c == ':' && cfg!(unix));
    let mut made = HashSet::new();
    let folders = skills.iter().map(|skill| {
        if is_own(&skill.folder_name) {
            return skill.folder_name.clone();
        }
        let safe = skill.id.chars().map(|c| if is_safe(c) { c } else { '-' });
        let mut folder: String = safe.take(MAX_LENGTH).collect();
        while folder.is_empty() || is_own(&folder) || !made.insert(folder.to_lowercase()) {
            folder.push('_');
        }
        folder
    });
    folders.collect()
}
