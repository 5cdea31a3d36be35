//! A roster as the files that an agent will find.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::agent::{
    Agent, Cause, LocalMarketplace, Piece, PlacedSkill, Placement, Replica, RunOptions,
};
use crate::files::{for_reading, read_bytes};
use crate::skill::{Roster, SKILL_FILE, Skill, real_path};
use crate::suite::suite_files;
use crate::text::{Digest, InputError, MIB};
use crate::transcript::{IndexedSkill, SkillIndex};

/// Bundled files that change what an agent lists.
const LISTING_FILES: [&str; 1] = ["agents/openai.yaml"];
/// How a body starts a command that runs as the skill loads.
const COMMAND_MARKS: [&str; 2] = ["!`", "```!"];
/// Suites would show the model the answers, and the rest is no part of a skill.
const NEVER_COPIED: [&str; 8] =
    [".git", ".skill-lab", ".skillcue", ".sklab", ".venv", "__pycache__", "evals", "node_modules"];
const MAX_BYTES: u64 = 256 * MIB;
/// Where a SKILL.md that is a link keeps its text.
pub(super) const LINK_TARGET: &str = ".skill-source";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bodies {
    Stubbed,
    Real,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    File {
        bytes: Arc<[u8]>,
        executable: bool,
    },
    /// A link, since some agents treat a linked file or folder differently.
    Link(PathBuf),
}

/// The files of a roster, read once and written for each trial.
#[derive(Clone, Debug)]
pub struct Installation {
    /// In the roster's order.
    pub index: SkillIndex,
    /// Whether some skill asks for tools of its own.
    pub grants_tools: bool,
    pub bodies: Bodies,
    /// The folders of the plugins, from the workspace's root.
    pub plugins: Vec<PathBuf>,
    /// The marketplaces whose plugins are enabled.
    pub marketplaces: Vec<LocalMarketplace>,
    pub(super) skills_folder: &'static str,
    pub(super) files: BTreeMap<PathBuf, Content>,
    /// What files held before fields were renamed that bear on no outcome. Stored trials still hold.
    pub(super) renamed: BTreeMap<PathBuf, Arc<[u8]>>,
    pub(super) vetted_for: Option<(Agent, RunOptions)>,
    /// The suites, with links resolved. None of them is copied.
    suites: HashSet<PathBuf>,
    bytes: u64,
}

impl Installation {
    pub(super) const STUB_BODY: &str =
        "This skill was selected. Say so in one line, then stop without doing anything else.\n";

    pub(super) fn new(
        roster: &Roster,
        agent: Agent,
        options: &RunOptions,
        bodies: Bodies,
    ) -> Result<Self, InputError> {
        let Placement { skills, plugins, plugin_names, .. } = Placement::of(roster, agent, options);
        let mut installation = Self::empty(agent.spec().skills_folder, bodies);
        installation.index.plugin_names = plugin_names;
        if bodies == Bodies::Real || options.hooks {
            installation.suites = suite_files(roster, &options.suites);
        }
        for plugin in &plugins {
            installation.add_plugin(plugin, options.hooks)?;
        }
        let runs_commands = bodies == Bodies::Real && options.approves("Bash");
        for (skill, PlacedSkill { folder, dirs, .. }) in roster.skills.iter().zip(skills) {
            dirs.iter().try_for_each(|dir| installation.add_skill(skill, dir))?;
            let head = skill.text[..skill.frontmatter.body_start].trim();
            installation.grants_tools |= skill.frontmatter.fields.get("allowed-tools").is_some();
            installation.index.skills.push(IndexedSkill {
                id: skill.id.clone(),
                name: skill.name.clone(),
                folder,
                file: dirs.first().map(|dir| dir.join(SKILL_FILE)).unwrap_or_default(),
                head: head.to_owned(),
                manual_only: skill.is_manual_only(),
                load_can_fail: runs_commands
                    && COMMAND_MARKS.iter().any(|mark| skill.body().contains(mark)),
            });
        }
        plugins.iter().for_each(|plugin| installation.finish_plugin(plugin, options));
        installation.vet(agent, options);
        Ok(installation)
    }

    /// A layout as it lies, for a run in which no skill is loaded.
    pub(super) fn of_replica(replica: Replica, skills_folder: &'static str) -> Self {
        let content = |piece: Piece| match piece {
            Piece::Bytes(bytes) => Content::File { bytes: bytes.into(), executable: false },
            Piece::Link(target) => Content::Link(target),
        };
        Self {
            files: replica.files.into_iter().map(|(path, piece)| (path, content(piece))).collect(),
            marketplaces: replica.marketplaces,
            ..Self::empty(skills_folder, Bodies::Real)
        }
    }

    pub(super) fn empty(skills_folder: &'static str, bodies: Bodies) -> Self {
        Self {
            index: SkillIndex::default(),
            grants_tools: false,
            bodies,
            plugins: Vec::new(),
            marketplaces: Vec::new(),
            skills_folder,
            files: BTreeMap::new(),
            renamed: BTreeMap::new(),
            vetted_for: None,
            suites: HashSet::new(),
            bytes: 0,
        }
    }

    /// Changes whenever any installed byte does.
    pub fn fingerprint(&self) -> String {
        let mut digest = Digest::default();
        for skill in &self.index.skills {
            digest.add(&skill.id);
        }
        for (path, content) in &self.files {
            digest.add(crate::text::show_path(path));
            match content {
                Content::File { bytes, executable } => {
                    digest.add(self.renamed.get(path).unwrap_or(bytes)).add([u8::from(*executable)])
                }
                Content::Link(target) => digest.add(crate::text::show_path(target)),
            };
        }
        digest.hex()
    }

    pub(super) fn add_skill(&mut self, skill: &Skill, dir: &Path) -> Result<(), InputError> {
        let text = match self.bodies {
            Bodies::Real => {
                self.copy_tree(&skill.dir, dir, &|_| true, 0)?;
                skill.text.to_string()
            }
            Bodies::Stubbed => {
                let is_there = |file: &Path| file.is_file() && for_reading(file).is_ok();
                for file in LISTING_FILES.iter().filter(|file| is_there(&skill.dir.join(file))) {
                    self.copy_file(&skill.dir.join(file), dir.join(file))?;
                }
                stubbed(skill)
            }
        };
        let file = dir.join(SKILL_FILE);
        let content =
            Content::File { bytes: skill.encoding.encode(&text).into(), executable: false };
        if cfg!(unix) && skill.file.is_symlink() {
            self.files.insert(dir.join(LINK_TARGET), content);
            self.files.insert(file, Content::Link(LINK_TARGET.into()));
        } else {
            self.files.insert(file, content);
        }
        Ok(())
    }

    /// Copies what `keeps` accepts of a folder, but for other skills in it, and for links that lead
    /// out of the repository.
    pub(super) fn copy_tree(
        &mut self,
        from: &Path,
        to: &Path,
        keeps: &dyn Fn(&Path) -> bool,
        depth: usize,
    ) -> Result<(), InputError> {
        const MAX_DEPTH: usize = 24;
        for entry in fs::read_dir(from).map_err(|error| unreadable(from, &error))?.flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            if NEVER_COPIED.iter().any(|skipped| name == *skipped)
                || !keeps(&path)
                || (path.is_symlink() && !is_safe_link(&path))
            {
                continue;
            }
            if path.is_file() {
                self.copy_file(&path, to.join(name))?;
            } else if path.is_dir() && depth < MAX_DEPTH && !path.join(SKILL_FILE).exists() {
                self.copy_tree(&path, &to.join(name), keeps, depth + 1)?;
            }
        }
        Ok(())
    }

    pub(super) fn copy_file(&mut self, from: &Path, to: PathBuf) -> Result<(), InputError> {
        if !self.suites.is_empty() && real_path(from).ancestors().any(|it| self.suites.contains(it))
        {
            return Ok(());
        }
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
        let bytes = read_bytes(from, MAX_BYTES)?.into();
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

/// Whether a link may be read, and does not lead back to a folder that holds it.
fn is_safe_link(link: &Path) -> bool {
    let Ok(target) = for_reading(link) else { return false };
    let folder = link.parent().and_then(|folder| folder.canonicalize().ok());
    !folder.is_some_and(|folder| folder.starts_with(&target))
}

/// The SKILL.md with its body replaced, and with all that any agent would list kept.
fn stubbed(skill: &Skill) -> String {
    let frontmatter = &skill.frontmatter;
    let trouble = Agent::Claude.read_installed(skill).cause;
    // Claude Code falls back on the body's first line when it finds no description.
    let may_list_body = trouble.is_some() || !frontmatter.flaws.is_empty();
    let first_line = skill.body().lines().find(|line| may_list_body && !line.trim().is_empty());
    // Without clear fences, or a line to fall back on, any change could alter what is listed.
    let has_odd_fences =
        frontmatter.yaml.is_none() && first_line.is_some_and(|line| line.trim() == "---");
    if has_odd_fences
        || (may_list_body && first_line.is_none())
        || matches!(trouble, Some(Cause::FileTooLarge { .. }))
    {
        return skill.text.to_string();
    }
    let head = &skill.text[..frontmatter.body_start];
    let kept = first_line.map(|line| format!("{line}\n\n")).unwrap_or_default();
    format!("{head}{}{kept}{}", if head.is_empty() { "" } else { "\n" }, Installation::STUB_BODY)
}
