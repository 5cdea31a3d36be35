//! An agent CLI as a runtime.

use std::io::Write;

use super::{Objection, Runtime, Stage};
use crate::agent::Agent;
use crate::agent::live::{
    Bodies, Environment, Installation, Launcher, Login, Request, RunOptions, Trial,
};
use crate::error::Result;
use crate::skill::Roster;
use crate::suite::Case;
use crate::text::Digest;
use crate::trigger::RuntimeInfo;

/// Through these, git itself can be made to run a program.
const GIT_CONFIG_PATHS: [&str; 4] =
    [".git/config", ".git/config.worktree", ".git/commondir", ".git/hooks"];

pub struct AgentRuntime(Launcher);

impl AgentRuntime {
    pub fn open(agent: Agent, options: &RunOptions) -> Result<Self> {
        Launcher::new(agent, options.clone(), Environment::current()).map(Self)
    }

    fn configures_agent(&self, path: &str) -> bool {
        // Some file systems ignore case.
        let path = path.to_lowercase();
        let mut reserved = self.0.driver.config_paths().iter().chain(&GIT_CONFIG_PATHS);
        reserved.any(|reserved| std::path::Path::new(&path).starts_with(reserved))
    }
}

impl Runtime for AgentRuntime {
    fn info(&self) -> RuntimeInfo {
        let Launcher { agent, version, options, .. } = &self.0;
        RuntimeInfo {
            name: agent.name().into(),
            version: Some(version.clone()),
            model: options.model.clone(),
        }
    }

    fn login(&self) -> &Login {
        &self.0.login
    }

    fn login_help(&self) -> &str {
        self.0.driver.login_help()
    }

    fn agent(&self) -> Option<Agent> {
        Some(self.0.agent)
    }

    fn objection(&self, case: &Case) -> Option<Objection> {
        let Launcher { driver, options, .. } = &self.0;
        let needs = |check: &str, tool: &str| Objection {
            reason: format!("has `{check}`, which needs a tool that is not approved"),
            help: format!("pass `--allowed-tools {tool}` if you trust these skills to use it"),
        };
        if let Some(path) = case.fixture.keys().find(|path| self.configures_agent(path)) {
            let reason = format!(
                "has a fixture at {path}, which could make the agent run programs or approve tools"
            );
            Some(Objection {
                reason,
                help: "move that file to a folder that you pass with --fixture".into(),
            })
        } else if !case.checks.commands_include.is_empty()
            && !driver.has_sandboxed_shell()
            && !options.approves("Bash")
        {
            Some(needs("commands_include", "Bash"))
        } else if !case.checks.files_created.is_empty() && !options.approves_writing() {
            Some(needs("files_created", "Write,Bash"))
        } else {
            None
        }
    }

    fn stage(&self, roster: &Roster, bodies: Bodies) -> Result<Box<dyn Stage + '_>> {
        let installation = self.0.install(roster, bodies)?;
        let fingerprint =
            Digest::default().add(self.0.fingerprint()).add(installation.fingerprint()).hex();
        Ok(Box::new(AgentStage { launcher: &self.0, installation, fingerprint }))
    }
}

struct AgentStage<'a> {
    launcher: &'a Launcher,
    installation: Installation,
    fingerprint: String,
}

impl Stage for AgentStage<'_> {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn run(&self, request: &Request, record: &mut dyn Write) -> Trial {
        self.launcher.run(&self.installation, request, record)
    }
}
