//! What the command line asks of an outcome test.

use std::path::PathBuf;
use std::time::Duration;

use crate::agent::{Agent, RunOptions};
use crate::engine::Policy;
use crate::error::{Error, Result};
use crate::eval::report::Gates;
use crate::eval::{Against, Load};
use crate::stats::Looks;
use crate::suite::Fixture;
use crate::trigger::Shard;

pub struct EvalOptions {
    pub runtimes: Vec<(Agent, RunOptions)>,
    pub against: Against,
    /// Takes the place of what each format intends.
    pub load: Option<Load>,
    pub looks: Looks,
    pub gates: Gates,
    /// Given, it takes the place of a case's own limit.
    pub max_turns: Option<usize>,
    pub timeout: Duration,
    pub policy: Policy,
    /// Files for every case's folder.
    pub fixture: Fixture,
    pub sandboxing: Option<Sandboxing>,
    pub shard: Option<Shard>,
    pub state_dir: PathBuf,
    /// Where this command writes its results, which no agent may see.
    pub destinations: Vec<PathBuf>,
}

/// What the user has opened in the sandbox.
pub struct Sandboxing {
    pub hosts: Vec<String>,
    pub readable: Vec<PathBuf>,
}

impl EvalOptions {
    /// Refuses what the sandbox could not hold, before anything is started.
    pub fn check(&self) -> Result<()> {
        let Some(Sandboxing { hosts, .. }) = &self.sandboxing else { return Ok(()) };
        for (agent, run) in &self.runtimes {
            let title = agent.title();
            let Some(sandbox) = agent.spec().features.sandbox else {
                let help = "use `--runtime claude` or `codex`, or pass --no-sandbox to let it act with your own rights";
                return Err(Error::usage(format!("skillcue cannot confine {title}"), help));
            };
            if !hosts.is_empty() && !sandbox.limits_hosts {
                let help = "use `--runtime claude`, or pass --no-sandbox in place of --allow-host";
                return Err(Error::usage(
                    format!("--allow-host is refused: {title} cannot be limited to some hosts"),
                    help,
                ));
            }
            if let Some(tool) = run.allowed_tools.first() {
                let help = "commands, reading and writing are approved already; for other tools, pass --no-sandbox";
                return Err(Error::usage(
                    format!("`--allowed-tools {tool}` could reach outside the sandbox"),
                    help,
                ));
            }
        }
        Ok(())
    }
}
