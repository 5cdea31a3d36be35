//! An agent CLI as a runtime.

use std::io::{self, Read};
use std::path::Path;

use super::{Objection, Runtime, Stage};
use crate::agent::{
    Agent, Listing, ListingOptions, Login, RunOptions, TraceReader, outside_mention,
};
use crate::engine::{Attempt, stream_file};
use crate::error::Result;
use crate::files::open;
use crate::process::Environment;
use crate::provider::Failure;
use crate::sandbox::{
    AgentRun, Bodies, Installation, Launcher, Request, TraceSink, Workspace, instruction_files,
    is_settings_file, outside_import,
};
use crate::skill::Roster;
use crate::suite::{Case, Fixture};
use crate::text::Digest;
use crate::transcript::{End, SkillIndex, Stream, Transcript};
use crate::trigger::RuntimeInfo;
use crate::trigger::live::{RequestSize, Trial};

pub struct AgentRuntime(Launcher);

impl AgentRuntime {
    pub fn open(agent: Agent, options: &RunOptions) -> Result<Self> {
        Launcher::new(agent, options.clone(), Environment::current()).map(Self)
    }
}

impl Runtime for AgentRuntime {
    fn info(&self) -> RuntimeInfo {
        let Launcher { agent, version, options, .. } = &self.0;
        RuntimeInfo {
            name: agent.name().into(),
            version: Some(version.clone()),
            model: options.model.clone(),
            preflight: self.0.proven().map(|preflight| preflight.status),
            warnings: Vec::new(),
        }
    }

    fn login(&self) -> &Login {
        &self.0.login
    }

    fn launcher(&self) -> Option<&Launcher> {
        Some(&self.0)
    }

    fn objection(&self, case: &Case) -> Option<Objection> {
        let Launcher { agent, options, .. } = &self.0;
        let needs = |check: &str, tool: &str| Objection {
            reason: format!("has `{check}`, which needs a tool that is not approved"),
            help: format!("pass `--allowed-tools {tool}` if you trust these skills to use it"),
        };
        if let Some(path) = case.fixture.keys().find(|path| is_settings_file(*agent, path)) {
            let reason = format!(
                "has a fixture at {path}, which could make the agent run programs or approve tools"
            );
            Some(Objection {
                reason,
                help: "approve tools with --allowed-tools; skills and harmless settings may come with --fixture".into(),
            })
        } else if let Some((file, import)) = outside_import(&case.fixture) {
            Some(Objection {
                reason: format!(
                    "has a fixture {file} that imports @{import}, from outside the trial"
                ),
                help: "put the imported text into the fixture".into(),
            })
        } else if let Some(path) = outside_mention(&case.prompt) {
            Some(Objection {
                reason: format!(
                    "mentions @{path}, for which the agent would send a file from outside the trial"
                ),
                help: "put the file into the case's `fixture`, and mention it by a relative path"
                    .into(),
            })
        } else if !case.checks.commands_include.is_empty()
            && !agent.spec().features.has_sandboxed_shell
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
        let Launcher { agent, options: RunOptions { model, builtins, .. }, .. } = &self.0;
        let listed = ListingOptions {
            model: model.clone(),
            builtins: *builtins,
            version: Some(self.0.version.clone()),
            budget: None,
        };
        let listing = Listing::of(roster, *agent, &listed);
        let size = RequestSize::usual(*agent, listing.used);
        let roster_bytes = listing.skills.iter().map(|skill| skill.size).sum();
        Ok(Box::new(AgentStage {
            launcher: &self.0,
            installation,
            fingerprint,
            size,
            roster_bytes,
        }))
    }
}

struct AgentStage<'a> {
    launcher: &'a Launcher,
    installation: Installation,
    fingerprint: String,
    size: RequestSize,
    /// What the roster adds to the request that the preflight saw.
    roster_bytes: usize,
}

impl Stage for AgentStage<'_> {
    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn request_size(&self) -> RequestSize {
        let seen = self.launcher.proven().and_then(|preflight| preflight.request_bytes);
        let bytes = seen.map_or(self.size.bytes, |seen| seen + self.roster_bytes);
        RequestSize { bytes, shared_bytes: self.size.shared_bytes.min(bytes) }
    }

    fn reads_instructions(&self, fixture: &Fixture) -> bool {
        !instruction_files(self.launcher.agent, fixture).is_empty()
    }

    fn skills(&self) -> Option<&SkillIndex> {
        Some(&self.installation.index)
    }

    fn run(&self, request: &Request, sink: TraceSink) -> Attempt<Trial> {
        let AgentRun {
            transcript, failure, throttled, has_full_usage, exit_code, workspace, ..
        } = self.launcher.run(&self.installation, request, sink);
        let workspace = workspace.filter(|_| self.installation.bodies == Bodies::Real);
        let files = workspace.as_ref().map(Workspace::project_files).unwrap_or_default();
        let tokens = transcript.tokens;
        let record = Trial { transcript, exit_code, files };
        Attempt { record, failure, tokens, has_full_usage, throttled, write_error: None }
    }

    fn read_again(
        &self,
        prompt: &str,
        trace: &Path,
        summary: &Transcript,
    ) -> Option<Result<Transcript, Failure>> {
        read_again(self.launcher.agent, prompt, &self.installation.index, trace, summary)
    }
}

/// Reads a stored run from its trace. `None` where that says less than the `summary` does.
pub fn read_again(
    agent: Agent,
    prompt: &str,
    index: &SkillIndex,
    trace: &Path,
    summary: &Transcript,
) -> Option<Result<Transcript, Failure>> {
    // Without its session file, such an agent's trace says less than the summary does.
    let session: Box<dyn Read> = match agent.spec().features.session_folder {
        Some(_) => Box::new(open(&stream_file(trace, Stream::Session)).ok()?.0),
        None => Box::new(io::empty()),
    };
    let reader = TraceReader::new(agent, prompt, index);
    let run = reader.read_whole(open(trace).ok()?.0, session);
    if !run.answered && run.failure.is_none() {
        return None;
    }
    let mut transcript = run.transcript;
    if transcript.printed_events < summary.printed_events
        || transcript.session_entries < summary.session_entries
    {
        return None;
    }
    // A whole trial whose events have no end is one that skillcue stopped at the turn limit.
    if transcript.end == End::Stopped && summary.end != End::Stopped {
        transcript.end = End::TurnLimit;
    }
    Some(run.failure.map_or(Ok(transcript), Err))
}
