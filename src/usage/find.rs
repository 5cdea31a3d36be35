//! Lists an agent's session files, without opening any.

use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::report::PassedOver;
use crate::agent::history::HistorySpec;

/// Deeper than any agent goes. It also ends a loop of links.
const MAX_DEPTH: usize = 6;

/// An agent only appends, so a file that last changed before `since` has nothing from after it.
pub fn session_files(
    agent_dir: &Path,
    spec: &HistorySpec,
    since: Option<SystemTime>,
    passed_over: &mut PassedOver,
) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for root in spec.folders.iter().map(|folder| agent_dir.join(folder)) {
        let mut pending = vec![(root.clone(), 0)];
        while let Some((folder, depth)) = pending.pop() {
            let entries = match fs::read_dir(&folder) {
                Ok(entries) => entries,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                Err(error) => {
                    passed_over.unreadable(&folder, &error);
                    continue;
                }
            };
            for entry in entries.flatten() {
                let path = entry.path();
                if !is_json_lines(&path) {
                    let is_folder =
                        |kind: fs::FileType| kind.is_dir() || (kind.is_symlink() && path.is_dir());
                    if depth < MAX_DEPTH && entry.file_type().is_ok_and(is_folder) {
                        pending.push((path, depth + 1));
                    }
                } else if path.strip_prefix(&root).is_ok_and(spec.is_session) {
                    match is_due(&entry, since) {
                        Ok(is_due) => files.extend(is_due.then_some(path)),
                        Err(error) => passed_over.unreadable(&path, &error),
                    }
                }
            }
        }
    }
    files
}

fn is_json_lines(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    name.strip_suffix(b".zst").unwrap_or(name).ends_with(b".jsonl")
}

fn is_due(entry: &DirEntry, since: Option<SystemTime>) -> io::Result<bool> {
    if since.is_none() && entry.file_type()?.is_file() {
        return Ok(true);
    }
    let metadata = fs::metadata(entry.path())?;
    if since.is_some_and(|since| metadata.modified().is_ok_and(|changed| changed < since)) {
        return Ok(false);
    }
    // Opening a named pipe would wait for ever.
    if metadata.is_file() { Ok(true) } else { Err(io::Error::other("it is not a regular file")) }
}
