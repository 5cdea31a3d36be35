//! Writes that either happen whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};
use crate::text::show_path;

/// Writes `bytes` to `path`, making its folder if need be. Permissions and symlinks are kept.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    stream_atomic(path, |file| file.write_all(bytes))
}

/// Like [`write_atomic`], for content that is too large to build in memory first.
pub fn stream_atomic(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write(path, fill).map_err(Error::writing(path))
}

/// Like [`write_atomic`], but refuses when the file no longer holds `before`.
pub fn replace_unchanged(path: &Path, before: &[u8], after: &[u8]) -> Result<()> {
    if fs::read(path).map_err(Error::writing(path))? != before {
        let message =
            format!("{} changed after it was read, so it was left alone", show_path(path));
        return Err(Error::usage(message, "run the command again"));
    }
    write_atomic(path, after)
}

fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return fill(&mut fs::File::create(path)?);
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    // `File::create_new` gives a new file the user's usual permissions; tempfile's own are 0600.
    let mut file = tempfile::Builder::new()
        .prefix(".skillcue-")
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    fill(&mut file)?;
    file.as_file().sync_data()?;
    file.persist(&target)?;
    Ok(())
}
