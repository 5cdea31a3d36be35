//! Searching one skills folder as an agent does.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::skill::{SKILL_FILE, real_path};
use crate::text::Order;

/// How far an agent searches below a skills folder.
pub struct Reach {
    /// How many folders down a skill may lie.
    pub depth: usize,
    /// Whether it goes on searching among a skill's own files.
    pub enters_skills: bool,
    pub skips: fn(&str) -> bool,
    /// Whether `NAME.md` at the top of the folder is a skill to it.
    pub loads_flat_files: bool,
}

impl Reach {
    pub const ONE_LEVEL: Self =
        Self { depth: 1, enters_skills: false, skips: |_| false, loads_flat_files: false };
    /// For the agents that set no limit.
    pub const ANY_DEPTH: usize = 32;
}

/// A folder in a search.
pub struct Spot {
    pub dir: PathBuf,
    pub real: PathBuf,
    /// From the skills folder, with `/` on every system.
    pub below: String,
}

/// The skills' folders in order, and the files and dead links at the top of `folder`.
pub fn skills_in(folder: &Path, reach: &Reach) -> (Vec<Spot>, Vec<PathBuf>) {
    let top = Spot { dir: folder.to_owned(), real: real_path(folder), below: String::new() };
    let (folders, others) = children(&top, reach);
    let below = folders.into_par_iter().flat_map_iter(|spot| search(spot, reach, reach.depth));
    let mut skills: Vec<_> = below.collect();
    if reach.enters_skills && others.iter().any(|file| file.ends_with(SKILL_FILE)) {
        skills.insert(0, top);
    }
    (skills, others)
}

fn search(spot: Spot, reach: &Reach, levels: usize) -> Vec<Spot> {
    let is_skill = holds_skill(&spot.dir);
    let goes_on = levels > 1 && (reach.enters_skills || !is_skill);
    let folders = if goes_on { children(&spot, reach).0 } else { Vec::new() };
    let below = folders.into_iter().flat_map(|child| search(child, reach, levels - 1));
    is_skill.then_some(spot).into_iter().chain(below).collect()
}

/// The folders to search in `spot`, and the paths in it that are no folders.
fn children(spot: &Spot, reach: &Reach) -> (Vec<Spot>, Vec<PathBuf>) {
    let (mut folders, mut others) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(&spot.dir).into_iter().flatten().flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        let (dir, name) = (entry.path(), entry.file_name());
        let real = match kind.is_symlink() {
            false if kind.is_dir() => Some(spot.real.join(&name)),
            true if dir.is_dir() => link_target(&dir, spot),
            _ => {
                others.push(dir);
                continue;
            }
        };
        let name = name.to_string_lossy();
        if let Some(real) = real.filter(|_| !(reach.skips)(&name)) {
            let slash = if spot.below.is_empty() { "" } else { "/" };
            folders.push(Spot { dir, real, below: [&spot.below, slash, &name].concat() });
        }
    }
    folders.order_by(|a, b| a.below.cmp(&b.below));
    others.order();
    (folders, others)
}

/// A link may lead anywhere, so it is followed only where it plainly leads to skills. One that
/// leads back up is followed only from the top, where a repository links itself in as a skill.
fn link_target(link: &Path, from: &Spot) -> Option<PathBuf> {
    let real = link.canonicalize().ok()?;
    if from.real.starts_with(&real) {
        return (from.below.is_empty() && holds_skill(link)).then_some(real);
    }
    let mut entries = fs::read_dir(link).into_iter().flatten().flatten();
    let leads_to_skills = holds_skill(link)
        || link.join("skills").is_dir()
        || entries.any(|entry| holds_skill(&entry.path()));
    leads_to_skills.then_some(real)
}

fn holds_skill(dir: &Path) -> bool {
    dir.join(SKILL_FILE).is_file()
}
