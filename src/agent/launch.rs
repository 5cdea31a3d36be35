//! What goes into an agent's command line, and what comes out of making it.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Map, Value};

use super::LocalMarketplace;
use crate::process::Environment;
use crate::text::show_path;
use crate::transcript::SkillIndex;

/// The user's choices for a live run.
#[derive(Clone, Debug)]
pub struct RunOptions {
    /// The agent's program; else it is looked for on `PATH`.
    pub program: Option<PathBuf>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub base_url: Option<String>,
    /// Approved besides loading a skill and reading, in Claude Code's terms: `Write`, `Bash(git *)`.
    pub allowed_tools: Vec<String>,
    /// The variables that its shell gets besides those that are known to be harmless.
    pub pass_env: Vec<String>,
    /// Whether the agent's built-in skills compete.
    pub builtins: bool,
    /// Takes the place of the budget that the model gives the listing.
    pub listing_budget: Option<usize>,
    /// A plugin to install as it is, where the agent can.
    pub plugin_dir: Option<PathBuf>,
    /// Whether that plugin's hooks run.
    pub hooks: bool,
    /// Install each skill by itself, whatever plugin or folder it lies in.
    pub loose_skills: bool,
    /// The suites that the user named. Like those that are found, they are never installed.
    pub suites: Vec<PathBuf>,
    /// Whether the agent is tried against the stub model before anything is spent.
    pub preflight: bool,
    /// Approves commands and writing, inside the agent's own sandbox.
    pub confinement: Option<super::Confinement>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            program: None,
            model: None,
            effort: None,
            base_url: None,
            allowed_tools: Vec::new(),
            pass_env: Vec::new(),
            builtins: true,
            listing_budget: None,
            plugin_dir: None,
            hooks: false,
            loose_skills: false,
            suites: Vec::new(),
            preflight: true,
            confinement: None,
        }
    }
}

impl RunOptions {
    /// The approved tools' names, without their patterns.
    pub fn approved_tools(&self) -> impl Iterator<Item = &str> {
        self.allowed_tools.iter().filter_map(|rule| rule.split('(').next())
    }

    /// Whether some use of this tool is approved.
    pub fn approves(&self, tool: &str) -> bool {
        self.approved_tools().any(|name| name == tool)
    }

    pub fn approves_any_command(&self) -> bool {
        self.allowed_tools.iter().any(|rule| rule == "Bash")
    }

    /// Whether the user has let the agent read their files, and not only the trial's.
    pub fn approves_reading_outside(&self) -> bool {
        self.approves("Read") || (self.approves_any_command() && self.confinement.is_none())
    }

    pub fn approves_writing(&self) -> bool {
        ["Write", "Edit", "Bash"].iter().any(|tool| self.approves(tool))
    }

    /// The endpoint without a final `/v1`, as Anthropic's and Google's clients want it.
    pub fn base_url_root(&self) -> Option<&str> {
        self.base_url.as_deref().map(|url| url.trim_end_matches('/').trim_end_matches("/v1"))
    }
}

/// Who pays for a run.
#[derive(Clone, Debug)]
pub struct Login {
    pub kind: LoginKind,
    /// Such as "the API key in ANTHROPIC_API_KEY".
    pub payer: String,
    /// What the user should know before this login is used.
    pub warning: Option<String>,
    /// What the user's own settings say of the provider, in the agent's terms.
    pub provider: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoginKind {
    /// A key or a token in this variable.
    Variable(&'static str),
    /// The agent's own login, which is kept in this file.
    File(PathBuf),
    /// A cloud's login or a helper program's, which the agent gets by itself.
    Cloud,
    Missing,
}

impl Login {
    pub fn new(kind: LoginKind, payer: impl Into<String>) -> Self {
        Self { kind, payer: payer.into(), warning: None, provider: Map::new() }
    }

    /// Whether nothing was found that could pay.
    pub fn is_missing(&self) -> bool {
        self.kind == LoginKind::Missing && self.provider.is_empty()
    }

    /// The first of these variables that is set, each with a word for what it holds.
    pub fn from_variables(
        environment: &Environment,
        variables: &[(&'static str, &str)],
    ) -> Option<Self> {
        let (name, what) = variables.iter().find(|(name, _)| environment.get(name).is_some())?;
        Some(Self::new(LoginKind::Variable(name), format!("the {what} in {name}")))
    }

    /// The agent's own login in `file`, which belongs to `service`.
    pub fn from_file(service: &str, file: &Path) -> Option<Self> {
        let file = std::path::absolute(file).ok().filter(|file| file.is_file())?;
        let payer = format!("your {service} login in {}", show_path(&file));
        Some(Self::new(LoginKind::File(file), payer))
    }

    /// The cloud account that this variable selects.
    pub fn cloud(variable: &str) -> Self {
        Self::new(LoginKind::Cloud, format!("the cloud account that {variable} selects"))
    }

    /// An agent's own login usually is one, and an OAuth token always.
    pub fn may_be_subscription(&self) -> bool {
        match self.kind {
            LoginKind::Variable(name) => name.contains("OAUTH"),
            LoginKind::File(_) => true,
            LoginKind::Cloud | LoginKind::Missing => false,
        }
    }

    pub fn missing() -> Self {
        Self::new(LoginKind::Missing, "no login was found")
    }
}

/// The private folders of one run.
pub struct Folders {
    /// It holds the other three.
    pub root: PathBuf,
    /// The agent's working directory.
    pub project: PathBuf,
    pub home: PathBuf,
    pub tmp: PathBuf,
}

/// Everything that goes into an agent's command line.
pub struct Launch<'a> {
    /// The program's own.
    pub version: &'a str,
    pub prompt: &'a str,
    pub max_turns: usize,
    /// The same for all the runs that should share a prompt cache.
    pub series: Option<&'a str>,
    pub options: &'a RunOptions,
    pub login: &'a Login,
    /// The user's own variables.
    pub environment: &'a Environment,
    pub folders: &'a Folders,
    pub skills: &'a SkillIndex,
    /// The plugins' folders, from the root of `folders`.
    pub plugins: &'a [PathBuf],
    /// The marketplaces whose plugins are enabled, from there too.
    pub marketplaces: &'a [LocalMarketplace],
    /// The fixture's files of instructions, from the project. No others may be read.
    pub instructions: &'a [&'a str],
    pub has_real_bodies: bool,
    /// Whether some skill asks for tools of its own.
    pub skills_grant_tools: bool,
}

impl Launch<'_> {
    /// The folders above the project, whose files of instructions are no part of the trial.
    pub fn outer_folders(&self) -> impl Iterator<Item = &Path> {
        self.folders.root.ancestors()
    }
}

/// A command, with what it needs in order to start.
pub struct Invocation {
    pub command: Command,
    pub stdin: String,
    /// Made before the command starts, with the folders above them.
    pub files: Vec<(PathBuf, Setup)>,
}

pub enum Setup {
    Folder,
    Text(String),
    /// A file that can be run.
    Script(&'static str),
    /// A file of the user's. It is linked and not copied, so that a refreshed token reaches it.
    Link(PathBuf),
}
