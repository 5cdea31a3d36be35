//! A fixture's CLAUDE.md, AGENTS.md or GEMINI.md, with which authors steer skills.

use std::collections::HashSet;
use std::path::Path;

use crate::agent::{Agent, PROJECT, mentions};
use crate::suite::Fixture;
use crate::text::show_path;

/// An agent reads these wherever they lie in a project, and the files that they import.
const IMPORTERS: [&str; 6] = [
    "agents.md",
    "agents.override.md",
    "claude.local.md",
    "claude.md",
    "copilot-instructions.md",
    "gemini.md",
];

/// The files of `fixture` that `agent` reads as instructions, once it is told to read any.
pub fn instruction_files(agent: Agent, fixture: &Fixture) -> Vec<&str> {
    let names = agent.spec().features.instruction_files;
    let paths = fixture.keys().map(String::as_str);
    paths.filter(|path| names.iter().any(|name| Path::new(path).ends_with(name))).collect()
}

/// The first file of instructions that imports something from outside the trial, and that import.
pub fn outside_import(fixture: &Fixture) -> Option<(&str, String)> {
    let is_importer = |path: &&String| {
        let path = path.to_lowercase();
        path.contains(".claude/rules/")
            || IMPORTERS.iter().any(|name| Path::new(&path).ends_with(name))
    };
    let project = Path::new(PROJECT);
    let mut pending: Vec<_> = fixture.keys().filter(is_importer).collect();
    let mut seen: HashSet<_> = pending.iter().copied().collect();
    while let Some(file) = pending.pop() {
        let folder = project.join(file).with_file_name("");
        for mention in mentions(&String::from_utf8_lossy(&fixture[file])) {
            if let Some(path) = mention.outside(&folder) {
                return Some((file, path.into()));
            }
            let imported = mention.targets(&folder).filter_map(|target| {
                Some(fixture.get_key_value(&show_path(target.strip_prefix(project).ok()?))?.0)
            });
            pending.extend(imported.filter(|path| seen.insert(path)));
        }
    }
    None
}
