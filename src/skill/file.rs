//! One skill, as its SKILL.md describes it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Frontmatter, Plugin};
use crate::files::read_text;
use crate::text::{Decoded, Encoding, InputError, MIB, Node, folder_of, parse_yaml, show_path};

pub const SKILL_FILE: &str = "SKILL.md";
const MAX_SKILL_BYTES: u64 = 2 * MIB;

#[derive(Clone, Debug)]
pub struct Skill {
    /// Unique in its roster: the name, or `plugin:name` where different skills share one.
    pub id: String,
    /// The frontmatter's name, else the folder's.
    pub name: String,
    /// As the author meant it; empty when there is none. `agent` knows what each agent sees.
    pub description: String,
    pub when_to_use: Option<String>,
    /// The SKILL.md, by way of the path that the user gave.
    pub file: PathBuf,
    pub dir: PathBuf,
    pub folder_name: String,
    pub plugin: Option<Plugin>,
    /// Other folders that hold a copy of this skill.
    pub copies: Vec<PathBuf>,
    /// False for a skill that is installed only to compete.
    pub tested: bool,
    /// The whole file, without a byte-order mark.
    pub text: Arc<str>,
    pub encoding: Encoding,
    pub frontmatter: Frontmatter,
    /// What the search that found the skill saw in its folder, which saves asking the disk again.
    pub seen_children: Option<Vec<Child>>,
}

/// A name in a folder, and what it is without following a link.
pub type Child = (OsString, FileType);

pub(super) fn children_of(dir: &Path) -> io::Result<Vec<Child>> {
    let named = |entry: fs::DirEntry| Some((entry.file_name(), entry.file_type().ok()?));
    Ok(fs::read_dir(dir)?.flatten().filter_map(named).collect())
}

impl Skill {
    pub fn read(file: &Path) -> Result<Self, InputError> {
        let explain = |error| match fs::read_link(file) {
            Ok(target) if !file.exists() => {
                let message = format!("is a link to {}, which does not exist", show_path(&target));
                InputError::new(file, message, "point the link at the skill, or remove it")
            }
            _ => error,
        };
        read_text(file, MAX_SKILL_BYTES).map(|decoded| Self::parse(file, decoded)).map_err(explain)
    }

    pub fn parse(file: &Path, Decoded { text, encoding }: Decoded) -> Self {
        let dir = folder_of(file);
        // `.` and `..` have no name of their own.
        let folder_name = dir
            .file_name()
            .map(Into::into)
            .or_else(|| Some(dir.canonicalize().ok()?.file_name()?.to_owned()));
        let folder_name = folder_name.unwrap_or_default().to_string_lossy().into_owned();
        let frontmatter = Frontmatter::parse(&text);
        let name = frontmatter.text("name").unwrap_or(&folder_name).to_owned();
        Self {
            id: name.clone(),
            name,
            description: frontmatter.text("description").unwrap_or_default().to_owned(),
            when_to_use: frontmatter.text("when_to_use").map(str::to_owned),
            file: file.to_owned(),
            dir: dir.to_owned(),
            folder_name,
            plugin: None,
            copies: Vec::new(),
            tested: true,
            text: text.into(),
            encoding,
            frontmatter,
            seen_children: None,
        }
    }

    /// The same skill in the same place, as it would be if its SKILL.md held `text`.
    #[must_use]
    pub fn with_text(&self, text: String) -> Self {
        Self {
            id: self.id.clone(),
            plugin: self.plugin.clone(),
            copies: self.copies.clone(),
            tested: self.tested,
            ..Self::parse(&self.file, Decoded { text, encoding: self.encoding })
        }
    }

    pub fn body(&self) -> &str {
        &self.text[self.frontmatter.body_start..]
    }

    /// Its own folder, and then those of its copies.
    pub fn dirs(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.dir).chain(&self.copies).map(PathBuf::as_path)
    }

    /// What lies directly in its folder.
    pub fn children(&self) -> Cow<'_, [Child]> {
        match &self.seen_children {
            Some(seen) => seen.into(),
            None => children_of(&self.dir).unwrap_or_default().into(),
        }
    }

    /// Whether its SKILL.md is a symbolic link.
    pub fn is_linked(&self) -> bool {
        let own = self.seen_children.iter().flatten().find(|(name, _)| name == SKILL_FILE);
        own.map_or_else(|| self.file.is_symlink(), |(_, kind)| kind.is_symlink())
    }

    /// Whether the frontmatter keeps the model from choosing this skill, in agents that honour it.
    pub fn is_manual_only(&self) -> bool {
        self.frontmatter.flag("disable-model-invocation") == Some(true)
    }

    /// The `policy` in `agents/openai.yaml`, which is Codex's. Reads that file.
    pub fn codex_policy(&self) -> Option<Node> {
        let has_folder = |seen: &Vec<Child>| seen.iter().any(|(name, _)| name == "agents");
        if !self.seen_children.as_ref().is_none_or(has_folder) {
            return None;
        }
        let text = read_text(&self.dir.join("agents/openai.yaml"), MIB).ok()?.text;
        parse_yaml(&text).ok()?.get("policy").cloned()
    }

    /// Whether a person or a suite could mean this skill by `name`.
    pub fn answers_to(&self, name: &str) -> bool {
        let is_own = |name| self.name == name || self.folder_name == name;
        let in_plugin = |(plugin, name)| {
            self.plugin.as_ref().is_some_and(|own| own.name == plugin) && is_own(name)
        };
        self.id == name || is_own(name) || name.split_once(':').is_some_and(in_plugin)
    }
}
