//! One prompt in one setting. The cases that ask for just that share its trials.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::LiveOptions;
use super::observe::Observation;
use super::store::{Slot, Store};
use super::tally::{Sample, Tally};
use super::traces::stderr_file;
use crate::agent::live::{Bodies, Ending, Request, Trial};
use crate::agent::{Failure, FailureKind, Trace};
use crate::suite::{Case, Fixture};
use crate::text::Digest;
use crate::trigger::runtime::Stage;

const USUAL_TURNS: usize = 3;
/// For a case that must run to its end.
const AMPLE_TURNS: usize = 50;

/// All that a trial needs. It is shared with the threads that run them.
pub struct Setting<'a> {
    pub key: String,
    stage: Arc<dyn Stage + 'a>,
    /// Its prompt and fixture stand for all the job's cases.
    case: &'a Case,
    max_turns: usize,
}

pub struct Job<'a> {
    pub setting: Arc<Setting<'a>>,
    /// Each with its case's position in the run.
    pub tallies: Vec<(usize, Tally<'a>)>,
    pub generation: u32,
    /// The trials that have been counted already.
    pub seen: HashSet<Slot>,
    /// Trials that are queued or running, or that used up their retries.
    pub claimed: usize,
}

/// What came of one attempt.
pub struct Attempt {
    pub slot: Slot,
    pub trial: Trial,
    pub saved: io::Result<()>,
}

pub fn bodies_for(case: &Case, options: &LiveOptions) -> Bodies {
    if options.stub && case.checks.is_empty() { Bodies::Stubbed } else { Bodies::Real }
}

impl<'a> Setting<'a> {
    /// `shared_fixture` is the fingerprint of the run's own fixture.
    pub fn new(
        stage: Arc<dyn Stage + 'a>,
        case: &'a Case,
        options: &LiveOptions,
        shared_fixture: &str,
    ) -> Self {
        let max_turns = options.max_turns.unwrap_or(if case.checks.is_empty() {
            USUAL_TURNS
        } else {
            AMPLE_TURNS
        });
        let mut digest = Digest::default();
        digest.add(stage.fingerprint()).add(&case.prompt).add(max_turns.to_string());
        digest.add(shared_fixture).add(fixture_fingerprint(&case.fixture));
        Self { key: digest.hex()[..40].to_owned(), stage, case, max_turns }
    }

    /// Runs a trial until it decides all of `cases`, and stores it before it returns.
    pub fn attempt(
        &self,
        cases: &[&Case],
        generation: u32,
        options: &LiveOptions,
        store: &Store,
        cancel: &AtomicBool,
    ) -> Attempt {
        let slot = Slot::new(&self.key, generation);
        let trace_file = store.trace_file(&slot);
        let mut record = match File::create(&trace_file) {
            Ok(file) => BufWriter::new(file),
            Err(error) => {
                let failure = Failure::new(
                    FailureKind::Setup,
                    format!("cannot write {}: {error}", trace_file.display()),
                );
                return Attempt { slot, trial: Trial::failed(failure), saved: Ok(()) };
            }
        };
        let mut fixture = options.fixture.clone();
        fixture.extend(self.case.fixture.clone());
        let decides = |trace: &Trace, case: &Case| {
            Observation::so_far(trace, case, options.fired.as_ref()).is_some()
        };
        let request = Request {
            prompt: &self.case.prompt,
            fixture: &fixture,
            max_turns: self.max_turns,
            timeout: options.timeout,
            is_decided: &|trace| cases.iter().all(|case| decides(trace, case)),
            cancel: Some(cancel),
        };
        let trial = self.stage.run(&request, &mut record);
        let stored = if matches!(trial.ending, Ending::Failed(_)) {
            Ok(())
        } else {
            store.save(&slot, &trial)
        };
        let saved =
            stored.and(record.flush()).and(fs::write(stderr_file(&trace_file), &trial.stderr));
        Attempt { slot, trial, saved }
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

    pub fn open_cases(&self) -> Vec<&'a Case> {
        self.tallies
            .iter()
            .filter(|(_, tally)| tally.due() > 0)
            .map(|(_, tally)| tally.case)
            .collect()
    }

    /// Counts a trial for each case that still needs one and that it decides. Says if any did.
    pub fn count(
        &mut self,
        slot: &Slot,
        trial: &Trial,
        cached: bool,
        options: &LiveOptions,
        store: &Store,
    ) -> bool {
        let mut used = false;
        for (_, tally) in self.tallies.iter_mut().filter(|(_, tally)| tally.due() > 0) {
            if let Ending::Failed(failure) = &trial.ending {
                tally.add_error(failure, trial, store.trace_file(slot));
            } else if let Some(observation) =
                Observation::of(trial, tally.case, options.fired.as_ref())
            {
                tally.samples.push(Sample::new(trial, observation, store.trace_file(slot), cached));
                used = true;
            }
        }
        if used {
            self.seen.insert(slot.clone());
        }
        used
    }
}
