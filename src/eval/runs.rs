//! The agent's runs, as an experiment. A job is one case in one arm.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::arms::Stage;
use super::case::Case;
use super::outputs::{Outputs, content_file};
use super::setup::{Start, set_up};
use crate::engine::{
    Attempt, Experiment, Policy, Quote, Record, Slot, Stop, Store, Task, TraceWriter,
};
use crate::provider::{Failure, FailureKind};
use crate::sandbox::{Request, Scripts, Workspace};
use crate::text::{Digest, Order, show_path};
use crate::transcript::{End, Tokens, Trace, Transcript};
use crate::trigger::live::RequestSize;

/// The turns of a short task and of a long one, and what each adds to the context.
const USUAL_TURNS: [usize; 2] = [4, 12];
const TURN_TOKENS: u64 = 2_500;
const REPLY_TOKENS: u64 = 700;

/// A finished run of the agent.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub transcript: Transcript,
    pub duration_ms: u64,
    pub turns: usize,
    /// The folder that it ran in, and those of the installed skills from there.
    pub root: String,
    pub skill_folders: Vec<String>,
    pub outputs: Outputs,
    pub trace: PathBuf,
    pub is_cached: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct StoredRun {
    /// For when the trace is lost.
    summary: Trace,
    ran_out_of_turns: bool,
    duration_ms: u64,
    turns: usize,
    root: String,
    outputs: Outputs,
    /// Only while the run is new.
    #[serde(skip)]
    transcript: Option<Transcript>,
}

impl Record for StoredRun {
    const VERSION: u64 = 1;
}

pub struct Job<'a> {
    pub setting: Setting<'a>,
    /// How many runs it is to have.
    pub wanted: usize,
    pub runs: Vec<Run>,
    /// Each failed attempt, and its trace.
    pub failures: Vec<(Failure, PathBuf)>,
}

impl Job<'_> {
    /// How many more runs it takes to have this many.
    pub fn lacks(&self, runs: usize) -> usize {
        runs.saturating_sub(self.runs.len())
    }
}

/// All that one run needs.
#[derive(Clone)]
pub struct Setting<'a> {
    pub case: &'a Case,
    pub start: &'a Start,
    pub stage: &'a Stage,
    pub prompt: String,
    pub max_turns: usize,
    pub timeout: Duration,
    pub policy: Policy,
    pub scripts: &'a Scripts,
    pub store: &'a Store,
}

impl Setting<'_> {
    /// The turns that a plan counts on.
    pub fn usual_turns(&self) -> [usize; 2] {
        USUAL_TURNS.map(|turns| turns.min(self.max_turns))
    }

    /// For a run of so many turns, at the least and at the most.
    pub fn quote(&self, turns: [usize; 2]) -> Quote {
        let Stage { launcher, installation, tested, .. } = self.stage;
        let listing = installation.index.skills.iter().map(|skill| skill.head.len()).sum::<usize>();
        let body: usize = tested.iter().map(|skill| skill.text.len()).sum();
        let size = RequestSize::usual(launcher.agent, listing.min(30_000) + body);
        let proven = launcher.proven().and_then(|preflight| preflight.model.as_deref());
        let model = proven.or(launcher.options.model.as_deref()).or(launcher.agent.usual_model());
        let first = size.quote(&self.prompt, 1, false, model, &self.policy);
        let [least, most] =
            [(first.least, turns[0]), (first.most, turns[1])].map(|(first, turns)| {
                let mut all = first;
                for turn in 1..turns as u64 {
                    let input = first.input_tokens + turn * TURN_TOKENS;
                    all +=
                        Tokens::new(input, REPLY_TOKENS).cached(input - TURN_TOKENS, TURN_TOKENS);
                }
                all
            });
        Quote::new(model, &self.policy, least, most)
    }

    fn run_of(&self, slot: &Slot, stored: StoredRun, is_cached: bool) -> Run {
        let Stage { launcher, installation, .. } = self.stage;
        let StoredRun { summary, ran_out_of_turns, duration_ms, turns, root, outputs, transcript } =
            stored;
        let (trace, summary) = (self.store.trace_file(slot), Transcript::from(summary));
        let read_again = || {
            crate::trigger::runtime::read_again(
                launcher.agent,
                &self.prompt,
                &installation.index,
                &trace,
                &summary,
            )?
            .ok()
        };
        let mut transcript = transcript.or_else(read_again).unwrap_or(summary);
        transcript.end = if ran_out_of_turns { End::TurnLimit } else { End::Finished };
        let folders = installation.index.skills.iter().filter_map(|skill| skill.file.parent());
        let mut skill_folders: Vec<_> =
            folders.filter(|it| it != &Path::new("")).map(show_path).collect();
        // So that `pdf-merge` is replaced before `pdf`.
        skill_folders.order_by_key(|folder| std::cmp::Reverse(folder.len()));
        Run { transcript, duration_ms, turns, root, skill_folders, outputs, trace, is_cached }
    }

    fn attempt(&self, trace: &Path, cancel: &AtomicBool) -> Result<Attempt<StoredRun>, Failure> {
        let Stage { launcher, installation, .. } = self.stage;
        let unprepared = |error: io::Error| {
            Failure::new(FailureKind::Crashed, format!("cannot set up the trial: {error}"))
        };
        let workspace = Workspace::create(installation, &self.start.inputs).map_err(unprepared)?;
        let folders = &workspace.folders;
        let [filled, before] =
            set_up(self.case, &self.start.inputs, launcher.agent, self.scripts, folders, cancel)?;
        let mut writer = TraceWriter::create(trace).map_err(unprepared)?;
        let request = Request {
            prompt: &self.prompt,
            fixture: &self.start.inputs,
            max_turns: self.max_turns,
            timeout: self.timeout,
            is_decided: &|_| false,
            cancel,
            series: None,
        };
        let started = Instant::now();
        let launcher = launcher.with_variables(&self.case.variables);
        let run = launcher.run_in(folders, installation, &request, &mut |stream, text| {
            writer.write(stream, text)
        });
        let duration_ms = started.elapsed().as_millis() as u64;
        let (outputs, kept) = Outputs::gather(&folders.project, &filled, &before, &|text| {
            launcher.hide_secrets(text)
        });
        let failure = run.failure.or_else(|| spoiled(&run.transcript, &outputs));
        let kept = if kept.is_empty() || failure.is_some() {
            Ok(())
        } else {
            fs::write(content_file(trace), kept)
        };
        Ok(Attempt {
            failure,
            tokens: run.transcript.tokens,
            has_full_usage: run.has_full_usage,
            throttled: run.throttled,
            write_error: writer.finish().and(kept).err(),
            record: StoredRun {
                summary: Trace::from(&run.transcript),
                ran_out_of_turns: run.transcript.end == End::TurnLimit,
                duration_ms,
                turns: run.turns,
                root: folders.root.to_string_lossy().into(),
                outputs,
                transcript: Some(run.transcript),
            },
        })
    }
}

/// Why a run that the agent took for a success says nothing of the skill.
fn spoiled(transcript: &Transcript, outputs: &Outputs) -> Option<Failure> {
    let outside_sandbox = transcript
        .calls()
        .flat_map(|call| call.result.lines().take(2))
        .find(|line| line.starts_with("bwrap: "));
    if let Some(line) = outside_sandbox {
        return Some(Failure::new(
            FailureKind::Crashed,
            format!("the sandbox did not start a command: {line}"),
        ));
    }
    let is_empty = transcript.last_message().trim().is_empty() && outputs.work().next().is_none();
    (is_empty && transcript.end != End::TurnLimit)
        .then(|| Failure::new(FailureKind::Crashed, "the trial was empty: no answer, and no file"))
}

impl Task for Setting<'_> {
    type Record = StoredRun;

    fn run(self, slot: &Slot, cancel: &AtomicBool) -> Attempt<StoredRun> {
        self.attempt(&self.store.trace_file(slot), cancel)
            .unwrap_or_else(|failure| Attempt { has_full_usage: true, ..Attempt::failed(failure) })
    }
}

impl<'a> Experiment for Vec<Job<'a>> {
    type Task = Setting<'a>;
    type Record = StoredRun;

    /// No assertion is in a key, and no key of the baseline has the skill in it.
    fn keys(&self) -> Vec<String> {
        let mut taken = HashSet::new();
        let key = |Job { setting, .. }: &Job| {
            let mut digest = Digest::default();
            digest.add("outcome").add(&setting.stage.fingerprint).add(&setting.start.fingerprint);
            digest.add(&setting.prompt).add(setting.max_turns.to_string());
            // Jobs that are alike, such as two equal versions of a skill, must not share runs.
            while !taken.insert(digest.hex()) {
                digest.add("again");
            }
            digest.hex()
        };
        self.iter().map(key).collect()
    }

    fn due(&self, job: usize) -> usize {
        self[job].lacks(self[job].wanted)
    }

    fn task(&self, job: usize) -> Setting<'a> {
        self[job].setting.clone()
    }

    fn quote(&self, job: usize) -> Quote {
        // A run that is stopped before its tokens are counted is billed as one turn.
        let setting = &self[job].setting;
        setting.quote([1, setting.usual_turns()[1]])
    }

    fn reuse(&mut self, job: usize, slot: &Slot, stored: StoredRun) -> bool {
        let Job { setting, runs, .. } = &mut self[job];
        let kept =
            fs::metadata(content_file(&setting.store.trace_file(slot))).map_or(0, |it| it.len());
        let is_whole = kept == stored.outputs.length();
        runs.extend(is_whole.then(|| setting.run_of(slot, stored, true)));
        is_whole
    }

    fn record(
        &mut self,
        job: usize,
        slot: &Slot,
        attempt: Attempt<StoredRun>,
    ) -> ControlFlow<Stop> {
        let Job { setting, runs, failures, .. } = &mut self[job];
        match attempt.failure {
            Some(cause) => failures.push((cause, setting.store.trace_file(slot))),
            None => runs.push(setting.run_of(slot, attempt.record, false)),
        }
        ControlFlow::Continue(())
    }

    fn explain(&self, failure: &Failure) -> Stop {
        Stop::new(&failure.message, &failure.help)
    }
}
