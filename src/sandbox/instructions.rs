//! A fixture's CLAUDE.md, AGENTS.md or GEMINI.md, with which authors steer skills.

use std::collections::HashSet;
use std::path::Path;

use crate::agent::Agent;
use crate::suite::Fixture;
use crate::text::resolve_path;

/// An agent reads these wherever they lie in a project, and the files that they import.
const IMPORTERS: [&str; 4] = ["agents.md", "agents.override.md", "claude.md", "gemini.md"];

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
        path.starts_with(".claude/rules/")
            || IMPORTERS.iter().any(|name| Path::new(&path).ends_with(name))
    };
    // It stands for the trial's project, whose place is not known yet.
    let project = Path::new("/skillcue/trial/project");
    let mut pending: Vec<_> = fixture.keys().filter(is_importer).collect();
    let mut seen: HashSet<_> = pending.iter().copied().collect();
    while let Some(file) = pending.pop() {
        let folder = project.join(file).with_file_name("");
        for mention in mentions(&String::from_utf8_lossy(&fixture[file])) {
            let path = Path::new(&mention);
            let target = resolve_path(&folder, path);
            let leaves = match path.has_root() {
                // Projects write `@/components` for their own folders, and it imports nothing.
                true => {
                    path.is_file() || ["/proc", "/dev"].iter().any(|own| target.starts_with(own))
                }
                false => path.starts_with("~") || !target.starts_with(project),
            };
            if leaves {
                return Some((file, mention));
            }
            let imported = fixture.keys().find(|path| project.join(path) == target);
            pending.extend(imported.filter(|path| seen.insert(path)));
        }
    }
    None
}

/// The paths that follow an `@` at the start of a word, each also without what may end a sentence.
fn mentions(text: &str) -> Vec<String> {
    let text = text.replace("\\ ", "\0");
    let words = text.split_whitespace().filter_map(|word| {
        word.trim_start_matches(|c: char| c != '@' && c != '`' && !c.is_alphanumeric())
            .strip_prefix('@')
    });
    let spellings = words.flat_map(|word| {
        let path = word.split('#').next().unwrap_or(word);
        [word, path.trim_end_matches(|c: char| !c.is_alphanumeric())]
    });
    spellings.filter(|path| !path.is_empty()).map(|path| path.replace('\0', " ")).collect()
}
