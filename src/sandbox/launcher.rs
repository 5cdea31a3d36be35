//! Starts an agent on one prompt and follows it until the run is over.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use serde_json::Value;

use super::instructions::{instruction_files, outside_import};
use super::loan::{Lender, Loan};
use super::narrow::narrow;
use super::preflight::Proof;
use super::session::SessionTail;
use super::workspace::set_up;
use super::{Bodies, Installation, Workspace, program, secrets, shell};
use crate::agent::{
    Agent, Folders, Invocation, Launch, Login, LoginKind, RunOptions, RunState, TraceReader,
    without_outside_mentions,
};
use crate::error::{Error, Result};
use crate::process::{self, Ending, Environment, Limits, is_secret_name};
use crate::provider::{Failure, FailureKind};
use crate::skill::Roster;
use crate::suite::Fixture;
use crate::text::{Digest, Order, did_you_mean, shorten};
use crate::transcript::{End, JsonLines, Stream, Transcript, redact};

/// An installed agent, ready to run with one login and one set of options.
#[derive(Clone)]
pub struct Launcher {
    pub agent: Agent,
    pub program: PathBuf,
    pub version: String,
    pub login: Login,
    /// With the agent's default model filled in.
    pub options: RunOptions,
    pub(super) environment: Environment,
    pub(super) secrets: Vec<String>,
    /// Set by [`Self::preflight`].
    pub(super) proof: OnceLock<Proof>,
    lender: Arc<Lender>,
    /// Where the program has unpacked itself, if the user has no such folder.
    _cache: Option<Arc<tempfile::TempDir>>,
}

/// One prompt to run.
pub struct Request<'a> {
    pub prompt: &'a str,
    pub fixture: &'a Fixture,
    pub max_turns: usize,
    pub timeout: Duration,
    /// Names runs that are all alike and follow each other, so that they can share a prompt cache.
    pub series: Option<&'a str>,
    /// Asked after each event. Once it says yes, the agent is stopped.
    pub is_decided: &'a dyn Fn(&Transcript) -> bool,
    pub cancel: &'a AtomicBool,
}

/// What came of a [`Request`].
#[derive(Default)]
pub struct AgentRun {
    /// After a failure it holds what happened until then, and counts for nothing.
    pub transcript: Transcript,
    pub failure: Option<Failure>,
    /// The provider asked the agent to slow down, even if it then recovered.
    pub throttled: bool,
    /// Whether the agent got as far as reporting all of its usage.
    pub has_full_usage: bool,
    /// How often the model replied.
    pub turns: usize,
    /// `None` when the agent did not exit by itself.
    pub exit_code: Option<i32>,
    /// The folder as the agent left it. Dropping this removes it.
    pub workspace: Option<Workspace>,
}

/// Takes each line of a trace, with no secret in it.
pub type TraceSink<'a> = &'a mut dyn FnMut(Stream, &str);

impl Launcher {
    /// Finds the agent and asks for its version. Spends nothing.
    pub fn new(
        agent: Agent,
        mut options: RunOptions,
        mut environment: Environment,
    ) -> Result<Self> {
        let spec = agent.spec();
        if let Some(effort) =
            options.effort.as_deref().filter(|effort| !spec.efforts.contains(effort))
        {
            let help = if spec.efforts.is_empty() {
                "leave --effort out".into()
            } else {
                did_you_mean(effort, spec.efforts.iter().copied())
            };
            return Err(Error::usage(
                format!("{} does not take the effort `{effort}`", agent.title()),
                help,
            ));
        }
        options.model = options.model.or_else(|| spec.default_model.map(str::to_owned));
        let program = program::find(agent, options.program.as_deref())?;
        let login = agent.account(&mut environment, &mut options)?;
        let _cache = program::share_cache(agent, &mut environment).map(Arc::new);
        let secrets = secrets::all(&environment, &login, options.base_url.as_deref());
        let version = program::version(agent, &program, &environment)?;
        let version = shorten(&redact(&version, &secrets), 60);
        if let Some((message, help)) = agent.refusal_of(&version) {
            return Err(Error::unmeasured(message, help));
        }
        Ok(Self {
            agent,
            program,
            version,
            login,
            options,
            environment,
            secrets,
            proof: OnceLock::new(),
            lender: Arc::default(),
            _cache,
        })
    }

    /// The same program, with other options and the login that `environment` gives it.
    pub(super) fn with(&self, options: RunOptions, environment: Environment) -> Self {
        let login = (self.agent.spec().login)(&environment);
        Self { login, options, environment, ..self.clone() }
    }

    pub fn install(&self, roster: &Roster, bodies: Bodies) -> Result<Installation> {
        Ok(Installation::new(roster, self.agent, &self.options, bodies)?)
    }

    /// Covers everything about the agent and its options that could change a trial's outcome.
    pub fn fingerprint(&self) -> String {
        let options = &self.options;
        let mut tools = options.allowed_tools.clone();
        tools.order();
        let mut digest = Digest::default();
        digest.add(self.agent.name()).add(&self.version).add(tools.join("\n"));
        digest.add([u8::from(options.builtins), u8::from(options.hooks)]);
        for option in [&options.model, &options.effort, &options.base_url] {
            digest.add(option.as_deref().unwrap_or_default());
        }
        if let Some(confinement) = &options.confinement {
            digest.add(format!("{:?}", (&confinement.hosts, &confinement.readable)));
        }
        // An agent that is left to choose its model goes by the login that it finds.
        if options.model.is_none() {
            digest.add(match self.login.kind {
                LoginKind::Variable(name) => name,
                LoginKind::File(_) => "file",
                LoginKind::Cloud | LoginKind::Missing => "",
            });
        }
        if !self.login.provider.is_empty() {
            digest.add(&*redact(
                &Value::from(self.login.provider.clone()).to_string(),
                &self.secrets,
            ));
        }
        for (name, value) in self.environment.starting_with(self.agent.spec().config_variables) {
            // A number, as in `MAX_THINKING_TOKENS`, is a setting whatever its name.
            if !is_secret_name(name) || value.parse::<u32>().is_ok() {
                digest.add(name).add(value);
            }
        }
        digest.hex()
    }

    /// Runs the agent in a new workspace.
    pub fn run(&self, installation: &Installation, request: &Request, sink: TraceSink) -> AgentRun {
        match Workspace::of_series(request.series, installation, request.fixture) {
            Ok(workspace) => {
                let run = self.run_in(&workspace.folders, installation, request, sink);
                AgentRun { workspace: Some(workspace), ..run }
            }
            Err(error) => not_started(error),
        }
    }

    /// Runs the agent in a workspace that holds `installation` and the request's fixture.
    pub fn run_in(
        &self,
        folders: &Folders,
        installation: &Installation,
        request: &Request,
        sink: TraceSink,
    ) -> AgentRun {
        let mut run = self.follow(installation, request, folders, sink).unwrap_or_else(not_started);
        if let Some(failure) = run.failure.as_mut().filter(|one| one.kind == FailureKind::Login) {
            failure.help = self.agent.spec().login_help.into();
        }
        run
    }

    /// The agent's command, with the files that it needs in place.
    fn prepare(
        &self,
        installation: &Installation,
        request: &Request,
        folders: &Folders,
        loan: Option<&Loan>,
    ) -> io::Result<Invocation> {
        if let Some((file, import)) = outside_import(request.fixture) {
            return Err(io::Error::other(format!(
                "{file} imports @{import}, from outside the trial"
            )));
        }
        let Self { program, options, login, environment, .. } = self;
        // A case with such a mention is refused. A writer's or a judge's prompt may quote one.
        let prompt = &*without_outside_mentions(request.prompt);
        let launch = Launch {
            version: &self.version,
            prompt,
            max_turns: request.max_turns,
            series: request.series,
            options,
            login,
            environment,
            folders,
            skills: &installation.index,
            plugins: &installation.plugins,
            instructions: &instruction_files(self.agent, request.fixture),
            marketplaces: &installation.marketplaces,
            has_real_bodies: installation.bodies == Bodies::Real,
            skills_grant_tools: installation.grants_tools,
        };
        let Folders { home, tmp, project, .. } = folders;
        let command = program::command(program, environment, home, tmp, project);
        let mut invocation = Invocation { command, stdin: prompt.into(), files: Vec::new() };
        (self.agent.spec().launch)(&launch, &mut invocation);
        narrow(self.agent, &launch, &mut invocation);
        shell::restrict(self.agent, &launch, &mut invocation);
        loan.inspect(|loan| loan.apply(&mut invocation.files));
        invocation.files.iter().try_for_each(|(path, setup)| set_up(path, setup))?;
        Ok(invocation)
    }

    /// Starts the agent and reads its events, until it exits or there is a reason to stop it.
    fn follow(
        &self,
        installation: &Installation,
        request: &Request,
        folders: &Folders,
        sink: TraceSink,
    ) -> io::Result<AgentRun> {
        let loan = self.lender.lend(&self.login, request.cancel);
        let loan = loan.as_ref();
        let is_spared = || loan.is_some_and(Loan::may_be_refreshing);
        let Invocation { command, stdin, .. } =
            self.prepare(installation, request, folders, loan)?;
        let secrets = secrets::not_spelled_out(&self.secrets, &folders.root, &installation.index);
        let sessions = self.agent.spec().features.session_folder;
        let mut session = SessionTail::new(sessions.map(|name| folders.home.join(name)), &secrets);
        let mut reader = TraceReader::new(self.agent, request.prompt, &installation.index);
        let mut stopped_at = None;
        let mut on_event = |event: &Value, line: &str| {
            session.catch_up(|entry, line| {
                sink(Stream::Session, line);
                reader.session_entry(entry);
            });
            sink(Stream::Events, line);
            reader.event(event);
            loan.filter(|_| reader.run.answered).inspect(|loan| loan.prove());
            stopped_at = self.reason_to_stop(&reader.run, request).filter(|_| !is_spared());
            if stopped_at.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut events = JsonLines::new(&secrets);
        let limits = Limits {
            cancel: Some(request.cancel),
            is_spared: &is_spared,
            ..Limits::new(request.timeout)
        };
        let finished = process::stream(command, stdin.as_bytes(), limits, |bytes| {
            events.push(bytes, &mut on_event)
        })?;
        let exit_code = if let Ending::Exited(code) = finished.ending { Some(code) } else { None };
        if exit_code.is_some() {
            let _ = events.end_line(&mut on_event);
        }
        let mut stderr = redact(&String::from_utf8_lossy(&finished.stderr), &secrets).into_owned();
        stderr += &events.stray;
        sink(Stream::Stderr, &stderr);

        let mut run = reader.run;
        let has_full_usage = run.has_ended();
        run.transcript.end = stopped_at.unwrap_or(run.transcript.end);
        let broke_off = stopped_at.is_none() && !run.has_ended();
        // A lost event may have been a load, so a damaged trace cannot show that nothing loaded.
        let is_spoiled = run.has_ended() || (broke_off && finished.ending == Ending::Stopped);
        let damage = events.damage.filter(|_| is_spoiled);
        let mut failure = run
            .failure
            .take()
            .or_else(|| damage.filter(|_| events.is_flooded).map(flood))
            .or_else(|| damage.map(|damage| Failure::new(FailureKind::Crashed, damage)))
            .or_else(|| {
                broke_off.then(|| self.why_broken_off(&run, finished.ending, &stderr, request))
            });
        if let Some((loan, failure)) = loan.zip(failure.as_mut()) {
            loan.blame(failure);
        }
        Ok(AgentRun {
            has_full_usage: has_full_usage && failure.is_none(),
            turns: run.replies.max(run.rounds + 1),
            transcript: run.transcript,
            failure,
            throttled: run.throttled,
            exit_code,
            workspace: None,
        })
    }

    /// The end that the transcript gets, if the agent is to be stopped now.
    fn reason_to_stop(&self, run: &RunState, request: &Request) -> Option<End> {
        if run.failure.is_some() {
            Some(End::Stopped)
        } else if !run.answered || run.has_ended() {
            None
        } else if !self.agent.spec().features.limits_turns && run.rounds >= request.max_turns {
            Some(End::TurnLimit)
        } else {
            (request.is_decided)(&run.transcript).then_some(End::Stopped)
        }
    }

    /// Why the process ended before its events said that the run had.
    fn why_broken_off(
        &self,
        run: &RunState,
        ending: Ending,
        stderr: &str,
        request: &Request,
    ) -> Failure {
        let title = self.agent.title();
        let last_line = stderr.lines().rfind(|line| !line.trim().is_empty());
        let last_words = last_line.map(|line| format!(": {line}")).unwrap_or_default();
        let crashed =
            |what: &str| Failure::new(FailureKind::Crashed, format!("{title} {what}{last_words}"));
        match ending {
            Ending::Interrupted => Failure::new(FailureKind::Interrupted, "the run was stopped"),
            Ending::TimedOut => Failure::new(
                FailureKind::TimedOut,
                format!("timed out after {} s", request.timeout.as_secs_f64()),
            ),
            Ending::Flooded => flood(&format!("{title} printed more than the limit of 256 MiB")),
            Ending::Exited(0) | Ending::Stopped => crashed("ended before its output was complete"),
            Ending::Exited(code) => {
                let failure = crashed(&format!("exited with code {code}"));
                // Some agents report a missing login on standard error only.
                if run.answered { failure } else { Failure::classify(None, &failure.message) }
            }
            Ending::Signalled => crashed("was ended by a signal"),
        }
    }
}

/// It is not tried again: the same prompt would be paid for, only to flood again.
fn flood(message: &str) -> Failure {
    let help = "the end of its trace shows what it printed".into();
    Failure { help, ..Failure::new(FailureKind::Rejected, message) }
}

fn not_started(error: io::Error) -> AgentRun {
    let message = format!("cannot set up or start the trial: {error}");
    AgentRun { failure: Some(Failure::new(FailureKind::Crashed, message)), ..AgentRun::default() }
}
