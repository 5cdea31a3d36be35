//! Keeps two runs on one store from both paying for a record.
//!
//! A run lists the keys that it is about to pay for in a file that it keeps locked. Another run
//! that needs one of them waits until that lock is free, which it is however the first run ends.
//! Runs with no key in common, such as shards, go on side by side.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::Monitor;
use crate::files::open;
use crate::process::interrupt;

const EXTENSION: &str = "claim";

/// Given up when it is dropped.
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Claim {
    /// Waits until no other run has claimed any of `keys`, or until an interrupt.
    pub fn take(folder: &Path, keys: &HashSet<&str>, monitor: &dyn Monitor) -> io::Result<Self> {
        let mut has_told = false;
        loop {
            // Each run shows its claim before it looks, so of two, at least one sees the other.
            let claim = Self::publish(folder, keys)?;
            let Some(rival) = claim.rival(folder, keys).filter(|_| !interrupt::requested()) else {
                return Ok(claim);
            };
            drop(claim);
            // Where both have given way, chance decides which comes back first.
            let pause = || thread::sleep(Duration::from_millis(fastrand::u64(10..100)));
            pause();
            while is_held(&rival) && !interrupt::requested() {
                if !std::mem::replace(&mut has_told, true) {
                    monitor.notice("another skillcue process is running some of the same trials; waiting to reuse them");
                }
                pause();
            }
        }
    }

    fn publish(folder: &Path, keys: &HashSet<&str>) -> io::Result<Self> {
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(Vec::from_iter(keys.iter().copied()).join("\n").as_bytes())?;
        // On a disk without locks, every claim looks given up, and runs do not wait.
        let _ = file.as_file().lock_shared();
        let path = folder.join(format!("{:016x}.{EXTENSION}", fastrand::u64(..)));
        Ok(Self { _lock: file.persist(&path)?, path })
    }

    /// The claim of a live run that has one of `keys`. Those of dead runs are removed.
    fn rival(&self, folder: &Path, keys: &HashSet<&str>) -> Option<File> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let mut others = paths.filter(|path| {
            *path != self.path && path.extension().is_some_and(|end| end == EXTENSION)
        });
        others.find_map(|path| {
            let (mut file, _) = open(&path).ok()?;
            if !is_held(&file) {
                let _ = fs::remove_file(path);
                return None;
            }
            let mut claimed = String::new();
            file.read_to_string(&mut claimed).ok()?;
            claimed.lines().any(|key| keys.contains(key)).then_some(file)
        })
    }
}

fn is_held(claim: &File) -> bool {
    let tried = claim.try_lock();
    let _ = claim.unlock();
    matches!(tried, Err(TryLockError::WouldBlock))
}

impl Drop for Claim {
    fn drop(&mut self) {
        // The next run removes a claim that stays.
        let _ = fs::remove_file(&self.path);
    }
}
