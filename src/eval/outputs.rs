//! The files of a run: what it started with, and what it left.
//!
//! Only what differs from the inputs is kept. Its content lies in one file beside the trace, so
//! that any assertion can be checked later without the agent.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::read_bytes;
use crate::suite::{Fixture, confine};
use crate::text::{MIB, Order, sha256_hex};

pub const MAX_KEPT_BYTES: u64 = 64 * MIB;
const MAX_ENTRIES: usize = 50_000;
/// What tools leave behind. It is kept last, and is no part of the work.
const BY_PRODUCTS: [&str; 8] = [
    ".git",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".venv",
    "__pycache__",
    "node_modules",
    "venv",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outputs {
    pub entries: Vec<Output>,
    /// The folder held more than could be listed or kept.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub path: String,
    pub change: Change,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Created,
    Changed,
    /// The setup script left it so, and the agent did not touch it.
    SetUp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// `start` is where its content lies among the kept bytes, unless it was past the limit.
    File {
        length: u64,
        executable: bool,
        start: Option<u64>,
    },
    Folder,
    Link(String),
    Removed,
}

/// What lies in a folder at one moment, each file with a digest. No link is followed.
#[derive(Default)]
pub struct Snapshot {
    entries: BTreeMap<String, (Kind, String)>,
    /// It has too many entries, or a folder that cannot be read.
    pub is_incomplete: bool,
}

impl Snapshot {
    pub fn of(folder: &Path) -> Self {
        let (mut entries, mut pending) = (BTreeMap::new(), VecDeque::from([String::new()]));
        let mut is_incomplete = false;
        while let Some(inner) = pending.pop_front() {
            let listed = fs::read_dir(folder.join(&inner));
            is_incomplete |= listed.is_err();
            for entry in listed.into_iter().flatten().flatten() {
                let path = format!("{inner}{}", entry.file_name().to_string_lossy());
                let Ok(metadata) = entry.metadata() else {
                    is_incomplete = true;
                    continue;
                };
                let (kind, digest) = if metadata.is_dir() {
                    pending.push_back(format!("{path}/"));
                    (Kind::Folder, String::new())
                } else if let Ok(target) = fs::read_link(entry.path()) {
                    (Kind::Link(target.to_string_lossy().into()), String::new())
                } else if metadata.is_file() {
                    let (length, executable) = (metadata.len(), is_executable(&metadata));
                    let digest = content(&entry.path()).map(sha256_hex);
                    let stamp = || format!("{:?}", metadata.modified().ok());
                    (Kind::File { length, executable, start: None }, digest.unwrap_or_else(stamp))
                } else {
                    continue;
                };
                entries.insert(path, (kind, digest));
                if entries.len() == MAX_ENTRIES {
                    return Self { entries, is_incomplete: true };
                }
            }
        }
        Self { entries, is_incomplete }
    }

    pub fn digest(&self, path: &str) -> &str {
        self.entries.get(path).map_or("", |(_, digest)| digest)
    }

    /// The paths that are new or different since `before`.
    pub fn changes_since<'a>(
        &'a self,
        before: &'a Self,
    ) -> impl Iterator<Item = (&'a str, &'a Kind)> {
        let changed =
            self.entries.iter().filter(|(path, now)| before.entries.get(*path) != Some(now));
        changed.map(|(path, (kind, _))| (path.as_str(), kind))
    }
}

/// `None` for a file that cannot be read, or is too large ever to be kept.
pub fn content(file: &Path) -> Option<Vec<u8>> {
    let (file, mut bytes) = (fs::File::open(file).ok()?, Vec::new());
    (file.metadata().ok()?.len() <= MAX_KEPT_BYTES).then_some(())?;
    file.take(MAX_KEPT_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
}

#[cfg(not(unix))]
fn is_executable(_metadata: &fs::Metadata) -> bool {
    false
}

fn is_by_product(path: &str) -> bool {
    path.split('/').any(|part| BY_PRODUCTS.contains(&part))
}

impl Output {
    /// Where its content is among the kept bytes, if it is a file that was kept.
    pub fn range(&self) -> Option<Range<usize>> {
        let Kind::File { length, start: Some(start), .. } = self.kind else { return None };
        Some(start as usize..start.saturating_add(length) as usize)
    }
}

impl Outputs {
    /// What is in `folder` now and was not when it was `filled`, with the bytes to keep. `hide`
    /// takes secrets out of a text.
    pub fn gather(
        folder: &Path,
        filled: &Snapshot,
        set_up: &Snapshot,
        hide: &dyn Fn(&str) -> String,
    ) -> (Self, Vec<u8>) {
        let now = Snapshot::of(folder);
        let mut paths: Vec<_> =
            now.entries.keys().chain(filled.entries.keys()).chain(set_up.entries.keys()).collect();
        paths.order_by_key(|path| (is_by_product(path), path.matches('/').count(), *path));
        paths.dedup();
        let (mut outputs, mut kept) =
            (Self { entries: Vec::new(), is_incomplete: now.is_incomplete }, Vec::new());
        for path in paths {
            let [first, before, after] = [filled, set_up, &now].map(|it| it.entries.get(path));
            if (first, before) == (after, after) || (after.is_none() && now.is_incomplete) {
                continue;
            }
            let change = match before {
                _ if before == after => Change::SetUp,
                None => Change::Created,
                Some(_) => Change::Changed,
            };
            let mut kind = after.map_or(Kind::Removed, |(kind, _)| kind.clone());
            if let Kind::File { length, start, .. } = &mut kind {
                let fits = kept.len() as u64 + *length <= MAX_KEPT_BYTES;
                match fits.then(|| content(&folder.join(path))).flatten() {
                    Some(bytes) => {
                        let bytes = String::from_utf8(bytes)
                            .map_or_else(|it| it.into_bytes(), |text| hide(&text).into());
                        (*start, *length) = (Some(kept.len() as u64), bytes.len() as u64);
                        kept.extend(bytes);
                    }
                    None => outputs.is_incomplete = true,
                }
            }
            outputs.entries.push(Output { path: path.clone(), change, kind });
        }
        (outputs, kept)
    }

    /// How many bytes were kept.
    pub fn length(&self) -> u64 {
        self.entries.iter().filter_map(Output::range).map(|it| it.end as u64).max().unwrap_or(0)
    }

    /// The files that the agent created, changed or removed, without the by-products of tools.
    pub fn work(&self) -> impl Iterator<Item = &Output> {
        self.entries.iter().filter(|it| {
            it.change != Change::SetUp && it.kind != Kind::Folder && !is_by_product(&it.path)
        })
    }
}

/// Where the content of the outputs of the run with this trace is kept.
pub fn content_file(trace: &Path) -> PathBuf {
    trace.with_extension("files")
}

/// That content. It is empty for a run that left none.
pub fn kept_content(trace: &Path) -> Vec<u8> {
    // Hiding a short key can make a file longer.
    read_bytes(&content_file(trace), 2 * MAX_KEPT_BYTES).unwrap_or_default()
}

/// The agent's folder as a run left it.
pub struct Folder<'a> {
    pub inputs: &'a Fixture,
    pub outputs: &'a Outputs,
    pub kept: Vec<u8>,
}

impl Folder<'_> {
    fn output(&self, path: &str) -> Option<&Output> {
        self.outputs.entries.iter().find(|output| output.path == path)
    }

    /// The files and folders in it.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        let inputs = self.inputs.keys().flat_map(|path| {
            path.match_indices('/').map(|(at, _)| &path[..at]).chain([path.as_str()])
        });
        let outputs = self.outputs.entries.iter().filter(|output| output.kind != Kind::Removed);
        outputs
            .map(|output| output.path.as_str())
            .chain(inputs.filter(|path| self.output(path).is_none()))
    }

    /// `Ok(None)` if there is no such file, and `Err` with the reason if its content was not kept.
    pub fn read(&self, path: &str) -> Result<Option<&[u8]>, String> {
        let mut path = path.to_owned();
        // As many links as anyone would chain on purpose.
        for _ in 0..4 {
            match self.output(&path) {
                Some(Output { kind: Kind::Link(target), .. }) if !target.starts_with('/') => {
                    path = confine(&format!("{path}/../{target}"))
                        .ok_or("it is a link out of the agent's folder")?;
                }
                Some(output) => return self.content(output),
                None => return Ok(self.inputs.get(&path).map(|bytes| &**bytes)),
            }
        }
        Err("it is a chain of links".into())
    }

    pub fn content(&self, output: &Output) -> Result<Option<&[u8]>, String> {
        match output.kind {
            Kind::File { .. } => {
                let too_large = || {
                    format!("it is past the limit of {} MiB of kept outputs", MAX_KEPT_BYTES / MIB)
                };
                output
                    .range()
                    .and_then(|range| self.kept.get(range))
                    .map(Some)
                    .ok_or_else(too_large)
            }
            Kind::Link(_) => Err("it is a link".into()),
            Kind::Folder | Kind::Removed => Ok(None),
        }
    }

    /// Makes `project`, which holds the inputs, as the run left it.
    pub fn restore(&self, project: &Path) -> io::Result<()> {
        for output in &self.outputs.entries {
            // The record comes from the store, which a repository may have brought.
            let Some(path) = confine(&output.path).map(|path| project.join(path)) else { continue };
            if path.ancestors().skip(1).take_while(|it| *it != project).any(Path::is_symlink) {
                continue;
            }
            if !(output.kind == Kind::Folder && path.is_dir() && !path.is_symlink()) {
                // Most often there is nothing to remove.
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
            match (&output.kind, self.content(output)) {
                (Kind::Folder, _) => fs::create_dir_all(&path)?,
                (Kind::File { executable, .. }, Ok(Some(bytes))) => {
                    fs::create_dir_all(path.parent().unwrap_or(project))?;
                    fs::write(&path, bytes)?;
                    if *executable {
                        make_executable(&path)?;
                    }
                }
                #[cfg(unix)]
                (Kind::Link(target), _) => std::os::unix::fs::symlink(target, &path)?,
                _ => {}
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn make_executable(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn make_executable(_file: &Path) -> io::Result<()> {
    Ok(())
}
