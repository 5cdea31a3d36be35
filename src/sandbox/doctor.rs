//! Which agents could be run on this machine.

use std::thread;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Launcher, PreflightStatus};
use crate::agent::{Agent, Login, RunOptions};
use crate::error::Error;
use crate::process::Environment;
use crate::text::{SCHEMA_VERSION, show_path};

/// Ample, since all the agents are started at once.
const PROBE_TIME: Duration = Duration::from_secs(180);

/// Which agents could be run on this machine.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Checkup {
    pub schema_version: String,
    /// Always `doctor`.
    pub kind: String,
    pub agents: Vec<AgentHealth>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct AgentHealth {
    pub name: Agent,
    /// Whether its program is on `PATH`.
    pub installed: bool,
    pub path: Option<String>,
    /// Null when it is not installed or does not start.
    pub version: Option<String>,
    /// The version that skillcue was tested with.
    pub tested_version: String,
    /// The login that a run would use. Whether it is still valid is not checked.
    pub login: Option<String>,
    /// Whether it starts and seems to have a login.
    pub ready: bool,
    /// Only with `--probe`, and for an agent that starts. It has no bearing on `ready`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preflight: Option<PreflightStatus>,
    /// What stands in the way, or is worth knowing, and what to do about it.
    pub advice: Vec<String>,
}

impl Checkup {
    /// Runs each agent with `--version` in a scratch home, and looks for logins. Spends nothing.
    ///
    /// With `probe`, each agent's preflight is made too.
    pub fn run(environment: &Environment, probe: bool) -> Self {
        let agents = thread::scope(|scope| {
            let checks =
                Agent::ALL.map(|agent| scope.spawn(move || examine(agent, environment, probe)));
            checks.into_iter().filter_map(|check| check.join().ok()).collect()
        });
        Self { schema_version: SCHEMA_VERSION.into(), kind: "doctor".into(), agents }
    }
}

fn examine(agent: Agent, environment: &Environment, probe: bool) -> AgentHealth {
    let spec = agent.spec();
    let (login, refusal) = match agent.account(&mut environment.clone(), &mut RunOptions::default())
    {
        Ok(login) => (login, None),
        Err(error) => (Login::missing(), Some(error.to_string())),
    };
    let has_login = !login.is_missing();
    let program = which::which(agent.name()).ok();
    let mut advice = Vec::new();
    let (mut version, mut preflight) = (None, None);
    if program.is_none() {
        advice.push(format!("install it with `npm install -g {}`", spec.package));
    } else {
        let options = RunOptions { program: program.clone(), ..RunOptions::default() };
        match Launcher::new(agent, options, Environment::bare()) {
            Ok(launcher) => {
                preflight = probe.then(|| try_out(&launcher, environment, &mut advice));
                version = Some(launcher.version);
            }
            Err(Error::Unmeasured { message, .. }) => advice.push(message),
            Err(error) => advice.push(error.to_string()),
        }
        advice.extend(refusal.or_else(|| (!has_login).then(|| spec.login_help.to_owned())));
        advice.extend(login.warning);
    }
    let edition = agent.edition(version.as_deref());
    // A preflight that passed has said what it saw.
    if version.is_some() && edition.lists_names_only() && preflight != Some(PreflightStatus::Passed)
    {
        advice.push("this version shows its model each skill's name and no description".into());
    }
    if version.as_deref().is_some_and(|version| version != edition.version()) {
        advice.push(format!(
            "this version may list skills by other rules; `skillcue listing --agent {} --capture` shows whether it does",
            agent.name()
        ));
    }
    AgentHealth {
        name: agent,
        installed: program.is_some(),
        path: program.as_deref().map(show_path),
        ready: has_login && version.is_some(),
        version,
        tested_version: spec.tested_version.into(),
        login: has_login.then_some(login.payer),
        preflight,
        advice,
    }
}

/// Makes the preflight that a run with no flags would, and adds what came of it to `advice`.
fn try_out(
    launcher: &Launcher,
    environment: &Environment,
    advice: &mut Vec<String>,
) -> PreflightStatus {
    let launcher = launcher.with(launcher.options.clone(), environment.clone());
    match launcher.fresh_preflight(PROBE_TIME) {
        Ok(status) => {
            advice.extend(launcher.preflight_warning());
            status
        }
        Err(error) => {
            advice.extend(error.to_string().split("\n  help: ").map(str::to_owned));
            PreflightStatus::Failed
        }
    }
}
