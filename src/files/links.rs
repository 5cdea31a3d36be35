//! Where a path leads, and through which links.

use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

/// Linux gives up after as many.
const MAX_LINKS: usize = 40;

/// A link on the way. Both paths are absolute, and have no link above them.
#[derive(Debug)]
pub struct Link {
    pub place: PathBuf,
    /// Where it leads in the end.
    pub target: PathBuf,
}

#[derive(Debug)]
pub struct Route {
    /// Absolute, with every link resolved. It need not exist.
    pub end: PathBuf,
    pub links: Vec<Link>,
}

impl Route {
    /// Unlike `canonicalize`, this also follows a link to a file that is yet to be written.
    pub fn of(path: &Path) -> io::Result<Self> {
        let start = if path.is_absolute() { PathBuf::new() } else { env::current_dir()? };
        let (mut links, mut budget) = (Vec::new(), MAX_LINKS);
        let end = follow(start, path, &mut links, &mut budget)?;
        Ok(Self { end: as_on_disk(end), links })
    }
}

fn follow(
    mut at: PathBuf,
    path: &Path,
    links: &mut Vec<Link>,
    budget: &mut usize,
) -> io::Result<PathBuf> {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(at.pop()),
            Component::Prefix(_) | Component::RootDir => at.push(part),
            Component::Normal(name) => {
                at.push(name);
                let Ok(text) = fs::read_link(&at) else { continue };
                let too_many = || io::Error::other("its symbolic links form a loop");
                *budget = budget.checked_sub(1).ok_or_else(too_many)?;
                at.pop();
                let place = as_on_disk(at.clone()).join(name);
                at = as_on_disk(follow(at, &text, links, budget)?);
                links.push(Link { place, target: at.clone() });
            }
        }
    }
    Ok(at)
}

/// Windows and macOS have several spellings for one path, and only equal ones compare as equal.
fn as_on_disk(path: PathBuf) -> PathBuf {
    if cfg!(target_os = "linux") {
        return path;
    }
    let respell = |start: &Path| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.iter().chain(rest).collect())
    };
    path.ancestors().find_map(respell).unwrap_or_else(|| path.clone())
}
