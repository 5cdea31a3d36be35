//! One start of an agent against the stub model, with the run's own flags and no login.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::agent::{Agent, LoginKind, RunOptions};
use crate::error::{Error, Result};
use crate::process::{Environment, is_secret_name};
use crate::provider::{Asked, FailureKind, Stub, Turn};
use crate::sandbox::{AgentRun, Installation, Launcher, Request};
use crate::skill::real_path;
use crate::suite::Fixture;
use crate::text::{Digest, MIB};
use crate::transcript::Transcript;

const PROMPT: &str = "This is skillcue's preflight. Reply with one word.";
const DUMMY_KEY: &str = "skillcue-dummy-key";
/// A short `--timeout` is meant for the model, and must not fail an agent that starts slowly.
const LEAST_TIME: Duration = Duration::from_secs(30);

pub struct Probe {
    /// It has no endpoint yet, and so must not be run.
    launcher: Launcher,
    timeout: Duration,
}

impl Probe {
    pub fn of(launcher: &Launcher, timeout: Duration) -> Self {
        let options = RunOptions { base_url: None, hooks: false, ..launcher.options.clone() };
        let environment = without_logins(launcher.agent, &launcher.environment);
        Self { launcher: launcher.with(options, environment), timeout: timeout.max(LEAST_TIME) }
    }

    pub fn launcher(&self) -> &Launcher {
        &self.launcher
    }

    /// Covers all that could change what the agent does against the stub.
    pub fn key(&self) -> String {
        let program = real_path(&self.launcher.program);
        let path = self.launcher.environment.get("PATH").unwrap_or_default();
        let mut digest = Digest::default();
        digest.add(env!("CARGO_PKG_VERSION")).add(self.launcher.fingerprint()).add(path);
        digest.add(program.as_os_str().as_encoded_bytes()).add(content_mark(&program));
        digest.hex()[..40].to_owned()
    }

    /// The agent is stopped once `is_decided` says so, and as soon as some other model answers it.
    pub fn start(
        &self,
        installation: &Installation,
        model: &mut (dyn FnMut(Asked) -> Turn + Send),
        is_decided: &dyn Fn(&Transcript) -> bool,
    ) -> Result<Started> {
        let stub = Stub::bind().map_err(|error| {
            let message = format!("cannot start the stub model for the preflight: {error}");
            Error::unmeasured(message, "allow connections on 127.0.0.1, or pass --no-preflight")
        })?;
        let options = RunOptions { base_url: Some(stub.url()), ..self.launcher.options.clone() };
        let launcher = self.launcher.with(options, self.launcher.environment.clone());
        let was_asked = AtomicBool::new(false);
        let request = Request {
            prompt: PROMPT,
            fixture: &Fixture::new(),
            max_turns: 3,
            timeout: self.timeout,
            series: None,
            is_decided: &|transcript| !was_asked.load(Ordering::Relaxed) || is_decided(transcript),
            cancel: &AtomicBool::new(false),
        };
        let answer = |asked| {
            was_asked.store(true, Ordering::Relaxed);
            Some(model(asked))
        };
        let run =
            stub.serve_during(answer, || launcher.run(installation, &request, &mut |_, _| {}));
        if run.failure.as_ref().is_some_and(|failure| failure.kind == FailureKind::Interrupted) {
            return Err(Error::unmeasured("the preflight was stopped", "run the command again"));
        }
        Ok(Started { run, reached_stub: was_asked.into_inner() })
    }
}

pub struct Started {
    pub run: AgentRun,
    pub reached_stub: bool,
}

/// A wrapper script can change while the version that it reports does not.
fn content_mark(program: &Path) -> Vec<u8> {
    match fs::metadata(program).map_or(0, |metadata| metadata.len()) {
        length if length > MIB => length.to_le_bytes().into(),
        _ => fs::read(program).unwrap_or_default(),
    }
}

/// The user's variables, which a wrapper may need, with nothing that could pay or name an endpoint.
fn without_logins(agent: Agent, user: &Environment) -> Environment {
    let spec = agent.spec();
    let mut environment = user.clone();
    for (name, value) in user.starting_with(spec.config_variables) {
        let mut alone = Environment::default();
        alone.set(name, value);
        if name.contains("URL") || (spec.login)(&alone).kind == LoginKind::Cloud {
            environment.remove(name);
        }
    }
    // A number, as in `MAX_THINKING_TOKENS`, is a setting whatever its name.
    let is_secret =
        |(name, value): &(&str, &str)| is_secret_name(name) && value.parse::<u32>().is_err();
    for (name, value) in user.texts().filter(is_secret) {
        // Some agents choose their model by which keys are set.
        match name.ends_with("KEY") && !value.is_empty() && !Path::new(value).exists() {
            true => environment.set(name, DUMMY_KEY),
            false => environment.remove(name),
        }
    }
    // Login files and settings are found from these.
    let homes = ["HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
    homes.into_iter().chain(spec.home_variable).for_each(|name| environment.remove(name));
    // Trials share the tools that an agent has already fetched or unpacked.
    if let Some(home) = user.home().filter(|_| user.get("XDG_CACHE_HOME").is_none()) {
        environment.set("XDG_CACHE_HOME", home.join(".cache"));
    }
    let direct = ["NO_PROXY", "no_proxy"];
    let others = direct.iter().filter_map(|name| user.get(name));
    let hosts = others.chain(["127.0.0.1"]).collect::<Vec<_>>().join(",");
    direct.into_iter().for_each(|name| environment.set(name, &hosts));
    environment
}
