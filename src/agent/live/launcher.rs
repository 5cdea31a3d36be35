//! Starts an agent on one prompt and follows it until the trial is over.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::events::redact;
use super::install::NativePlugin;
use super::{
    Bodies, Driver, Environment, EventStream, Installation, Launch, Login, LoginKind, RunOptions,
    Turn, Workspace, program, secrets,
};
use crate::agent::{Agent, Failure, FailureKind, Trace};
use crate::error::{Error, Result};
use crate::process::{self, Limits, is_secret_name};
use crate::skill::Roster;
use crate::suite::Fixture;
use crate::text::{Digest, did_you_mean, shorten};

/// An installed agent, ready to run with one login and one set of options.
pub struct Launcher {
    pub agent: Agent,
    pub driver: &'static dyn Driver,
    pub program: PathBuf,
    pub version: String,
    pub login: Login,
    /// With the agent's default model filled in.
    pub options: RunOptions,
    environment: Environment,
    secrets: Vec<String>,
}

/// One trial to run.
pub struct Request<'a> {
    pub prompt: &'a str,
    pub fixture: &'a Fixture,
    pub max_turns: usize,
    pub timeout: Duration,
    /// Asked after each event. Once it says yes, the agent is stopped.
    pub is_decided: &'a dyn Fn(&Trace) -> bool,
    pub cancel: Option<&'a AtomicBool>,
}

/// What came of a [`Request`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub trace: Trace,
    pub ending: Ending,
    /// `None` when the agent did not exit by itself.
    pub exit_code: Option<i32>,
    /// What the project folder held at the end, after a run with real bodies.
    #[serde(default)]
    pub files: Vec<String>,
    #[serde(skip)]
    pub stderr: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The agent finished, or reached the turn limit. What is not in the trace did not happen.
    Complete,
    /// Stopped once it was decided, so nothing is known of what would have followed.
    Cut,
    /// Never stored.
    #[serde(skip)]
    Failed(Failure),
}

impl Trial {
    pub fn failed(failure: Failure) -> Self {
        Self {
            trace: Trace::default(),
            ending: Ending::Failed(failure),
            exit_code: None,
            files: Vec::new(),
            stderr: String::new(),
        }
    }
}

impl Launcher {
    /// Finds the agent and asks for its version. Spends nothing.
    pub fn new(agent: Agent, mut options: RunOptions, environment: Environment) -> Result<Self> {
        let driver = agent.driver();
        if let Some(effort) =
            options.effort.as_deref().filter(|effort| !driver.efforts().contains(effort))
        {
            let help = if driver.efforts().is_empty() {
                "leave --effort out".into()
            } else {
                did_you_mean(effort, driver.efforts().iter().copied())
            };
            return Err(Error::usage(
                format!("{} does not take the effort `{effort}`", agent.title()),
                help,
            ));
        }
        options.model = options.model.or_else(|| driver.default_model().map(str::to_owned));
        let program = program::find(agent, options.program.as_deref())?;
        let login = driver.login(&environment);
        let secrets = secrets::all(&environment, &login, options.base_url.as_deref());
        let version = program::version(agent, &program, &environment)?;
        let version = shorten(&redact(&version, &secrets), 60);
        Ok(Self { agent, driver, program, version, login, options, environment, secrets })
    }

    pub fn install(&self, roster: &Roster, bodies: Bodies) -> Result<Installation> {
        let dir = self.options.plugin_dir.as_deref().filter(|_| self.driver.loads_plugins());
        let plugin = dir.map(|dir| NativePlugin { dir, hooks: self.options.hooks });
        let mut installation =
            Installation::new(roster, self.driver.skills_folder(), bodies, plugin)?;
        if self.driver.lets_skills_approve_more(&self.options) {
            installation.withhold_grants();
        }
        Ok(installation)
    }

    /// Covers everything about the agent and its options that could change a trial's outcome.
    pub fn fingerprint(&self) -> String {
        let options = &self.options;
        let mut tools = options.allowed_tools.clone();
        tools.sort();
        let mut digest = Digest::default();
        digest.add(self.agent.name()).add(&self.version).add(tools.join("\n"));
        digest.add([u8::from(options.builtins), u8::from(options.hooks)]);
        for option in [&options.model, &options.effort, &options.base_url] {
            digest.add(option.as_deref().unwrap_or_default());
        }
        // An agent that is left to choose its model goes by the login that it finds.
        if options.model.is_none() {
            digest.add(match self.login.kind {
                LoginKind::Variable(name) => name,
                LoginKind::File(_) => "file",
                LoginKind::Cloud | LoginKind::Missing => "",
            });
        }
        for (name, value) in self.environment.starting_with(self.driver.telling_variables()) {
            // A number, as in `MAX_THINKING_TOKENS`, is a setting whatever its name.
            if !is_secret_name(name) || value.parse::<u32>().is_ok() {
                digest.add(name).add(value);
            }
        }
        digest.hex()
    }

    /// Runs one trial in a new workspace, and writes its events to `record` as JSON Lines.
    pub fn run(
        &self,
        installation: &Installation,
        request: &Request,
        record: &mut dyn Write,
    ) -> Trial {
        self.try_run(installation, request, record).unwrap_or_else(|error| {
            Trial::failed(Failure::new(
                FailureKind::Crashed,
                format!("cannot set up or start the trial: {error}"),
            ))
        })
    }

    fn try_run(
        &self,
        installation: &Installation,
        request: &Request,
        record: &mut dyn Write,
    ) -> io::Result<Trial> {
        let workspace = Workspace::create(installation, request.fixture)?;
        let turn = Turn { prompt: request.prompt, installation, workspace: &workspace };
        let mut command = program::command(
            &self.program,
            &self.environment,
            &workspace.home(),
            &workspace.tmp(),
            &workspace.project(),
        );
        let launch = Launch {
            turn,
            options: &self.options,
            max_turns: request.max_turns,
            login: &self.login,
            environment: &self.environment,
        };
        let input = self.driver.launch(&mut command, &launch)?;

        let mut reader = self.driver.reader(turn);
        let mut trace = Trace::default();
        let mut stopped_as = None;
        let mut on_event = |event: &Value, line: &str| {
            // A full disk costs the trace file, and need not cost the paid result too.
            let _ = writeln!(record, "{line}");
            trace.events += 1;
            reader.read(event, &mut trace);
            stopped_as = self.reason_to_stop(&trace, request);
            if stopped_as.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let secrets = secrets::not_spelled_out(&self.secrets, turn);
        let mut events = EventStream::new(&secrets);
        let limits = Limits { cancel: request.cancel, ..Limits::new(request.timeout) };
        let finished =
            process::stream(command, &input, limits, |bytes| events.push(bytes, &mut on_event))?;
        if matches!(finished.ending, process::Ending::Exited(_)) {
            let _ = events.end_line(&mut on_event);
        }

        let mut stderr = redact(&String::from_utf8_lossy(&finished.stderr), &secrets).into_owned();
        stderr += &events.stray;
        let ending = match (
            stopped_as
                .unwrap_or_else(|| self.natural_ending(&trace, finished.ending, &stderr, request)),
            events.damage,
        ) {
            (Ending::Complete, Some(damage)) => {
                Ending::Failed(Failure::new(FailureKind::Crashed, damage))
            }
            (Ending::Failed(_), Some(damage))
                if finished.ending == process::Ending::Stopped && trace.failure.is_none() =>
            {
                Ending::Failed(Failure::new(FailureKind::Crashed, damage))
            }
            (ending, _) => ending,
        };
        let exit_code =
            if let process::Ending::Exited(code) = finished.ending { Some(code) } else { None };
        let files = if installation.bodies == Bodies::Real {
            workspace.project_files()
        } else {
            Vec::new()
        };
        Ok(Trial { trace, ending, exit_code, files, stderr })
    }

    fn reason_to_stop(&self, trace: &Trace, request: &Request) -> Option<Ending> {
        if let Some(failure) = &trace.failure {
            Some(Ending::Failed(failure.clone()))
        } else if !trace.answered || trace.ended {
            None
        } else if !self.driver.limits_turns() && trace.rounds >= request.max_turns {
            Some(Ending::Complete)
        } else {
            (request.is_decided)(trace).then_some(Ending::Cut)
        }
    }

    /// How a trial ended that its events did not stop.
    fn natural_ending(
        &self,
        trace: &Trace,
        ending: process::Ending,
        stderr: &str,
        request: &Request,
    ) -> Ending {
        if trace.ended {
            return Ending::Complete;
        }
        let title = self.agent.title();
        let last_words = stderr
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .map(|line| format!(": {line}"))
            .unwrap_or_default();
        let crashed = |what: String| {
            Failure::new(FailureKind::Crashed, format!("{title} {what}{last_words}"))
        };
        Ending::Failed(match ending {
            process::Ending::Interrupted => {
                Failure::new(FailureKind::Interrupted, "the run was stopped")
            }
            process::Ending::TimedOut => Failure::new(
                FailureKind::TimedOut,
                format!("timed out after {} s", request.timeout.as_secs_f64()),
            ),
            process::Ending::Flooded => crashed("printed more than the limit of 256 MiB".into()),
            process::Ending::Exited(0) | process::Ending::Stopped => {
                crashed("ended before its trace did".into())
            }
            process::Ending::Exited(code) => {
                let failure = crashed(format!("exited with code {code}"));
                // Some agents report a missing login on standard error only.
                if trace.answered { failure } else { Failure::classify(None, &failure.message) }
            }
            process::Ending::Signalled => crashed("was ended by a signal".into()),
        })
    }
}
