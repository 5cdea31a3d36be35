//! Reading files that may have come with a repository.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::for_reading;
use crate::text::{Decoded, InputError, MIB};

/// Reads a text file of at most `limit` bytes.
pub fn read_text(path: &Path, limit: u64) -> Result<Decoded, InputError> {
    Decoded::from_bytes(read_bytes(path, limit)?).ok_or_else(|| {
        InputError::new(path, "is not text in UTF-8, UTF-16 or Windows-1252", "save it as UTF-8")
    })
}

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let (file, length) = open(path)?;
    if length > limit {
        let message = format!("is larger than the limit of {} MiB", limit / MIB);
        let help = "split it, or move bulky content to other files";
        return Err(InputError::new(path, message, help));
    }
    let mut bytes = Vec::with_capacity(length as usize + 1);
    file.take(limit).read_to_end(&mut bytes).map_err(unreadable(path))?;
    Ok(bytes)
}

/// Opens a regular file, and tells its length.
pub fn open(path: &Path) -> Result<(File, u64), InputError> {
    let not_a_file = || InputError::new(path, "is not a regular file", "give the path of a file");
    let file = match open_without_links(path) {
        Some(file) => file,
        None => {
            for_reading(path)?;
            // Opening a named pipe would wait for ever.
            if !fs::metadata(path).map_err(unreadable(path))?.is_file() {
                return Err(not_a_file());
            }
            File::open(path).map_err(unreadable(path))?
        }
    };
    let metadata = file.metadata().map_err(unreadable(path))?;
    if metadata.is_file() { Ok((file, metadata.len())) } else { Err(not_a_file()) }
}

/// Most paths have no link in them, and Linux can show that in the call that opens them.
#[cfg(target_os = "linux")]
fn open_without_links(path: &Path) -> Option<File> {
    use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};
    let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK | OFlags::NOCTTY;
    openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok().map(File::from)
}

#[cfg(not(target_os = "linux"))]
fn open_without_links(_path: &Path) -> Option<File> {
    None
}

fn unreadable(path: &Path) -> impl Fn(io::Error) -> InputError + '_ {
    move |error| {
        let help = "check the path and its permissions";
        InputError::new(path, format!("cannot be read: {error}"), help)
    }
}
