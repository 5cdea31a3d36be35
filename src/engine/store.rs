//! Paid records on disk: `trials/KEY/NAME.json`, with their traces in `traces/v1/`.
//!
//! Each entry is a file of its own that appears whole, under a name that no other run can choose.
//! So runs may share a store, and a killed run loses only what was still running. An entry that git
//! tracks may have come with a clone, and is not believed.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::{Monitor, Stop, stream_file};
use crate::error::{Error, Result};
use crate::files::{for_writing, is_tracked, open, read_bytes, write_atomic};
use crate::sandbox::Memory;
use crate::text::{MIB, Order, folder_of, git_root, show_from_here, show_path};
use crate::transcript::Stream;

const IGNORE_FILE: &str = ".gitignore";
const TRIALS: &str = "trials";
const PREFLIGHTS: &str = "preflights";
const TRACES: &str = "traces/v1";
const CLAIMS: &str = "runs";
const MAX_ENTRY_BYTES: u64 = 1024 * MIB;
/// How much is kept of each part of a failed attempt's trace.
const TAIL_BYTES: u64 = MIB;

/// `.skillcue` at the git root above `path`, else in `path`.
pub fn state_dir(path: &Path) -> PathBuf {
    let folder = if path.is_file() { path.parent().unwrap_or(path) } else { path };
    let Some(root) = git_root(&Path::new(".").join(folder)) else {
        return folder.join(".skillcue");
    };
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    root.strip_prefix(here).unwrap_or(&root).join(".skillcue")
}

/// What an attempt leaves in the store. Its fields lie beside the entry's version and key.
pub trait Record: Serialize + DeserializeOwned + Send {
    /// The form that is written. Every earlier one is read too, and later ones are passed over.
    const VERSION: u64;
}

pub struct Store {
    dir: PathBuf,
    is_tracked: OnceLock<bool>,
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    version: u64,
    key: String,
    #[serde(flatten)]
    record: T,
}

/// Names one record in the store.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    key: String,
    /// Each `--no-cache` run starts a generation, which later runs prefer.
    pub(super) generation: u32,
    name: String,
}

impl Slot {
    /// Names sort by age.
    pub(super) fn new(key: &str, generation: u32) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        Self {
            key: key.into(),
            generation,
            name: format!("{generation}-{now:014x}-{:08x}", fastrand::u32(..)),
        }
    }

    /// Whether [`Self::new`] could have made `name`. A link can put the store among other files.
    fn is_name(name: &str) -> bool {
        matches!(name.split('-').collect::<Vec<_>>()[..], [generation, time, random]
            if generation.parse::<u32>().is_ok() && is_hex(time, 14) && is_hex(random, 8))
    }
}

fn is_hex(text: &str, least_digits: usize) -> bool {
    text.len() >= least_digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What `prune` removed and kept.
#[derive(Debug, Default)]
pub struct Pruned {
    pub removed: usize,
    pub kept: usize,
    pub bytes: u64,
}

impl Store {
    /// Writes nothing until something is about to be paid for.
    pub fn at(dir: PathBuf) -> Self {
        Self { dir, is_tracked: OnceLock::new() }
    }

    /// Makes sure that records can be kept, before any is paid for.
    pub(super) fn create(&self) -> Result<()> {
        let own_folders = [TRIALS, TRACES, PREFLIGHTS, CLAIMS].map(|part| self.dir.join(part));
        for folder in own_folders.iter().chain([&self.dir]) {
            for_writing(&folder.join(IGNORE_FILE))?;
        }
        let create = || {
            let was_empty =
                fs::read_dir(&self.dir).map_or(true, |mut entries| entries.next().is_none());
            own_folders.iter().try_for_each(fs::create_dir_all)?;
            if was_empty {
                hide_from_git(&self.dir)?;
            } else if !self.dir.join(IGNORE_FILE).exists() {
                // A `--state-dir` may hold the user's own files, which must not vanish from git.
                own_folders.iter().try_for_each(|folder| hide_from_git(folder))?;
            }
            // A full disk still takes an empty file.
            own_folders
                .iter()
                .try_for_each(|folder| tempfile::tempfile_in(folder)?.write_all(b"\n"))
        };
        create().map_err(|error| self.unwritable(&error))
    }

    /// Waits until no other run is paying for records under `keys`, and then keeps others from it.
    pub(super) fn claim(&self, keys: &HashSet<&str>, monitor: &dyn Monitor) -> Result<Claim> {
        Claim::take(&self.dir.join(CLAIMS), keys, monitor).map_err(|error| self.unwritable(&error))
    }

    fn unwritable(&self, error: &io::Error) -> Error {
        let Stop { message, help, .. } = self.write_failure(error);
        Error::unmeasured(message, help)
    }

    /// Why no further attempt starts: it would be paid for, and then lost.
    pub(super) fn write_failure(&self, error: &io::Error) -> Stop {
        let message =
            format!("cannot write to the store in {}: {error}", show_from_here(&self.dir));
        Stop::new(message, "check its permissions and the free space, or pass --state-dir DIR")
    }

    /// Tells that git tracks some of the entries, if it does.
    pub(super) fn tracking_notice(&self) -> Option<String> {
        let dir = show_from_here(&self.dir);
        self.has_tracked_entries().then(|| {
            format!(
                "the trials in {dir} that git tracks are not used, as they could be forged; \
                 if they are your own, run `git rm -r --cached {dir}`"
            )
        })
    }

    fn has_tracked_entries(&self) -> bool {
        let trials = self.dir.join(TRIALS);
        *self.is_tracked.get_or_init(|| trials.exists() && is_tracked(&trials))
    }

    /// The records under `key`: the newest generation first, and the oldest first within it.
    pub(super) fn slots(&self, key: &str) -> Vec<Slot> {
        let entries = fs::read_dir(self.dir.join(TRIALS).join(key)).into_iter().flatten().flatten();
        let slots = entries.filter_map(|entry| {
            let name = entry.file_name().to_str()?.strip_suffix(".json")?.to_owned();
            Some(Slot { key: key.into(), generation: name.split('-').next()?.parse().ok()?, name })
        });
        let is_believed =
            |slot: &Slot| !self.has_tracked_entries() || !is_tracked(&self.entry_file(slot));
        let mut slots: Vec<_> = slots.filter(is_believed).collect();
        slots.order_by_key(|slot| (Reverse(slot.generation), slot.name.clone()));
        slots
    }

    /// `Ok(None)` for an entry that is gone or from a later skillcue; `Err` names a damaged one.
    pub(super) fn read<R: Record>(&self, slot: &Slot) -> Result<Option<R>, String> {
        let file = self.entry_file(slot);
        let Ok(bytes) = read_bytes(&file, MAX_ENTRY_BYTES) else { return Ok(None) };
        match serde_json::from_slice::<Entry<R>>(&bytes) {
            Ok(entry) if (1..=R::VERSION).contains(&entry.version) && entry.key == slot.key => {
                Ok(Some(entry.record))
            }
            _ if serde_json::from_slice::<serde_json::Value>(&bytes)
                .is_ok_and(|entry| entry["version"].as_u64() > Some(R::VERSION)) =>
            {
                Ok(None)
            }
            _ => Err(show_path(&file)),
        }
    }

    pub(super) fn save<R: Record>(&self, slot: &Slot, record: &R) -> io::Result<()> {
        let file =
            for_writing(&self.entry_file(slot)).map_err(|error| io::Error::other(error.message))?;
        let unfinished = file.with_extension("part");
        fs::create_dir_all(self.dir.join(TRIALS).join(&slot.key))?;
        fs::write(
            &unfinished,
            serde_json::to_vec(&Entry { version: R::VERSION, key: slot.key.clone(), record })?,
        )?;
        fs::rename(unfinished, file)
    }

    /// Marks an entry as used now, so that `prune` keeps it. A read-only store is still usable.
    pub(super) fn touch(&self, slot: &Slot) {
        let Ok(file) = for_writing(&self.entry_file(slot)) else { return };
        let file = File::options().append(true).open(file);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// An entry that cannot be removed does no harm: the next run passes over it too.
    pub(super) fn discard(&self, slot: &Slot) {
        for file in self.trace_parts(slot).into_iter().chain([self.entry_file(slot)]) {
            if for_writing(folder_of(&file)).is_ok() {
                let _ = fs::remove_file(file);
            }
        }
    }

    /// Cuts the trace of a failed attempt to its last lines, which show why it failed.
    pub(super) fn keep_tail(&self, slot: &Slot) {
        let cut = |path: &Path| {
            let (mut file, length) = open(path).ok()?;
            file.seek(SeekFrom::Start(length.checked_sub(TAIL_BYTES)?)).ok()?;
            let mut tail = Vec::new();
            file.read_to_end(&mut tail).ok()?;
            let first_break = memchr::memchr(b'\n', &tail).filter(|at| at + 1 < tail.len());
            fs::write(path, &tail[first_break.map_or(0, |at| at + 1)..]).ok()
        };
        for path in self.trace_parts(slot) {
            cut(&path);
        }
    }

    fn trace_parts(&self, slot: &Slot) -> [PathBuf; 3] {
        let trace = self.trace_file(slot);
        [Stream::Events, Stream::Session, Stream::Stderr].map(|part| stream_file(&trace, part))
    }

    pub fn trace_file(&self, slot: &Slot) -> PathBuf {
        self.dir.join(TRACES).join(format!("{}.jsonl", slot.name))
    }

    fn entry_file(&self, slot: &Slot) -> PathBuf {
        self.dir.join(TRIALS).join(&slot.key).join(format!("{}.json", slot.name))
    }

    /// Removes the trials that have not been used for `age`, and traces that belong to no trial.
    pub fn prune(&self, age: Duration) -> Result<Pruned> {
        for part in [TRIALS, TRACES] {
            for_writing(&self.dir.join(part))?;
        }
        let children = |folder: &Path| {
            fs::read_dir(folder).into_iter().flatten().flatten().collect::<Vec<_>>()
        };
        let trial_of = |file: &fs::DirEntry| {
            file.file_name().to_string_lossy().split('.').next().unwrap_or_default().to_owned()
        };
        let mut pruned = Pruned::default();
        let mut remove_if_old = |file: &fs::DirEntry| -> Result<bool> {
            let Ok(metadata) = file.metadata() else { return Ok(false) };
            let unused_for =
                metadata.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default();
            let is_old = metadata.is_file() && unused_for >= age && Slot::is_name(&trial_of(file));
            if is_old {
                fs::remove_file(file.path()).map_err(Error::writing(&file.path()))?;
                pruned.bytes += metadata.len();
            }
            Ok(is_old)
        };
        let (mut kept, mut removed) = (HashSet::new(), 0);
        let is_key = |key: &&fs::DirEntry| {
            key.file_type().is_ok_and(|kind| kind.is_dir())
                && is_hex(&key.file_name().to_string_lossy(), 32)
        };
        for key in children(&self.dir.join(TRIALS)).iter().filter(is_key) {
            for entry in children(&key.path()) {
                if remove_if_old(&entry)? {
                    removed += 1
                } else {
                    kept.insert(trial_of(&entry));
                }
            }
            // This fails, as it should, while the folder holds anything.
            let _ = fs::remove_dir(key.path());
        }
        for trace in
            children(&self.dir.join(TRACES)).iter().filter(|trace| !kept.contains(&trial_of(trace)))
        {
            remove_if_old(trace)?;
        }
        Ok(Pruned { removed, kept: kept.len(), ..pruned })
    }
}

impl Memory for Store {
    fn recall(&self, key: &str) -> Option<Vec<u8>> {
        let file = self.dir.join(PREFLIGHTS).join(format!("{key}.json"));
        read_bytes(&file, MAX_ENTRY_BYTES).ok().filter(|_| !is_tracked(&file))
    }

    /// A read-only store is still usable: the preflight is then made on every run.
    fn remember(&self, key: &str, record: &[u8]) {
        let file = self.dir.join(PREFLIGHTS).join(format!("{key}.json"));
        let _ = self.create().and_then(|()| write_atomic(&file, record));
    }
}

/// Leaves alone whatever is there already, be it a link.
fn hide_from_git(folder: &Path) -> io::Result<()> {
    match File::create_new(folder.join(IGNORE_FILE)) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created?.write_all(b"*\n"),
    }
}
