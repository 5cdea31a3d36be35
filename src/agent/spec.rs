//! All that skillcue knows of one agent.

use super::account::Native;
use super::edition::Earlier;
use super::history::HistorySpec;
use super::launch::{Invocation, Launch, Login, RunOptions};
use super::layout::Layout;
use super::reader::{EventReader, ReadContext};
use super::reading::Rules;
use crate::error::Result;
use crate::process::Environment;

/// Each agent's folder defines one, named `SPEC`.
pub struct AgentSpec {
    /// The version on which this account of the agent was observed.
    pub tested_version: &'static str,
    /// The npm package that installs it.
    pub package: &'static str,

    /// What it makes of one skill's file.
    pub(super) reading: Rules,
    /// How it lists a roster.
    pub(super) layout: Layout,
    /// The rules of earlier versions, oldest first.
    pub(super) earlier: &'static [Earlier],
    /// Where in a project it looks for skills.
    pub skills_folder: &'static str,
    /// Paths in a project that can make it run a program, call an endpoint or approve a tool.
    /// A suite's fixture may not write them.
    pub config_paths: &'static [&'static str],

    /// The variable that moves its own folder out of the user's home.
    pub home_variable: Option<&'static str>,
    /// Prefixes of the variables that can change its model, endpoint or listing. Their values are
    /// part of a trial's key.
    pub config_variables: &'static [&'static str],
    /// The login that a run would use. Looks at variables and files only, and spends nothing.
    pub login: fn(&Environment) -> Login,
    /// Carries over the provider that the user's own settings choose, which a scratch home would
    /// lose, or refuses the run. `None` leaves the choice to `login`.
    pub(super) own_provider: fn(&mut Environment, &mut RunOptions) -> Result<Option<Login>>,
    /// `None` for an agent that works with any provider.
    pub(super) native: Option<Native>,
    /// What to tell someone whose login is missing or was refused.
    pub login_help: &'static str,

    pub default_model: Option<&'static str>,
    /// The levels that `--effort` takes; none if it has no such setting.
    pub efforts: &'static [&'static str],
    pub features: Features,
    /// Completes a command that already has the user's variables, a scratch home and the project
    /// as its working directory.
    pub launch: fn(&Launch, &mut Invocation),
    pub(super) reader: for<'a> fn(ReadContext<'a>) -> Box<dyn EventReader + 'a>,
}

/// What only some agents have.
pub struct Features {
    /// It stops by itself at the turn limit. Otherwise its reader counts rounds of tool calls.
    pub limits_turns: bool,
    /// It can install a Claude Code plugin as it is.
    pub loads_plugins: bool,
    /// The files of instructions that it is kept from reading, unless a fixture has one.
    pub instruction_files: &'static [&'static str],
    /// A program that it needs in order to load a skill, as its errors name it.
    pub loads_with: Option<&'static str>,
    /// Shell commands run without being approved, and are unable to write.
    pub has_sandboxed_shell: bool,
    /// It can be held to a [`super::Confinement`].
    pub sandbox: Option<super::OwnSandbox>,
    /// The folder in its home for a session file that holds what its events leave out.
    pub session_folder: Option<&'static str>,
    /// How it keeps its user's sessions, where skillcue can read them.
    pub history: Option<HistorySpec>,
    /// The first version that skillcue cannot drive.
    pub unsupported_from: Option<&'static str>,
    /// For a program that unpacks itself into a cache: the variable that names that folder.
    pub cache_variable: Option<&'static str>,
    /// What it may be given of a file whose content it obeys.
    pub vet: fn(&TrialFile, &RunOptions) -> Vetted,
}

/// A file on its way into a trial.
pub struct TrialFile<'a> {
    /// In lower case, since some file systems ignore case. In a plugin, it starts from its folder.
    pub path: &'a str,
    pub bytes: &'a [u8],
    /// For a plugin's file; null where the plugin has no manifest.
    pub plugin_manifest: Option<&'a serde_json::Value>,
}

pub enum Vetted {
    /// The agent has no rule for it. Among its `config_paths`, a fixture's file is then left out.
    Unknown,
    Kept,
    /// With other names for fields on which no trial's outcome depends.
    Renamed(Vec<u8>),
    Changed(Vec<u8>),
    Dropped,
}

impl Features {
    pub const NONE: Self = Self {
        limits_turns: false,
        loads_plugins: false,
        loads_with: None,
        instruction_files: &[],
        has_sandboxed_shell: false,
        sandbox: None,
        session_folder: None,
        history: None,
        unsupported_from: None,
        cache_variable: None,
        vet: |_, _| Vetted::Unknown,
    };
}

impl super::Agent {
    /// The words at the start of a prompt by which its user calls a skill.
    pub(crate) fn call_of_skill(self, name: &str, folder: &str) -> String {
        match self {
            Self::Claude => format!("/{folder}"),
            Self::Codex => format!("${name}"),
            Self::Pi => format!("/skill:{name}"),
            // The others have no syntax for it outside a terminal.
            _ => format!("Use the {name} skill:"),
        }
    }

    /// The model that it runs when none is named, where that does not depend on the login.
    pub(crate) fn usual_model(self) -> Option<&'static str> {
        let spec = self.spec();
        spec.default_model.or_else(|| spec.layout.budget.as_ref()?.default_model)
    }
}
