//! Which installed skill a path leads to. Any other SKILL.md is only a file that is worked on.

use super::listing::Recorded;
use crate::skill::SKILL_FILE;
use crate::transcript::{printed_files, simple_commands};

/// Parts of a path that show a skill to be installed for an agent, such as `.claude/skills/`.
/// Its own folder's `skills` and `plugins` count too, wherever that has been moved.
pub struct Installation(pub &'static [&'static str]);

impl Installation {
    /// The name that the agent's model knows the skill by. `path` comes from [`resolve`].
    pub(super) fn skill_at(
        &self,
        path: &str,
        agent_dir: &str,
        listing: Option<&Recorded>,
    ) -> Option<String> {
        let folder = path.strip_suffix(SKILL_FILE)?.strip_suffix('/')?;
        let name = folder.rsplit('/').next().filter(|name| !name.contains(['*', '?', '$']))?;
        let known_end = known_end(path);
        let files = listing.iter().flat_map(|listing| &listing.files);
        let is_meant =
            |file: &str| file == path || known_end.is_some_and(|end| file.ends_with(end));
        if let Some((_, listed)) = files.clone().find(|(file, _)| is_meant(file)) {
            return Some(listed.name.clone());
        }
        let in_own_folder = path
            .strip_prefix(agent_dir)
            .is_some_and(|rest| rest.starts_with("/skills/") || rest.starts_with("/plugins/"));
        if !in_own_folder && !self.0.iter().any(|part| path.contains(part)) {
            return None;
        }
        // An installed plugin lies in `cache/MARKETPLACE/PLUGIN/VERSION`.
        let plugin =
            folder.split_once("/plugins/cache/").and_then(|(_, rest)| rest.split('/').nth(1));
        if let Some(plugin) = plugin {
            return Some(format!("{plugin}:{name}"));
        }
        // A listing has where a link leads, and a skill's name need not be its folder's.
        let end = &path[(folder.len() - name.len()).saturating_sub(1)..];
        let namesakes: Vec<_> = files.filter(|(file, _)| file.ends_with(end)).collect();
        Some(if let [(_, only)] = namesakes[..] { only.name.clone() } else { name.into() })
    }
}

/// `path` from `cwd`, with `/` between its parts and no `.` or `..`. Sessions come from every
/// system, so this one's rules for paths do not apply.
pub(super) fn resolve(cwd: &str, path: &str) -> String {
    let path = path.strip_prefix("file://").unwrap_or(path);
    let is_whole = path.starts_with(['/', '\\', '~', '$']) || path.get(1..2) == Some(":");
    let start = if is_whole { "" } else { cwd.strip_prefix("file://").unwrap_or(cwd) };
    let mut resolved = String::with_capacity(start.len() + path.len() + 1);
    for part in start.split(['/', '\\']).chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => resolved.truncate(resolved.rfind('/').unwrap_or(0)),
            _ => resolved.extend(["/", part]),
        }
    }
    resolved
}

/// What follows `~` or a variable, which is still the end of the whole path.
pub(super) fn known_end(path: &str) -> Option<&str> {
    let unknown = &path[path.rfind(['~', '$'])?..];
    Some(&unknown[unknown.find('/')?..])
}

/// A SKILL.md that a tool was to print.
pub(super) struct FileRead {
    /// As the call spells it, which is how an error quotes it.
    pub written: String,
    pub path: String,
    /// Nothing ran after it, so the call's failure is its own.
    pub is_last: bool,
}

pub(super) fn read_by_script(script: &str, cwd: &str) -> Vec<FileRead> {
    let is_windows = script.contains("\\SKILL.md");
    let script = if is_windows { &script.replace('\\', "/") } else { script };
    let (mut cwd, mut reads) = (cwd.to_owned(), Vec::<FileRead>::new());
    for words in simple_commands(script).iter().filter(|words| !words.is_empty()) {
        reads.iter_mut().for_each(|read| read.is_last = false);
        if let [program, folder] = words.as_slice()
            && program == "cd"
        {
            cwd = resolve(&cwd, folder);
        }
        let files = printed_files(words).into_iter().filter(|file| file.ends_with(SKILL_FILE));
        reads.extend(files.map(|written| FileRead {
            path: resolve(&cwd, &written),
            written,
            is_last: true,
        }));
    }
    reads
}
