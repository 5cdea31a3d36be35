//! Writes that either happen whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{for_writing, read_text};
use crate::error::{Error, Result};
use crate::text::{Decoded, InputError, MIB, folder_of, show_path};

/// Writes `bytes` to `path`, making its folder if need be. A file keeps its mode, its owner and
/// its links, and a read-only one is refused.
pub fn write_atomic(path: &Path, bytes: &[u8]) -> Result<()> {
    stream_atomic(path, |file| file.write_all(bytes))
}

/// Like [`write_atomic`], for content that is too large to build in memory first.
pub fn stream_atomic(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    write(path, Box::new(fill))
}

/// Like [`write_atomic`], but refuses when the file no longer holds `before`.
pub fn replace_unchanged(path: &Path, before: &[u8], after: &[u8]) -> Result<()> {
    if fs::read(for_writing(path)?).map_err(Error::writing(path))? != before {
        let message =
            format!("{} changed after it was read, so it was left alone", show_path(path));
        return Err(Error::usage(message, "run the command again"));
    }
    write_atomic(path, after)
}

/// Gives a file that was read as `before` the text `after`, in the encoding that it had.
pub fn edit_text(path: &Path, before: &Decoded, after: &str) -> Result<()> {
    let [before, after] = [&before.text, after].map(|text| before.encoding.encode(text));
    replace_unchanged(path, &before, &after)
}

/// Writes `text`, whose lines end in LF, in the encoding and line ends of any file that it replaces.
pub fn replace_text(path: &Path, text: &str) -> Result<()> {
    match read_text(path, 64 * MIB) {
        Ok(old) if old.text.contains("\r\n") => edit_text(path, &old, &text.replace('\n', "\r\n")),
        Ok(old) => edit_text(path, &old, text),
        Err(_) => write_atomic(path, text.as_bytes()),
    }
}

/// Fails where [`write_atomic`] would, and changes nothing. Call it before anything is spent.
pub fn check_writable(path: &Path) -> Result<()> {
    let target = for_writing(path)?;
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => open_to_write(path, &target).map(drop),
        Ok(metadata) if metadata.is_dir() => {
            Err(Error::writing(path)(io::ErrorKind::IsADirectory.into()))
        }
        Ok(_) => Ok(()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::writing(path)(error)),
        Err(_) => {
            let folder = target.ancestors().find(|folder| folder.exists()).unwrap_or(&target);
            scratch_file(folder).map(drop).map_err(Error::writing(path))
        }
    }
}

type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

fn write(path: &Path, fill: Fill) -> Result<()> {
    let target = for_writing(path)?;
    let written = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => replace(&target, open_to_write(path, &target)?, fill),
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        Ok(_) => File::create(path).and_then(|mut file| fill(&mut file)),
        Err(_) => fs::create_dir_all(folder_of(&target))
            .and_then(|()| move_in(scratch_file(folder_of(&target))?, &target, fill)),
    };
    written.map_err(Error::writing(path))
}

/// Asks for the mode as well, since the system lets root write to anything.
fn open_to_write(path: &Path, target: &Path) -> Result<File> {
    if fs::metadata(target).is_ok_and(|metadata| metadata.permissions().readonly()) {
        let help = "make it writable, and run the command again";
        return Err(InputError::new(path, "is read-only, so it was left alone", help).into());
    }
    File::options().write(true).open(target).map_err(Error::writing(path))
}

fn replace(target: &Path, old: File, fill: Fill) -> io::Result<()> {
    let metadata = old.metadata()?;
    match scratch_file(folder_of(target)).ok().filter(|new| can_stand_in(new.as_file(), &metadata))
    {
        Some(new) => {
            new.as_file().set_permissions(metadata.permissions())?;
            // Windows does not replace a file that is open.
            drop(old);
            move_in(new, target, fill)
        }
        None => write_in_place(target, old, fill),
    }
}

/// A new file would part from the old one's hard links, and could not have another owner.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let has_owner = |new: Metadata| new.uid() == old.uid();
    old.nlink() == 1
        && new.metadata().is_ok_and(has_owner)
        && fchown(new, None, Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn can_stand_in(_new: &File, _old: &Metadata) -> bool {
    true
}

fn move_in(mut new: NamedTempFile, target: &Path, fill: Fill) -> io::Result<()> {
    fill(&mut new)?;
    new.as_file().sync_data()?;
    new.persist(target)?;
    Ok(())
}

/// The backup stays only if the write is cut short.
fn write_in_place(target: &Path, mut file: File, fill: Fill) -> io::Result<()> {
    let mut content = tempfile::tempfile()?;
    fill(&mut content)?;
    content.rewind()?;

    let mut builder = tempfile::Builder::new();
    let name = format!("{}.", target.file_name().unwrap_or_default().display());
    builder.prefix(&name).suffix(".backup");
    let mut backup = builder.tempfile_in(folder_of(target)).or_else(|_| builder.tempfile())?;
    io::copy(&mut File::open(target)?, &mut backup)?;
    backup.as_file().sync_data()?;

    let written = io::copy(&mut content, &mut file).and_then(|length| file.set_len(length));
    written.and_then(|()| file.sync_data()).map_err(|error| {
        backup.disable_cleanup(true);
        let message = format!("{error}; what it held is in {}", show_path(backup.path()));
        io::Error::new(error.kind(), message)
    })
}

/// `File::create_new` gives a file the user's usual permissions; tempfile's own are 0600.
fn scratch_file(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".skillcue-").make_in(folder, |path| File::create_new(path))
}
