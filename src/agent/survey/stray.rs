//! What lies where a skill or a skills folder should, and is neither.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Reach, Survey};
use crate::agent::{Agent, Cause};
use crate::error::Result;
use crate::files::read_text;
use crate::skill::{Roster, SKILL_FILE, Skill, link_in_text};
use crate::text::{InputError, folder_of, show_path};

const MAX_LINK_BYTES: u64 = 4096;

#[derive(Clone, Debug)]
pub struct Stray {
    pub path: PathBuf,
    pub cause: Cause,
    /// False for a Markdown file with no description, which may be just a document.
    is_surely_a_skill: bool,
}

impl Stray {
    pub fn help(&self) -> String {
        match self.cause {
            Cause::FlatFile if !self.path.ends_with(SKILL_FILE) => {
                format!("move it to {}", show_path(&self.path.with_extension("").join(SKILL_FILE)))
            }
            _ => self.cause.help().unwrap_or_default().to_owned(),
        }
    }

    /// Like [`Roster::require_skills`], but names what lies where a skill should, if anything does.
    pub fn require_skills(roster: Roster) -> Result<Roster> {
        let agents = Agent::ALL.into_iter().filter(|_| roster.skills.is_empty());
        let strays = agents.flat_map(|agent| Survey::of(&roster, agent).strays);
        match strays.min_by_key(|stray| !stray.blocks()) {
            Some(stray) => {
                let message = format!("is not a skill, because {}", stray.cause);
                Err(InputError::new(&stray.path, message, stray.help()).into())
            }
            None => roster.require_skills(),
        }
    }

    /// Whether a skill is sure to be lost by it.
    pub fn blocks(&self) -> bool {
        self.cause == Cause::FlatFile && self.is_surely_a_skill
    }

    /// What the skill would have been called.
    pub fn name(&self) -> String {
        let stem = self.path.file_stem().filter(|stem| *stem != "skills" && *stem != "SKILL");
        stem.map_or_else(|| show_path(&self.path), |stem| stem.to_string_lossy().into_owned())
    }
}

/// The strays among `others`, the paths in a skills folder that are no folders. If the skills
/// folder is no folder itself, it is the stray, or else the agent's folder above it is.
pub fn in_folder(folder: &Path, others: &[PathBuf], reach: &Reach, has_skills: bool) -> Vec<Stray> {
    if !folder.is_dir() {
        return broken_link(folder)
            .or_else(|| broken_link(folder_of(folder)))
            .into_iter()
            .collect();
    }
    let flat = |path| flat_file(path, reach, has_skills);
    let visible = others.iter().filter(|path| !file_name(path).starts_with('.'));
    visible
        .filter_map(|path| broken_link(path).or_else(|| archive(path)).or_else(|| flat(path)))
        .collect()
}

/// One that lies beside its own source is only a build of it, as `pdf-1.2.skill` is of `pdf`.
fn archive(path: &Path) -> Option<Stray> {
    let stem = path.file_name()?.to_str()?.strip_suffix(".skill")?;
    let name = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let name =
        ["-v", "_v", "-", "_"].iter().find_map(|mark| name.strip_suffix(mark)).unwrap_or(stem);
    let is_lost = ![stem, name].iter().any(|name| path.with_file_name(name).is_dir());
    is_lost.then(|| Stray { path: path.to_owned(), cause: Cause::Archive, is_surely_a_skill: true })
}

fn broken_link(path: &Path) -> Option<Stray> {
    let cause = match fs::metadata(path) {
        Err(_) => Cause::DeadLink { target: show_path(&fs::read_link(path).ok()?) },
        Ok(metadata) if metadata.is_file() => {
            let text = read_text(path, MAX_LINK_BYTES).ok()?.text;
            Cause::LinkAsText { target: link_in_text(path, &text)?.to_owned() }
        }
        Ok(_) => return None,
    };
    // A link to a document is no skill, broken or not.
    let is_document = path.extension().is_some_and(|end| end == "md" || end == "json");
    (!is_document).then(|| Stray { path: path.to_owned(), cause, is_surely_a_skill: true })
}

fn flat_file(path: &Path, reach: &Reach, has_skills: bool) -> Option<Stray> {
    let name = file_name(path);
    let stem = name.strip_suffix(".md").filter(|_| !reach.loads_flat_files)?;
    // README.md, `_shared.md` and `index.md` are about the skills, and `pdf.md` beside `pdf/` too.
    let is_about_skills = !stem.contains(char::is_lowercase) && stem.contains(char::is_uppercase)
        || stem.starts_with('_')
        || ["readme", "index", "template"].iter().any(|word| stem.to_lowercase().contains(word))
        || path.with_extension("").join(SKILL_FILE).is_file();
    let is_passed_over = if name == SKILL_FILE { !reach.enters_skills } else { !is_about_skills };
    let skill = is_passed_over.then(|| Skill::read(path).ok()).flatten()?;
    let is_named = !has_skills || skill.frontmatter.text("name").is_some();
    let is_surely_a_skill = !skill.description.is_empty() && is_named;
    (!skill.description.is_empty() || !has_skills).then(|| Stray {
        path: path.to_owned(),
        cause: Cause::FlatFile,
        is_surely_a_skill,
    })
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
