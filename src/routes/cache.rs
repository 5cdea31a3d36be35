//! Results of batch runs, stored by the hash of each SKILL.md in the form that Mtest-skill uses.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{RouteVerdict, Row, js};
use crate::error::{Error, Result};
use crate::files::{is_tracked, read_text, write_atomic};
use crate::text::{MIB, sha256_hex};

const FOLDER: &str = ".qe/mtest-cache";
const VERSION: u32 = 1;

/// What a hit gives back.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stored {
    pub verdict: RouteVerdict,
    pub accuracy: f64,
    pub timestamp: String,
}

impl Stored {
    pub fn new(verdict: RouteVerdict, accuracy: f64, timestamp: &str) -> Self {
        Self { verdict, accuracy, timestamp: timestamp.into() }
    }

    fn is_plausible(&self) -> bool {
        (0.0..=1.0).contains(&self.accuracy) && humantime::parse_rfc3339(&self.timestamp).is_ok()
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    skill_path: String,
    content_hash: String,
    #[serde(flatten)]
    result: Stored,
    /// Of all else that the result depends on.
    fingerprint: String,
    format_version: u32,
}

pub struct Cache<'a> {
    pub root: &'a Path,
}

impl Cache<'_> {
    fn file(&self, content_hash: &str) -> PathBuf {
        self.root.join(FOLDER).join(format!("{}.json", content_hash.trim_start_matches("sha256:")))
    }

    /// Anything amiss with an entry makes it a miss, and so does its having come with a clone.
    pub fn get(&self, content_hash: &str, fingerprint: &str) -> Option<Stored> {
        let file = self.file(content_hash);
        let text = read_text(&file, MIB).ok().filter(|_| !is_tracked(&file))?.text;
        let entry: Entry = serde_json::from_str(&text).ok()?;
        let is_current = entry.format_version == VERSION
            && entry.content_hash == content_hash
            && entry.fingerprint == fingerprint;
        (is_current && entry.result.is_plausible()).then_some(entry.result)
    }

    pub fn put(&self, row: &Row, fingerprint: &str) -> Result<()> {
        let file = self.file(&row.content_hash);
        let entry = Entry {
            skill_path: row.skill.clone(),
            content_hash: row.content_hash.clone(),
            result: Stored::new(row.verdict, row.accuracy, &row.timestamp),
            fingerprint: fingerprint.into(),
            format_version: VERSION,
        };
        let json = serde_json::to_string_pretty(&entry).map_err(std::io::Error::from);
        write_atomic(&file, (json.map_err(Error::writing(&file))? + "\n").as_bytes())
    }
}

/// `sha256:` and the hash of the canonical text.
pub fn content_hash(text: &str) -> String {
    format!("sha256:{}", sha256_hex(canonical_text(text)))
}

/// `text` with LF line ends, no trailing blanks, and one LF at its end.
pub fn canonical_text(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r']).map(|line| line.trim_end_matches([' ', '\t']));
    [lines.collect::<Vec<_>>().join("\n").trim_end_matches(js::is_space), "\n"].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_that_of_the_original() {
        let hash = "sha256:8f0d41fbe7486f5c82df9aa724023430d1df0c49b0fedbfd2ad4fbb171888522";
        assert_eq!(content_hash("---\r\nname: demo  \r\n---\r\nBody\t\r\n\r\n"), hash);
        assert_eq!(content_hash("---\rname: demo\r---\nBody\u{feff}"), hash);
    }
}
