//! Copies of traces in the place where Skill Lab's users look for them.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::engine::stream_file;
use crate::error::{Error, Result};
use crate::files::{for_writing, open};
use crate::text::{folder_of, sha256_hex};
use crate::transcript::Stream;

const MAX_NAME_CHARS: usize = 48;

/// `ID.jsonl` for a case's first trial, then `ID.2.jsonl` and so on.
pub fn file_name(id: &str, label: Option<&str>, trial: usize) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let safe: String =
        id.chars().take(MAX_NAME_CHARS).map(|c| if is_safe(c) { c } else { '_' }).collect();
    let mut name = safe.trim_start_matches('.').replace("..", "_");
    // Ids that differ must not come to share a file.
    if name != id || name.is_empty() {
        name = format!("{name}-{}", &sha256_hex(id)[..8]);
    }
    let suffixes = label
        .map(|label| label.replace(|c| !is_safe(c), "-"))
        .into_iter()
        .chain((trial > 1).then(|| trial.to_string()));
    suffixes.fold(name, |name, suffix| format!("{name}.{suffix}")) + ".jsonl"
}

/// Copies a trace and its standard error.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let folder = for_writing(folder_of(to))?;
    let copy = |stream| {
        let (from, to) = (stream_file(from, stream), stream_file(to, stream));
        // Copying onto a link would write wherever it leads.
        if to.symlink_metadata().is_ok() {
            fs::remove_file(&to)?;
        }
        let (mut from, _) = open(&from).map_err(|error| io::Error::other(error.message))?;
        io::copy(&mut from, &mut File::create_new(to)?).map(drop)
    };
    fs::create_dir_all(folder)
        .and_then(|()| [Stream::Events, Stream::Stderr].into_iter().try_for_each(copy))
        .map_err(Error::writing(to))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_stays_one_file_name() {
        assert_eq!(file_name("explicit-1", None, 1), "explicit-1.jsonl");
        assert_eq!(file_name("a", Some("codex"), 2), "a.codex.2.jsonl");
        for id in ["../../x", "/etc/x", "..", "", "a\\b", "C:x", &"é".repeat(500)] {
            let name = file_name(id, None, 1);
            assert!(
                !name.contains(['/', '\\', ':']) && !name.starts_with('.') && name.len() < 255,
                "{name}"
            );
        }
        assert_ne!(file_name("a/b", None, 1), file_name("a:b", None, 1));
    }
}
