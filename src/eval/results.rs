//! Knows the results of earlier runs among other files, so that no trial is given them.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::files::open;
use crate::skill::{Roster, SKILL_FILE, real_path};
use crate::text::Order;

/// How the reports of earlier runs start, ours and skill-creator's.
const RESULT_MARKS: [&str; 6] = [
    "\"kind\": \"eval\"",
    "<!-- skillcue eval -->",
    "content=\"skillcue ",
    "<testsuites name=\"skillcue\"",
    "\"driver\": {\n          \"name\": \"skillcue\"",
    "\"runs_per_configuration\"",
];
/// Those of skill-creator's `grading.json`. A skill may have a file of its own by that name.
const GRADING_KEYS: [&str; 2] = ["\"passed\"", "\"evidence\""];
const MARK_BYTES: usize = 800;
/// The console's report has no fixed start, but it has both of these.
const CONSOLE_MARKS: [&str; 2] = ["  The skill loaded in ", "  A trial takes "];
const CONSOLE_BYTES: u64 = 16_000;

/// Workspaces and saved reports that lie in a skill or a plugin, and would be installed with it.
pub fn earlier_results(roster: &Roster) -> Vec<PathBuf> {
    const DEPTH: usize = 3;
    let plugins = roster.skills.iter().filter_map(|skill| Some(&skill.plugin.as_ref()?.dir));
    let mut tops: Vec<_> = roster
        .skills
        .iter()
        .map(|skill| &skill.dir)
        .chain(plugins)
        .map(|dir| real_path(dir))
        .collect();
    tops.order();
    tops.dedup();
    let (mut pending, mut found): (Vec<_>, _) =
        (tops.iter().map(|top| (top.clone(), 1)).collect(), Vec::new());
    while let Some((folder, depth)) = pending.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if (is_folder && iteration_number(&name).is_some()) || (!is_folder && is_report(&path))
            {
                found.push(path);
            } else if is_folder
                && depth < DEPTH
                && !name.starts_with('.')
                && name != "node_modules"
                && !tops.contains(&path)
            {
                pending.push((path, depth + 1));
            }
        }
    }
    found
}

/// `None` unless a folder of this name is one of a workspace.
pub fn iteration_number(name: &str) -> Option<u32> {
    name.strip_prefix("iteration-")?.parse().ok()
}

pub fn is_report(file: &Path) -> bool {
    let mut bytes = Vec::new();
    if file.ends_with(SKILL_FILE)
        || !open(file).is_ok_and(|(it, _)| it.take(CONSOLE_BYTES).read_to_end(&mut bytes).is_ok())
    {
        return false;
    }
    let text = String::from_utf8_lossy(&bytes);
    let start = &text[..text.floor_char_boundary(MARK_BYTES)];
    let is_annotations = start.starts_with("::") && start.contains("title=eval.");
    match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        _ if is_annotations => true,
        _ if file.ends_with("grading.json") => GRADING_KEYS.iter().all(|key| text.contains(key)),
        "json" | "md" | "html" | "htm" | "xml" | "sarif" => {
            RESULT_MARKS.iter().any(|mark| start.contains(mark))
        }
        "txt" | "log" | "" => CONSOLE_MARKS.iter().all(|mark| text.contains(mark)),
        _ => false,
    }
}
