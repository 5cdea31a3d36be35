//! The files that come with a skill.

use std::ffi::OsStr;
use std::fs::{self, FileType};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::read_text;
use crate::skill::Skill;
use crate::text::{MIB, Order, show_path};

const SCRIPT_FOLDERS: [&str; 3] = ["bin", "hooks", "scripts"];
const NOT_THE_SKILLS_OWN: [&str; 5] =
    ["__pycache__", "node_modules", "site-packages", "vendor", "venv"];
const MAX_DEPTH: usize = 8;

#[derive(Debug, Default)]
pub struct Bundle {
    /// The names at the top, and whether each is a folder.
    top: Vec<(String, bool)>,
    pub scripts: Vec<Script>,
}

#[derive(Debug)]
pub struct Script {
    pub file: Arc<str>,
    pub path: PathBuf,
    pub name: String,
    pub language: Language,
    pub text: String,
}

/// A Markdown file that the skill has the agent read.
#[derive(Debug)]
pub struct Document {
    pub file: Arc<str>,
    pub path: PathBuf,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Shell,
    PowerShell,
    Python,
    JavaScript,
    Ruby,
    Sql,
}

impl Bundle {
    pub fn read(skill: &Skill) -> Self {
        let mut bundle = Self::default();
        let mut files = Vec::new();
        let children = skill.children();
        let top = children.iter().filter_map(|(name, kind)| entry(&skill.dir, name, *kind));
        for (name, path, is_folder) in top {
            if !is_folder {
                files.extend(Language::of_extension(&path).map(|_| path));
            } else if SCRIPT_FOLDERS.contains(&name.as_str()) {
                files.extend(files_under(&path, &["test", "tests"]));
            }
            bundle.top.push((name, is_folder));
        }
        files.order();
        bundle.scripts = files.iter().filter_map(|file| Script::read(file)).collect();
        bundle
    }

    pub fn has_folder(&self, name: &str) -> bool {
        self.top.iter().any(|(other, is_folder)| *is_folder && other == name)
    }

    /// Whether there is nothing but the SKILL.md.
    pub fn is_empty(&self) -> bool {
        self.top.len() <= 1
    }

    /// False where a path is plainly not in the skill, which saves asking the disk.
    pub fn may_hold(&self, path: &str) -> bool {
        let first = path.split('/').next().unwrap_or_default();
        first.starts_with('.')
            || first.contains(['*', '?', '['])
            || !first.is_ascii()
            || self.top.iter().any(|(name, _)| name == first)
    }
}

/// The name and path of a child of `dir` that is not hidden, and whether it leads to a folder.
fn entry(dir: &Path, name: &OsStr, kind: FileType) -> Option<(String, PathBuf, bool)> {
    let name = name.to_str().filter(|name| !name.starts_with('.'))?;
    let path = dir.join(name);
    let is_folder = kind.is_dir() || (kind.is_symlink() && path.is_dir());
    Some((name.into(), path, is_folder))
}

/// The files at any depth under `dir`, but for those under linked, installed or `skipped` folders.
pub fn files_under(dir: &Path, skipped: &[&str]) -> Vec<PathBuf> {
    let (mut files, mut pending) = (Vec::new(), vec![(dir.to_owned(), 0)]);
    while let Some((folder, depth)) = pending.pop() {
        let children = fs::read_dir(&folder).into_iter().flatten().flatten();
        let entries = children.filter_map(|c| entry(&folder, &c.file_name(), c.file_type().ok()?));
        for (name, path, is_folder) in entries {
            let is_skipped =
                || NOT_THE_SKILLS_OWN.iter().chain(skipped).any(|other| *other == name);
            if !is_folder {
                files.push(path);
            } else if depth < MAX_DEPTH && !is_skipped() && !path.is_symlink() {
                pending.push((path, depth + 1));
            }
        }
    }
    files.order();
    files
}

impl Document {
    /// `None` for a link that leaves the skill, whose text a report must not quote.
    pub fn read(skill: &Skill, path: &Path) -> Option<Self> {
        let text = read_text(Some(path).filter(|path| is_inside(skill, path))?, MIB).ok()?.text;
        // Lone carriage returns end lines too. Offsets stay the same, so fixes still fit the file.
        let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
        Some(Self { file: show_path(path).into(), path: path.to_owned(), text })
    }
}

/// Whether `file` lies in the skill's folder once links are resolved.
pub fn is_inside(skill: &Skill, file: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    real(file).zip(real(&skill.dir)).is_some_and(|(file, dir)| file.starts_with(dir))
}

impl Script {
    /// `None` for what is no script in a known language, a test, or too large to be hand-written.
    fn read(file: &Path) -> Option<Self> {
        let name = file.file_name()?.to_string_lossy().into_owned();
        let is_test =
            name.starts_with("test_") || name.contains(".test.") || name.contains("_test.");
        let by_extension = Language::of_extension(file);
        if is_test || (by_extension.is_none() && file.extension().is_some()) {
            return None;
        }
        let text = read_text(file, MIB).ok()?.text;
        let language = by_extension.or_else(|| Language::of_shebang(&text))?;
        Some(Self { file: show_path(file).into(), path: file.to_owned(), name, language, text })
    }
}

impl Language {
    fn of_extension(file: &Path) -> Option<Self> {
        Some(match file.extension()?.to_str()? {
            "bash" | "sh" | "zsh" => Self::Shell,
            "ps1" => Self::PowerShell,
            "py" => Self::Python,
            "cjs" | "js" | "mjs" | "mts" | "ts" => Self::JavaScript,
            "rb" => Self::Ruby,
            "sql" => Self::Sql,
            _ => return None,
        })
    }

    fn of_shebang(text: &str) -> Option<Self> {
        let line = text.strip_prefix("#!")?.lines().next()?;
        let known = [
            ("python", Self::Python),
            ("node", Self::JavaScript),
            ("ruby", Self::Ruby),
            ("pwsh", Self::PowerShell),
            ("sh", Self::Shell),
        ];
        known.into_iter().find(|(program, _)| line.contains(program)).map(|(_, language)| language)
    }
}

/// Whether the start of a line of code has opened a comment, in any of the known languages.
pub fn opens_comment(line_before: &str) -> bool {
    ["#", "//", "-- ", "/*", "* "].iter().any(|mark| line_before.trim_start().starts_with(mark))
        || [" # ", " // "].iter().any(|mark| line_before.contains(mark))
}
