//! The skills that a transcript can speak of, and how to tell which one is meant.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::skill::SKILL_FILE;

/// All that a reader of traces knows of a roster. It needs no file to exist.
#[derive(Clone, Debug, Default)]
pub struct SkillIndex {
    pub skills: Vec<IndexedSkill>,
    /// The agent's names for plugins' skills and commands, each with the id that its load gets.
    pub plugin_names: HashMap<String, String>,
}

#[derive(Clone, Debug, Default)]
pub struct IndexedSkill {
    pub id: String,
    pub name: String,
    /// Its folder's name: the real one, unless another skill has that too.
    pub folder: String,
    /// Its SKILL.md: absolute, or from the folder above the one that the agent worked in.
    pub file: PathBuf,
    /// Its frontmatter with both fences, by which its content is known in a command's output.
    pub head: String,
    pub manual_only: bool,
    /// Its body runs a command as it loads, so a call for it is not yet a load.
    pub load_can_fail: bool,
}

impl SkillIndex {
    /// The skill that an agent means by `name`, which may carry a plugin's prefix or a slash.
    pub fn named(&self, name: &str) -> Option<&IndexedSkill> {
        let name = name.trim().trim_start_matches('/');
        if let Some(id) = self.plugin_names.get(name) {
            return self.skills.iter().find(|skill| skill.id == *id);
        }
        let find = |name: &str| {
            let by_folder =
                self.skills.iter().find(|skill| skill.folder == name || skill.id == name);
            by_folder.or_else(|| self.skills.iter().find(|skill| skill.name == name))
        };
        find(name).or_else(|| find(name.split_once(':')?.1))
    }

    /// The id of the skill that `name` means, or else of the command or the built-in.
    pub fn id_of<'a>(&'a self, name: &'a str) -> &'a str {
        let name = name.trim_start_matches('/');
        let other = || self.plugin_names.get(name).map_or(name, String::as_str);
        self.named(name).map_or_else(other, |skill| &skill.id)
    }

    /// The skill whose SKILL.md `path` names, however much of the path is given.
    pub fn at_path(&self, path: &str) -> Option<&IndexedSkill> {
        let mut parts = path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        let folder = parts.next().filter(|file| *file == SKILL_FILE).and(parts.next())?;
        let mut namesakes = self
            .skills
            .iter()
            .filter(|skill| skill.file.parent().is_some_and(|dir| dir.ends_with(folder)));
        // Two plugins may each have a folder of this name.
        let exact = namesakes.clone().find(|skill| Path::new(path).ends_with(&skill.file));
        exact.or_else(|| namesakes.next())
    }
}
