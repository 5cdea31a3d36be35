//! What skillcue must know about an agent in order to run it.

use std::io;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use super::{Bodies, Environment, Installation, Workspace};
use crate::agent::Trace;

pub trait Driver: Sync {
    /// Where in a project the agent looks for skills.
    fn skills_folder(&self) -> &'static str;

    /// Paths in a project that can make the agent run a program, call an endpoint or approve a
    /// tool. A suite's fixture may not write them.
    fn config_paths(&self) -> &'static [&'static str];

    /// Prefixes of the variables that can change the agent's model, endpoint or listing.
    fn telling_variables(&self) -> &'static [&'static str];

    fn default_model(&self) -> Option<&'static str> {
        None
    }

    /// The levels that `--effort` takes; none if the agent has no such setting.
    fn efforts(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether the agent stops by itself at the turn limit. If not, its reader counts rounds.
    fn limits_turns(&self) -> bool {
        false
    }

    /// Whether the agent can install a Claude Code plugin as it is.
    fn loads_plugins(&self) -> bool {
        false
    }

    /// Whether shell commands run, unable to write, without being approved.
    fn has_sandboxed_shell(&self) -> bool {
        false
    }

    /// The login that a run would use. Looks at variables and files only, and spends nothing.
    /// Whether a skill's own `allowed-tools` could approve more than `options` do.
    fn lets_skills_approve_more(&self, _options: &RunOptions) -> bool {
        false
    }

    fn login(&self, environment: &Environment) -> Login;

    /// What to tell someone whose login is missing or was refused.
    fn login_help(&self) -> &'static str;

    /// Adds arguments and variables to `command`, which already has the user's variables, a scratch
    /// home and the project as its working directory. Returns the standard input.
    fn launch(&self, command: &mut Command, launch: &Launch) -> io::Result<Vec<u8>>;

    fn reader<'a>(&self, turn: Turn<'a>) -> Box<dyn TraceReader + 'a>;
}

/// Turns one agent's events into a [`Trace`].
pub trait TraceReader {
    fn read(&mut self, event: &Value, trace: &mut Trace);
}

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
    /// Whether the agent's built-in skills compete.
    pub builtins: bool,
    /// Takes the place of the budget that the model gives the listing.
    pub listing_budget: Option<usize>,
    /// A plugin to install as it is, where the agent can.
    pub plugin_dir: Option<PathBuf>,
    /// Whether that plugin's hooks run.
    pub hooks: bool,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            program: None,
            model: None,
            effort: None,
            base_url: None,
            allowed_tools: Vec::new(),
            builtins: true,
            listing_budget: None,
            plugin_dir: None,
            hooks: false,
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

    pub fn approves_writing(&self) -> bool {
        ["Write", "Edit", "Bash"].iter().any(|tool| self.approves(tool))
    }

    /// The endpoint without a final `/v1`, as Anthropic's and Google's clients want it.
    pub fn base_url_root(&self) -> Option<&str> {
        self.base_url.as_deref().map(|url| url.trim_end_matches('/').trim_end_matches("/v1"))
    }

    /// The endpoint as OpenAI's clients want it: a bare host gets `/v1`.
    pub fn base_url_versioned(&self) -> Option<String> {
        let url = self.base_url.as_deref()?.trim_end_matches('/');
        Some(if url.matches('/').count() > 2 { url.to_owned() } else { format!("{url}/v1") })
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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoginKind {
    /// A key or a token in this variable.
    Variable(&'static str),
    /// The agent's own login, which is kept in this file.
    File(PathBuf),
    /// A cloud provider's login, which needs the user's real home.
    Cloud,
    Missing,
}

impl Login {
    /// The first of these variables that is set, each with a word for what it holds.
    pub fn from_variables(
        environment: &Environment,
        variables: &[(&'static str, &str)],
    ) -> Option<Self> {
        let (name, what) = variables.iter().find(|(name, _)| environment.get(name).is_some())?;
        Some(Self {
            kind: LoginKind::Variable(name),
            payer: format!("the {what} in {name}"),
            warning: None,
        })
    }

    pub fn missing() -> Self {
        Self { kind: LoginKind::Missing, payer: "no login was found".into(), warning: None }
    }
}

/// One prompt in one workspace.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    pub prompt: &'a str,
    pub installation: &'a Installation,
    pub workspace: &'a Workspace,
}

/// Everything that goes into an agent's command line.
pub struct Launch<'a> {
    pub turn: Turn<'a>,
    pub options: &'a RunOptions,
    pub max_turns: usize,
    pub login: &'a Login,
    /// The user's own variables.
    pub environment: &'a Environment,
}

impl Launch<'_> {
    pub fn has_real_bodies(&self) -> bool {
        self.turn.installation.bodies == Bodies::Real
    }
}
