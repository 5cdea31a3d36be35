//! Reads the listing in a session file. Older versions have it within the project's instructions,
//! and give each path in full.

use crate::agent::history::{Entry, Listed};

/// Over budget, Codex cuts all the long descriptions to within this many characters of each other.
const LEVEL: usize = 4;
/// So many descriptions of the greatest length that stop short are no chance.
const LEAST_CUT: usize = 3;

pub fn listed(text: &str) -> Vec<Entry> {
    let items = || text.lines().filter_map(|line| line.strip_prefix("- "));
    let roots: Vec<_> = items()
        .filter_map(|item| item.strip_prefix('`')?.strip_suffix('`')?.split_once("` = `"))
        .collect();
    let entry = |item: &str| {
        let (words, file) = item.strip_suffix(')')?.rsplit_once(" (file: ")?;
        let (name, description) = words.split_once(": ").or_else(|| words.rsplit_once(':'))?;
        let (first, rest) = file.split_once('/').unwrap_or_default();
        let root = roots.iter().find(|(short, _)| *short == first);
        let file = root.map_or_else(|| file.into(), |(_, root)| format!("{root}/{rest}"));
        let file = file.replace('\\', "/");
        let listed = Listed {
            name: name.into(),
            description: description.trim().into(),
            is_cut: description.ends_with("..."),
            is_builtin: file.contains("/.system/"),
            size: "- \n".len() + item.len(),
        };
        Some((listed, Some(format!("/{}", file.trim_start_matches('/')))))
    };
    let mut entries: Vec<Entry> = items().filter_map(entry).collect();
    mark_levelled(entries.iter_mut().map(|(listed, _)| listed).collect());
    entries
}

/// Codex leaves no mark where it cuts for its budget.
fn mark_levelled(mut skills: Vec<&mut Listed>) {
    let length = |skill: &Listed| skill.description.chars().count();
    let longest = skills.iter().map(|skill| length(skill)).max().unwrap_or(0);
    skills.retain(|skill| length(skill) > 0 && length(skill) + LEVEL >= longest);
    let stops_short = |skill: &&&mut Listed| !skill.description.ends_with(['.', '!', '?', '。']);
    if skills.iter().filter(stops_short).count() >= LEAST_CUT {
        skills.into_iter().for_each(|skill| skill.is_cut = true);
    }
}
