//! A roster as the files that an agent will find.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::skill::{FlawKind, Roster, SKILL_FILE, Skill};
use crate::text::{Digest, InputError, MIB, git_root};

const STUB: &str =
    "This skill was selected. Say so in one line, then stop without doing anything else.\n";
/// Bundled files that change what an agent lists.
const LISTING_FILES: [&str; 1] = ["agents/openai.yaml"];
/// The parts of a plugin that change what Claude Code lists.
const PLUGIN_PARTS: [&str; 3] = [".claude-plugin", "agents", "commands"];
/// Suites would show the model the answers, and the rest is no part of a skill.
const NEVER_COPIED: [&str; 8] =
    [".git", ".skill-lab", ".skillcue", ".sklab", ".venv", "__pycache__", "evals", "node_modules"];
const MAX_BYTES: u64 = 256 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bodies {
    Stubbed,
    Real,
}

/// One skill of an [`Installation`].
#[derive(Clone, Debug)]
pub struct Installed {
    pub id: String,
    pub name: String,
    /// Its folder's name: the real one, unless another skill has that too.
    pub folder: String,
    /// Its SKILL.md, from the workspace's root.
    pub file: PathBuf,
    /// Its frontmatter with both fences, by which its content is known in a command's output.
    pub head: String,
    pub manual_only: bool,
    /// Whether it asks for tools of its own.
    pub grants_tools: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    File {
        bytes: Arc<[u8]>,
        executable: bool,
    },
    /// A link to a file beside it, since some agents treat a linked SKILL.md differently.
    Link(&'static str),
}

/// The files of a roster, read once and written for each trial.
#[derive(Clone, Debug)]
pub struct Installation {
    /// In the roster's order.
    pub skills: Vec<Installed>,
    pub bodies: Bodies,
    /// The natively installed plugin, from the workspace's root.
    pub plugin: Option<PathBuf>,
    pub(super) skills_folder: &'static str,
    pub(super) files: BTreeMap<PathBuf, Content>,
    bytes: u64,
}

/// A plugin to install as it is, and whether its hooks, and so all its files, are needed.
#[derive(Clone, Copy)]
pub(super) struct NativePlugin<'a> {
    pub dir: &'a Path,
    pub hooks: bool,
}

impl Installation {
    pub(super) fn new(
        roster: &Roster,
        skills_folder: &'static str,
        bodies: Bodies,
        plugin: Option<NativePlugin>,
    ) -> Result<Self, InputError> {
        let mut installation = Self {
            skills: Vec::new(),
            bodies,
            plugin: None,
            skills_folder,
            files: BTreeMap::new(),
            bytes: 0,
        };
        if let Some(plugin) = plugin {
            installation.add_plugin(plugin)?;
        }
        let mut taken = HashSet::new();
        for skill in &roster.skills {
            let in_plugin = plugin
                .and_then(|plugin| skill.dir.strip_prefix(plugin.dir).ok())
                .zip(installation.plugin.as_ref());
            let native = in_plugin
                .filter(|(inside, _)| !inside.starts_with(".claude"))
                .map(|(inside, root)| root.join(inside));
            let folder = unique_folder(skill, &mut taken);
            let dir =
                native.unwrap_or_else(|| Path::new("project").join(skills_folder).join(&folder));
            installation.add_skill(skill, folder, &dir)?;
        }
        Ok(installation)
    }

    /// Changes whenever any installed byte does.
    pub fn fingerprint(&self) -> String {
        let mut digest = Digest::default();
        for skill in &self.skills {
            digest.add(&skill.id);
        }
        for (path, content) in &self.files {
            digest.add(crate::text::show_path(path));
            match content {
                Content::File { bytes, executable } => {
                    digest.add(bytes).add([u8::from(*executable)])
                }
                Content::Link(target) => digest.add(target),
            };
        }
        digest.hex()
    }

    /// The skill that an agent means by `name`, which may carry a plugin's prefix or a slash.
    pub fn named(&self, name: &str) -> Option<&Installed> {
        let name = name.trim().trim_start_matches('/');
        let find = |name: &str| {
            let by_folder =
                self.skills.iter().find(|skill| skill.folder == name || skill.id == name);
            by_folder.or_else(|| self.skills.iter().find(|skill| skill.name == name))
        };
        find(name).or_else(|| find(name.split_once(':')?.1))
    }

    /// The skill whose SKILL.md `path` names, however much of the path is given.
    pub fn at_path(&self, path: &str) -> Option<&Installed> {
        let mut parts = path.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
        let folder = parts.next().filter(|file| *file == SKILL_FILE).and(parts.next())?;
        self.skills
            .iter()
            .find(|skill| skill.file.parent().is_some_and(|dir| dir.ends_with(folder)))
    }

    fn add_plugin(&mut self, plugin: NativePlugin) -> Result<(), InputError> {
        let real = plugin.dir.canonicalize().map_err(|error| unreadable(plugin.dir, &error))?;
        let root = Path::new("plugins").join(real.file_name().unwrap_or("plugin".as_ref()));
        if plugin.hooks || self.bodies == Bodies::Real {
            self.copy_tree(plugin.dir, &root, &boundary(plugin.dir), 0)?;
        } else {
            for part in PLUGIN_PARTS.iter().filter(|part| plugin.dir.join(part).is_dir()) {
                self.copy_tree(&plugin.dir.join(part), &root.join(part), &boundary(plugin.dir), 0)?;
            }
        }
        self.plugin = Some(root);
        Ok(())
    }

    fn add_skill(&mut self, skill: &Skill, folder: String, dir: &Path) -> Result<(), InputError> {
        let text = match self.bodies {
            Bodies::Real => {
                self.copy_tree(&skill.dir, dir, &boundary(&skill.dir), 0)?;
                skill.text.to_string()
            }
            Bodies::Stubbed => {
                for file in LISTING_FILES.iter().filter(|file| skill.dir.join(file).is_file()) {
                    self.copy_file(&skill.dir.join(file), dir.join(file))?;
                }
                stubbed(skill)
            }
        };
        let file = dir.join(SKILL_FILE);
        let content =
            Content::File { bytes: skill.encoding.encode(&text).into(), executable: false };
        if cfg!(unix) && skill.file.is_symlink() {
            const TARGET: &str = ".skill-source";
            self.files.insert(dir.join(TARGET), content);
            self.files.insert(file.clone(), Content::Link(TARGET));
        } else {
            self.files.insert(file.clone(), content);
        }
        self.skills.push(Installed {
            id: skill.id.clone(),
            name: skill.name.clone(),
            folder,
            file,
            head: skill.text[..skill.frontmatter.body_start].trim().to_owned(),
            manual_only: skill.is_manual_only(),
            grants_tools: skill.text[..skill.frontmatter.body_start].contains("allowed-tools"),
        });
        Ok(())
    }

    /// Copies a folder but for other skills in it, and for links that lead out of `boundary`.
    fn copy_tree(
        &mut self,
        from: &Path,
        to: &Path,
        boundary: &Path,
        depth: usize,
    ) -> Result<(), InputError> {
        const MAX_DEPTH: usize = 24;
        for entry in fs::read_dir(from).map_err(|error| unreadable(from, &error))?.flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            let leads_away = || {
                let target = path.canonicalize();
                !target.is_ok_and(|target| {
                    target.starts_with(boundary)
                        && !from.canonicalize().is_ok_and(|from| from.starts_with(&target))
                })
            };
            if NEVER_COPIED.iter().any(|skipped| name == *skipped)
                || (path.is_symlink() && leads_away())
            {
                continue;
            }
            if path.is_file() {
                self.copy_file(&path, to.join(name))?;
            } else if path.is_dir() && depth < MAX_DEPTH && !path.join(SKILL_FILE).exists() {
                self.copy_tree(&path, &to.join(name), boundary, depth + 1)?;
            }
        }
        Ok(())
    }

    fn copy_file(&mut self, from: &Path, to: PathBuf) -> Result<(), InputError> {
        let metadata = fs::metadata(from).map_err(|error| unreadable(from, &error))?;
        self.bytes += metadata.len();
        if self.bytes > MAX_BYTES {
            let message =
                format!("takes the installed skills past the limit of {} MiB", MAX_BYTES / MIB);
            return Err(InputError::new(
                from,
                message,
                "test fewer skills at once, or with stubbed bodies",
            ));
        }
        let bytes = fs::read(from).map_err(|error| unreadable(from, &error))?.into();
        #[cfg(unix)]
        let executable =
            std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0;
        #[cfg(not(unix))]
        let executable = false;
        self.files.insert(to, Content::File { bytes, executable });
        Ok(())
    }
}

fn unreadable(path: &Path, error: &std::io::Error) -> InputError {
    InputError::new(
        path,
        format!("cannot be copied for the trial: {error}"),
        "check the path and its permissions",
    )
}

/// A cloned repository's links may not bring the user's other files before the model.
fn boundary(dir: &Path) -> PathBuf {
    git_root(dir).or_else(|| dir.canonicalize().ok()).unwrap_or_else(|| dir.to_owned())
}

fn unique_folder(skill: &Skill, taken: &mut HashSet<String>) -> String {
    let shares_its_name = skill.id != skill.name;
    let mut folder = skill.folder_name.clone();
    if shares_its_name || folder.is_empty() || taken.contains(&folder.to_lowercase()) {
        let is_safe =
            |c: char| c.is_alphanumeric() || matches!(c, '-' | '_') || (c == ':' && cfg!(unix));
        folder = skill.id.chars().take(60).map(|c| if is_safe(c) { c } else { '-' }).collect();
    }
    while !taken.insert(folder.to_lowercase()) {
        folder.push('_');
    }
    folder
}

/// The SKILL.md with its body replaced, and with all that any agent would list kept.
fn stubbed(skill: &Skill) -> String {
    let frontmatter = &skill.frontmatter;
    if frontmatter.flaws.iter().any(|flaw| flaw.kind == FlawKind::Unclosed) {
        return skill.text.to_string();
    }
    let head = &skill.text[..frontmatter.body_start];
    // Claude Code falls back on the body's first line when it finds no description.
    let may_list_body = skill.description.is_empty() || !frontmatter.flaws.is_empty();
    let first_line = skill.body().lines().find(|line| may_list_body && !line.trim().is_empty());
    let kept = first_line.map(|line| format!("{line}\n\n")).unwrap_or_default();
    format!("{head}{}{kept}{STUB}", if head.is_empty() { "" } else { "\n" })
}
