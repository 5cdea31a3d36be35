//! Slash commands, which Claude Code lists among the skills and under names of the same kind.

use std::fs;
use std::path::Path;

use crate::agent::survey::{Found, Naming, Scope};
use crate::skill::{SKILL_FILE, real_path};
use crate::text::{Entry, Order};

const MAX_DEPTH: usize = 8;

/// The command in this file, or the commands in this folder.
pub fn at(path: &Path, scope: Scope, group: usize) -> Vec<Found> {
    let mut found = Vec::new();
    let mut add = |file: &Path, name: String| {
        let naming = Naming::Command { name: name.clone(), text: None };
        let command = Found::new(file.to_owned(), real_path(file), scope, group);
        found.push(Found { naming, folder: name, ..command });
    };
    if path.is_dir() && !path.join(SKILL_FILE).is_file() {
        search(path, "", MAX_DEPTH, &mut add);
    } else {
        visit(path, "", 1, &mut add);
    }
    found
}

/// A command that a manifest defines under a name. `file` is its source, or else the manifest.
pub fn spelt_out(command: &Entry, file: &Path, has_source: bool, group: usize) -> Found {
    let text = match command.value.get("description").map(|text| text.to_json()) {
        Some(description) => Some(format!("---\ndescription: {description}\n---\n")),
        None if has_source => None,
        None => Some(
            command.value.get("content").and_then(|text| text.text()).unwrap_or_default().into(),
        ),
    };
    let naming = Naming::Command { name: command.key.clone(), text };
    Found { naming, ..Found::new(file.to_owned(), real_path(file), Scope::Plugin, group) }
}

fn search(folder: &Path, prefix: &str, levels: usize, add: &mut impl FnMut(&Path, String)) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.order();
    paths.iter().for_each(|path| visit(path, prefix, levels, add));
}

/// A subfolder's name comes before those of its commands. A folder with a SKILL.md is one command.
fn visit(path: &Path, prefix: &str, levels: usize, add: &mut impl FnMut(&Path, String)) {
    let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
    if path.is_file() {
        if let Some(name) = name.strip_suffix(".md") {
            add(path, name.to_owned());
        }
    } else if path.join(SKILL_FILE).is_file() {
        add(&path.join(SKILL_FILE), name);
    } else if levels > 1 && !path.is_symlink() {
        search(path, &format!("{name}:"), levels - 1, add);
    }
}
