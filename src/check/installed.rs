//! The skills that pi has installed on this machine, found as its own settings describe them.

use std::path::{Path, PathBuf};
use std::{env, fs};

use globset::Glob;

use super::report::{CheckReport, InstalledScope, Mode, Origin};
use crate::files::{for_reading, name_own_folder, read_text};
use crate::skill::{Roster, Skill};
use crate::text::{MIB, Node, git_root, parse_json, show_path};

/// Where to look.
#[derive(Clone, Debug)]
pub struct PiHome {
    pub cwd: PathBuf,
    pub agent_dir: PathBuf,
    pub extra_roots: Vec<PathBuf>,
    pub use_settings: bool,
    /// Leave out the skills that the settings turn off.
    pub enabled_only: bool,
}

pub struct Installed {
    home: PiHome,
    roots: Vec<Root>,
    /// From the settings, in order: whether each turns skills on, and its name, path or glob.
    switches: Vec<(bool, String)>,
    pub warnings: Vec<String>,
}

struct Root {
    path: PathBuf,
    provenance: &'static str,
    source: String,
}

impl PiHome {
    pub fn default_agent_dir() -> PathBuf {
        let chosen = env::var_os("PI_CODING_AGENT_DIR").filter(|dir| !dir.is_empty());
        Self::expand(Path::new(chosen.as_deref().unwrap_or("~/.pi/agent".as_ref())))
    }

    /// A path as pi's users type it: with `~` for home, and perhaps an `@` in front.
    pub fn expand(typed: &Path) -> PathBuf {
        let Some(text) = typed.to_str().filter(|_| !typed.exists()) else {
            return typed.to_owned();
        };
        let path = Path::new(text.strip_prefix('@').unwrap_or(text));
        match (path.strip_prefix("~"), env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => path.to_owned(),
        }
    }
}

impl Installed {
    pub fn find(home: PiHome) -> Self {
        let mut found = Self {
            home: home.clone(),
            roots: Vec::new(),
            switches: Vec::new(),
            warnings: Vec::new(),
        };
        name_own_folder(&home.agent_dir);
        name_own_folder(&PiHome::expand(Path::new("~/.agents")));
        let cwd = home.cwd.canonicalize().unwrap_or(home.cwd);
        let top = git_root(&cwd).unwrap_or_else(|| cwd.clone());
        let project = cwd.ancestors().take_while(|folder| folder.starts_with(&top));
        let project = project.flat_map(|folder| {
            [".pi/skills", ".agents/skills"].map(|skills| (folder.join(skills), "project"))
        });
        let user = [home.agent_dir.join("skills"), PiHome::expand(Path::new("~/.agents/skills"))];
        for (path, provenance) in user.map(|path| (path, "user")).into_iter().chain(project) {
            // Each root becomes a PATH, which is followed wherever it leads.
            if let Err(refusal) = for_reading(&path) {
                found.warnings.push(refusal.to_string());
            } else if path.is_dir() {
                found.add(show_path(&path), path, provenance);
            }
        }
        for path in home.extra_roots {
            found.add(show_path(&path), path, "extra");
        }
        let settings = home.agent_dir.join("settings.json");
        if home.use_settings && settings.exists() {
            let parsed = read_text(&settings, 16 * MIB).and_then(|file| {
                parse_json(&file.text).map_err(|error| error.in_file(&settings, &file.text))
            });
            match parsed {
                Ok(node) => found.add_settings(&node),
                Err(error) => found.warnings.push(format!("{}: {}", error.place(), error.message)),
            }
        }
        found
    }

    fn add(&mut self, source: String, path: PathBuf, provenance: &'static str) {
        if path.exists() {
            self.roots.push(Root { path, provenance, source });
        } else {
            self.warnings.push(format!("`{source}` was not found at {}", show_path(&path)));
        }
    }

    fn add_settings(&mut self, settings: &Node) {
        for entry in settings.get("skills").into_iter().flat_map(Node::texts) {
            let target = entry.strip_prefix(['+', '-', '!']).unwrap_or(entry);
            let turns_on = !entry.starts_with(['-', '!']);
            let path = self.resolve(target);
            let is_plain_path = target == entry && !entry.contains(['*', '?']);
            if is_plain_path || (turns_on && path.exists()) {
                self.add(entry.into(), path, "settings");
            }
            if !is_plain_path {
                self.switches.push((turns_on, target.into()));
            }
        }
        for package in settings.get("packages").and_then(Node::items).unwrap_or_default() {
            if let Some(source) = package.text().or_else(|| package.get("source")?.text()) {
                self.add(source.into(), self.package_folder(source), "package");
            }
        }
    }

    /// A path in the settings starts from the agent's folder.
    fn resolve(&self, entry: &str) -> PathBuf {
        match entry.starts_with('~') {
            true => PiHome::expand(Path::new(entry)),
            false => self.home.agent_dir.join(entry),
        }
    }

    fn package_folder(&self, source: &str) -> PathBuf {
        fn unversioned(name: &str) -> &str {
            name.rsplit_once('@')
                .map(|(name, _)| name)
                .filter(|name| !name.is_empty())
                .unwrap_or(name)
        }
        if let Some(name) = source.strip_prefix("npm:") {
            return self.home.agent_dir.join("npm/node_modules").join(unversioned(name));
        }
        match source.split_once("://").map(|(_, rest)| rest).or_else(|| source.strip_prefix("git:"))
        {
            Some(url) => {
                let place = unversioned(url.trim_start_matches("git@")).trim_end_matches(".git");
                self.home.agent_dir.join("git").join(place.replace(':', "/"))
            }
            None => self.resolve(source),
        }
    }

    /// Every root, and the Markdown files at the top of a skills folder, which pi loads as skills.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        for root in &self.roots {
            paths.push(root.path.clone());
            if root.provenance != "package" && !root.path.join("SKILL.md").exists() {
                let files = fs::read_dir(&root.path)
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.path());
                let is_skill = |file: &PathBuf| {
                    file.extension().is_some_and(|end| end == "md") && !file.ends_with("README.md")
                };
                paths.extend(files.filter(is_skill));
            }
        }
        paths
    }

    /// Under `enabled_only`, takes the skills that are turned off out of the roster.
    pub fn narrow(&self, roster: &mut Roster) {
        let is_kept =
            |skill: &Skill| !self.home.enabled_only || self.is_enabled(&skill.name, &skill.file);
        roster.skills.retain(is_kept);
    }

    /// Tells a report where its skills came from.
    pub fn describe(&self, report: &mut CheckReport) {
        report.scope.mode = Mode::All;
        report.scope.installed = Some(InstalledScope {
            cwd: show_path(&self.home.cwd),
            agent_dir: show_path(&self.home.agent_dir),
            enabled_only: self.home.enabled_only,
            include_settings: self.home.use_settings,
            extra_roots: self.home.extra_roots.iter().map(|root| show_path(root)).collect(),
            discovery_warnings: self.warnings.clone(),
        });
        for skill in &mut report.skills {
            let file = Path::new(&*skill.skill_path);
            let root = self.roots.iter().find(|root| file.starts_with(show_path(&root.path)));
            skill.origin = root.map(|root| Origin {
                enabled: self.is_enabled(skill.name.rsplit(':').next().unwrap_or_default(), file),
                provenance: root.provenance.into(),
                source: root.source.clone(),
                listed_as: None,
                tokens: None,
            });
        }
    }

    /// The last switch that matches decides.
    fn is_enabled(&self, name: &str, file: &Path) -> bool {
        let matches = |pattern: &str| {
            let path = self.resolve(pattern);
            let globs = [pattern, &show_path(&path)].map(|glob| Glob::new(glob).ok());
            file.starts_with(&path)
                || globs.into_iter().flatten().map(|glob| glob.compile_matcher()).any(|glob| {
                    glob.is_match(name)
                        || file.ancestors().take(2).any(|place| glob.is_match(place))
                })
        };
        self.switches.iter().rfind(|(_, pattern)| matches(pattern)).is_none_or(|(on, _)| *on)
    }
}
