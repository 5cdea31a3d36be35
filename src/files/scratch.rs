//! Private temporary folders that do not pile up, even after `kill -9`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;

use crate::process::interrupt::Deferral;

const PREFIX: &str = "skillcue-";
const RANDOM_CHARS: usize = 6;
/// A file in the folder. It is locked while the folder is in use, and then holds [`LOCKED`].
const LOCK: &str = "lock";
const LOCKED: &[u8] = b"locked";

/// It is removed when dropped, or else by the next run that makes one.
pub struct Scratch {
    path: PathBuf,
    lock: Option<File>,
    /// Ctrl-C waits until the folder is gone.
    _deferral: Deferral,
}

impl Scratch {
    /// `purpose` becomes a part of the folder's name.
    pub fn new(purpose: &str) -> io::Result<Self> {
        Self::make(purpose, RANDOM_CHARS)
    }

    /// At the same path each time for one `name`. If anything is there already, whoever made it,
    /// the folder gets another path: it is always a new one.
    pub fn named(purpose: &str, name: &str) -> io::Result<Self> {
        Self::make(&format!("{purpose}-{name}"), 0).or_else(|_| Self::new(purpose))
    }

    fn make(purpose: &str, random_chars: usize) -> io::Result<Self> {
        static SWEEP: Once = Once::new();
        SWEEP.call_once(remove_abandoned);
        let deferral = Deferral::begin();
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let prefix = format!("{PREFIX}{purpose}{}", if random_chars > 0 { "-" } else { "" });
        let path = builder.prefix(&prefix).rand_bytes(random_chars).tempdir()?.keep();
        let mut scratch = Self { path, lock: None, _deferral: deferral };
        let lock = scratch.lock.insert(File::create(scratch.path.join(LOCK))?);
        if lock.try_lock().is_ok() {
            lock.write_all(LOCKED)?;
        }
        // Programs report resolved paths, and macOS's temporary folder lies behind a link.
        if cfg!(unix) {
            scratch.path = scratch.path.canonicalize()?;
        }
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Windows cannot remove a folder that holds an open file.
        if cfg!(windows) {
            self.lock = None;
        }
        remove(&self.path);
    }
}

/// Removes the folders that a killed run left behind: their locks are free.
fn remove_abandoned() {
    let entries = fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let lock = entry.path().join(LOCK);
        let is_ours = entry.file_type().is_ok_and(|kind| kind.is_dir())
            && fs::metadata(&lock)
                .is_ok_and(|lock| lock.is_file() && lock.len() == LOCKED.len() as u64);
        if is_ours && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            remove(&entry.path());
        }
    }
}

/// The lock goes last, so that whatever cannot be removed now is tried again by the next run.
fn remove(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut is_empty = true;
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        let path = entry.path();
        is_empty &= fs::remove_dir_all(&path).is_ok() || {
            make_writable(&path);
            fs::remove_dir_all(&path).is_ok()
        };
    }
    if is_empty {
        let _ = fs::remove_dir_all(folder);
    }
}

/// Tools such as Go leave read-only folders. No link is followed.
fn make_writable(top: &Path) {
    let mut pending = vec![top.to_owned()];
    while let Some(folder) = pending.pop() {
        #[cfg(unix)]
        let _ = fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        pending.extend(folders.map(|entry| entry.path()));
    }
}
