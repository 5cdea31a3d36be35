//! From a roster to its cases.

use std::fs::{File, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::owner::Owners;
use super::read::{self, Reading};
use super::source::{Likelihood, Source};
use super::{Suites, merge};
use crate::skill::{Roster, SKILL_FILE, Walk};
use crate::text::{MIB, folders_up_to_git_root, read_text, resolve_path};

/// For the message that no case was found.
pub const SEARCHED: &str = "suites are JSON, YAML or CSV files of labelled prompts anywhere under the \
    path, such as a skill's evals/triggers.yaml, .skill-lab/tests/triggers.yaml, \
    .sklab/tests/triggers.yaml or tests/routing.json";

pub(super) const MAX_SUITE_BYTES: u64 = 64 * MIB;
/// A file that nothing else marks as a suite is parsed only if one of these is in its first bytes.
const MARKERS: [&str; 7] =
    ["trigger", "skill", "expect", "should", "activat", "positive", "negative"];
/// A large one needs one of these as well: parsing takes many times a file's size in memory.
const PROMPT_MARKERS: [&str; 4] = ["prompt", "quer", "should", "trigger"];
const LARGE_BYTES: u64 = 4 * MIB;
const SNIFFED_BYTES: u64 = 32 * 1024;

/// Reads the suites of the roster's tested skills: `files` if there are any, else all that it finds.
pub fn load(roster: &Roster, files: &[PathBuf]) -> Suites {
    if !files.is_empty() {
        let owners = Owners::new(roster, &[], &[]);
        let tops = tops(&owners, &roster.roots);
        let sources: Vec<_> =
            files.iter().map(|file| Source::given(file, &owners, &tops)).collect();
        return merge::merge(
            roster,
            sources.par_iter().filter_map(|source| read_file(source, &owners)).collect(),
        );
    }
    let beyond = Beyond::search(roster);
    let owners = Owners::new(roster, &beyond.walk.skill_files, &beyond.walk.fixture_skill_files);
    let tops = tops(&owners, &beyond.tops);
    let read_found = |file: &PathBuf| read_file(&Source::found(file, &owners, &tops)?, &owners);
    let mut readings: Vec<_> = roster.data_files.par_iter().filter_map(read_found).collect();
    let further = beyond.walk.data_files.par_iter().filter_map(read_found);
    readings.par_extend(further.map(Reading::without_strays));
    merge::merge(roster, readings)
}

/// What `--suite FILE` would give if `file` held `text`.
#[cfg(any(test, feature = "internals"))]
pub fn load_text(roster: &Roster, file: &Path, text: &str) -> Suites {
    let owners = Owners::new(roster, &[], &[]);
    let source = Source::given(file, &owners, &tops(&owners, &roster.roots));
    merge::merge(roster, read::read(&source, &owners, text).into_iter().collect())
}

fn tops(owners: &Owners, folders: &[PathBuf]) -> FxHashSet<PathBuf> {
    folders.iter().map(|folder| owners.absolute(folder)).collect()
}

fn read_file(source: &Source, owners: &Owners) -> Option<Reading> {
    let is_claimed = source.likelihood >= Likelihood::Suite;
    if !is_claimed && !read::is_plugin_eval(&source.path) && !has_marker(&source.path) {
        return None;
    }
    match read_text(&source.path, MAX_SUITE_BYTES) {
        Ok(decoded) => read::read(source, owners, &decoded.text),
        Err(error) => Reading::unreadable(source, error),
    }
}

fn has_marker(path: &Path) -> bool {
    let mut head = Vec::with_capacity(SNIFFED_BYTES as usize);
    // Opening a named pipe would wait for ever.
    let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) else { return false };
    if File::open(path).and_then(|file| file.take(SNIFFED_BYTES).read_to_end(&mut head)).is_err() {
        return false;
    }
    // Without its zero bytes, ASCII in UTF-16 is ASCII.
    head.retain(|byte| (1..0x80).contains(byte));
    head.make_ascii_lowercase();
    let head = String::from_utf8_lossy(&head);
    let has = |markers: &[&str]| markers.iter().any(|marker| head.contains(marker));
    has(&MARKERS) && (metadata.len() < LARGE_BYTES || has(&PROMPT_MARKERS))
}

/// The rest of the repository, when a path is a skill or a `skills` folder: suites often lie beside those.
#[derive(Default)]
struct Beyond {
    tops: Vec<PathBuf>,
    /// With only the data files that the roster does not have.
    walk: Walk,
}

impl Beyond {
    fn search(roster: &Roster) -> Self {
        let working_dir = std::env::current_dir().unwrap_or_default();
        let absolute = |path: &PathBuf| resolve_path(&working_dir, path);
        let mut beyond = Self::default();
        let mut searched: FxHashSet<_> = roster.roots.iter().map(absolute).collect();
        for root in &roster.roots {
            let is_part = absolute(root).ends_with("skills") || root.join(SKILL_FILE).is_file();
            let Some(top) = is_part.then(|| folders_up_to_git_root(root)?.pop()).flatten() else {
                beyond.tops.push(root.clone());
                continue;
            };
            if searched.insert(absolute(&top)) {
                beyond.walk.absorb(Walk::of(&top));
                beyond.tops.push(top);
            }
        }
        if !beyond.walk.data_files.is_empty() {
            let known: FxHashSet<_> = roster.data_files.iter().map(absolute).collect();
            beyond.walk.data_files.retain(|file| !known.contains(&absolute(file)));
        }
        beyond
    }
}
