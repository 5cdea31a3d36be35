//! Trigger trials as an experiment. A job is one prompt in one setting, and all the cases that ask
//! for just that share its trials.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::estimate::Batch;
use super::miss::Diagnosis;
use super::observe::Observation;
use super::tally::{Sample, Tally};
use super::{LiveOptions, Trial};
use crate::engine::{Attempt, Experiment, Quote, Slot, Stop, Store, Task, TraceWriter};
use crate::provider::{Failure, FailureKind, Price};
use crate::sandbox::{Bodies, Request};
use crate::suite::{Case, Fixture};
use crate::text::Digest;
use crate::transcript::Transcript;
use crate::trigger::guards::weak_model;
use crate::trigger::runtime::{Runtime, Stage};

const USUAL_TURNS: usize = 3;
/// For a case that must run to its end.
const AMPLE_TURNS: usize = 50;
/// Workers wait for the first reply if that saves at least this many dollars.
const WORTH_A_WAIT: f64 = 0.02;

/// All that could change how a trial comes out.
#[derive(Clone)]
pub struct Setting<'a> {
    pub key: String,
    stage: Arc<dyn Stage + 'a>,
    /// Its prompt and fixture stand for all the job's cases.
    case: &'a Case,
    max_turns: usize,
}

pub struct Job<'a> {
    pub setting: Setting<'a>,
    /// Each with its case's position in the run.
    pub tallies: Vec<(usize, Tally<'a>)>,
}

pub struct TriggerTrials<'a> {
    pub jobs: Vec<Job<'a>>,
    /// The model that the runtime last reported.
    pub model: Option<String>,
    pub runtime: &'a dyn Runtime,
    pub options: &'a LiveOptions,
    pub store: &'a Store,
    /// Some trial has had a reply, so the provider's cache holds what all requests share.
    pub has_replied: Arc<AtomicBool>,
}

/// One trial to run.
pub struct TrialTask<'a> {
    setting: Setting<'a>,
    /// It is stopped once it decides all of these.
    cases: Vec<&'a Case>,
    /// It is not the job's only trial.
    is_repeated: bool,
    options: &'a LiveOptions,
    store: &'a Store,
    has_replied: Arc<AtomicBool>,
}

pub fn bodies_for(case: &Case, options: &LiveOptions) -> Bodies {
    if options.stub && case.checks.is_empty() { Bodies::Stubbed } else { Bodies::Real }
}

pub fn max_turns_for(case: &Case, options: &LiveOptions) -> usize {
    options.max_turns.unwrap_or(if case.checks.is_empty() { USUAL_TURNS } else { AMPLE_TURNS })
}

impl<'a> Setting<'a> {
    /// `shared_fixture` is the fingerprint of the run's own fixture.
    pub fn new(
        stage: Arc<dyn Stage + 'a>,
        case: &'a Case,
        options: &LiveOptions,
        shared_fixture: &str,
    ) -> Self {
        let max_turns = max_turns_for(case, options);
        let mut digest = Digest::default();
        digest.add(stage.fingerprint()).add(&case.prompt).add(max_turns.to_string());
        digest.add(shared_fixture).add(fixture_fingerprint(&case.fixture));
        // Only such a trial is given more than it was in the releases that kept agents from reading.
        if [&options.fixture, &case.fixture].iter().any(|files| stage.reads_instructions(files)) {
            digest.add("instructions");
        }
        Self { key: digest.hex()[..40].to_owned(), stage, case, max_turns }
    }
}

pub fn fixture_fingerprint(fixture: &Fixture) -> String {
    let mut digest = Digest::default();
    for (path, bytes) in fixture {
        digest.add(path).add(bytes);
    }
    digest.hex()
}

impl<'a> Job<'a> {
    /// How many more trials are certain to be needed.
    pub fn due(&self) -> usize {
        self.tallies.iter().map(|(_, tally)| tally.due()).max().unwrap_or(0)
    }

    pub fn most_due(&self) -> usize {
        self.tallies.iter().map(|(_, tally)| tally.most_due()).max().unwrap_or(0)
    }

    fn open_tallies(&mut self) -> impl Iterator<Item = &mut Tally<'a>> {
        self.tallies.iter_mut().map(|(_, tally)| tally).filter(|tally| tally.due() > 0)
    }

    /// Counts a trial for each case that still needs one and that it decides. Says if any did.
    fn count(&mut self, trial: &Trial, trace: &Path, cached: bool, options: &LiveOptions) -> bool {
        let (mut used, stage) = (false, Arc::clone(&self.setting.stage));
        for tally in self.open_tallies() {
            if let Some(observation) = Observation::of(trial, tally.case, options.fired.as_ref()) {
                let mut sample = Sample::new(trial, observation, trace.to_owned(), cached);
                sample.diagnosis =
                    Diagnosis::of(&trial.transcript, tally.case, stage.skills(), &options.fixture);
                tally.samples.push(sample);
                used = true;
            }
        }
        used
    }
}

impl TriggerTrials<'_> {
    /// The model that is paid for: the one that answered, unless only the one asked for has a price.
    pub fn priced_model(&self) -> Option<String> {
        let reported = self.model.clone().filter(|model| Price::of(model).is_some());
        reported.or_else(|| self.runtime.expected_model())
    }

    pub fn batch_of<'j>(&self, job: &'j Job) -> Batch<'j> {
        let Setting { stage, case, max_turns, .. } = &job.setting;
        Batch {
            size: stage.request_size(),
            prompt: &case.prompt,
            max_turns: self.runtime.agent().map(|_| *max_turns),
            fewest: job.due(),
            most: job.most_due(),
        }
    }

    pub fn quote_of(&self, job: &Job) -> Quote {
        self.batch_of(job).quote(false, self.priced_model().as_deref(), &self.options.policy)
    }

    /// The dollars that the other workers save by reading the shared part, and not writing it.
    fn saving_of_a_wait(&self) -> Option<f64> {
        let job = self.jobs.first()?;
        let price = self.quote_of(job).price()?;
        let due = self.jobs.iter().filter(|job| job.due() > 0);
        let others = due.take(self.options.policy.concurrency).count().checked_sub(1)?;
        let tokens = job.setting.stage.request_size().shared_tokens() * others as u64;
        Some(tokens as f64 * (price.cache_write - price.cache_read) / 1e6)
    }

    /// Why the run may not go on with the model that the runtime reported.
    pub fn model_refusal(&self) -> Option<Stop> {
        weak_model(self.model.as_deref()?, self.options.min_model.as_deref()?)
    }
}

impl<'a> Experiment for TriggerTrials<'a> {
    type Task = TrialTask<'a>;
    type Record = Trial;

    fn keys(&self) -> Vec<String> {
        self.jobs.iter().map(|job| job.setting.key.clone()).collect()
    }

    fn due(&self, job: usize) -> usize {
        self.jobs[job].due()
    }

    fn task(&self, job: usize) -> TrialTask<'a> {
        let Job { setting, tallies } = &self.jobs[job];
        let open = tallies.iter().filter(|(_, tally)| tally.due() > 0);
        let cases = open.map(|(_, tally)| tally.case).collect();
        let (options, store, has_replied) = (self.options, self.store, self.has_replied.clone());
        let is_repeated =
            tallies.iter().any(|(_, tally)| tally.samples.len() + tally.most_due() > 1);
        TrialTask { setting: setting.clone(), cases, is_repeated, options, store, has_replied }
    }

    fn quote(&self, job: usize) -> Quote {
        self.quote_of(&self.jobs[job])
    }

    /// An API's requests share all but the prompt, so there the order gains nothing.
    fn runs_in_turn(&self) -> bool {
        self.runtime.agent().is_some()
    }

    fn is_warming_cache(&self) -> bool {
        !self.has_replied.load(Ordering::Relaxed)
            && self.saving_of_a_wait().is_some_and(|saving| saving >= WORTH_A_WAIT)
    }

    fn reuse(&mut self, job: usize, slot: &Slot, mut trial: Trial) -> bool {
        let (job, trace) = (&mut self.jobs[job], self.store.trace_file(slot));
        let Setting { stage, case, .. } = &job.setting;
        // The trace is read afresh, so that a mended reader corrects old trials for free.
        match stage.read_again(&case.prompt, &trace, &trial.transcript) {
            Some(Ok(transcript)) => trial.transcript = transcript,
            Some(Err(_)) => return false,
            None => {}
        }
        let used = job.count(&trial, &trace, true, self.options);
        if used {
            self.model = trial.transcript.model.or(self.model.take());
        }
        used
    }

    fn record(&mut self, job: usize, slot: &Slot, attempt: Attempt<Trial>) -> ControlFlow<Stop> {
        let (trial, trace) = (attempt.record, self.store.trace_file(slot));
        if let Some(failure) = &attempt.failure {
            let tallies = self.jobs[job].open_tallies();
            tallies.for_each(|tally| tally.add_error(failure, &trial, trace.clone()));
            return ControlFlow::Continue(());
        }
        if let Some(model) = &trial.transcript.model {
            self.model = Some(model.clone());
            if let Some(refusal) = self.model_refusal() {
                return ControlFlow::Break(refusal);
            }
        }
        self.jobs[job].count(&trial, &trace, false, self.options);
        ControlFlow::Continue(())
    }

    fn explain(&self, failure: &Failure) -> Stop {
        let (name, refusal) = match self.runtime.agent() {
            Some(agent) => (agent.name(), "is not logged in, or its key was refused"),
            None => ("the model's API", "got no key, or the key was refused"),
        };
        let resume = self.options.policy.way_to_resume();
        let (what, help) = match failure.kind {
            FailureKind::Login => (refusal, failure.help.clone()),
            FailureKind::Quota => (
                "is out of credit or at its usage limit",
                format!("add credit or wait for the limit to reset, then {resume}"),
            ),
            FailureKind::Setup if failure.has_own_help() => ("cannot run", failure.help.clone()),
            FailureKind::Setup => {
                ("cannot run", "check --model, --base-url and --state-dir".into())
            }
            _ => ("failed too many trials in a row", format!("fix the cause, then {resume}")),
        };
        Stop::new(format!("{name} {what}: {}", failure.message), help)
    }
}

impl Task for TrialTask<'_> {
    type Record = Trial;

    fn run(self, slot: &Slot, cancel: &AtomicBool) -> Attempt<Trial> {
        let Self { setting, cases, is_repeated, options, store, has_replied } = self;
        let trace = store.trace_file(slot);
        let mut writer = match TraceWriter::create(&trace) {
            Ok(writer) => writer,
            Err(error) => {
                let message = format!("cannot write {}: {error}", trace.display());
                return Attempt::failed(Failure::new(FailureKind::Setup, message));
            }
        };
        let mut fixture = options.fixture.clone();
        fixture.extend(setting.case.fixture.clone());
        let decides = |transcript: &Transcript, case: &Case| {
            Observation::so_far(transcript, case, options.fired.as_ref()).is_some()
        };
        let request = Request {
            prompt: &setting.case.prompt,
            fixture: &fixture,
            max_turns: setting.max_turns,
            timeout: options.timeout,
            series: is_repeated.then_some(&setting.key),
            is_decided: &|transcript| {
                has_replied.store(true, Ordering::Relaxed);
                cases.iter().all(|case| decides(transcript, case))
            },
            cancel,
        };
        let attempt = setting.stage.run(&request, &mut |stream, text| writer.write(stream, text));
        has_replied.fetch_or(attempt.failure.is_none(), Ordering::Relaxed);
        Attempt { write_error: writer.finish().err(), ..attempt }
    }
}
