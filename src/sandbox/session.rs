//! Follows the session file that an agent writes while it runs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::transcript::JsonLines;

pub struct SessionTail<'a> {
    /// `None` for an agent whose events say everything.
    folder: Option<PathBuf>,
    file: Option<File>,
    lines: JsonLines<'a>,
}

impl<'a> SessionTail<'a> {
    pub fn new(folder: Option<PathBuf>, secrets: &'a [String]) -> Self {
        Self { folder, file: None, lines: JsonLines::new(secrets) }
    }

    /// Hands over the entries that were added since the last call.
    pub fn catch_up(&mut self, on_entry: impl FnMut(&Value, &str)) {
        if self.file.is_none() {
            self.file = self.folder.as_deref().and_then(open_session);
        }
        if let Some(file) = &mut self.file {
            self.lines.read(file, on_entry);
        }
    }
}

/// The home is new for each run, so it holds one session, at some depth.
fn open_session(folder: &Path) -> Option<File> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| match entry.file_type().ok()? {
        kind if kind.is_dir() => open_session(&entry.path()),
        _ if entry.path().extension()? == "jsonl" => File::open(entry.path()).ok(),
        _ => None,
    })
}
