//! One case's trials, as they come in.

use std::path::PathBuf;

use super::Trial;
use super::miss::Diagnosis;
use super::observe::Observation;
use crate::provider::Failure;
use crate::recap::TrialRecap;
use crate::stats::{Rate, Score, Trials, due_after_flip};
use crate::suite::Case;
use crate::text::{shorten, show_path};
use crate::transcript::ToolCall;
use crate::trigger::{CaseResult, Evidence, Measured, Remark, Verdict};

const MAX_STEPS: usize = 20;

pub struct Tally<'a> {
    pub case: &'a Case,
    rule: Trials,
    pub samples: Vec<Sample>,
    errors: usize,
    pub last_error: Option<(Failure, Sample)>,
    recheck: Option<Recheck>,
    /// Why the case gets no trials.
    refusal: Option<String>,
}

/// Further trials for a case that flipped against a baseline.
#[derive(Clone, Copy)]
struct Recheck {
    passed_before: bool,
    max: usize,
    /// How many samples there were before it began.
    planned: usize,
}

/// As much of a trial as a report needs.
#[derive(Clone, Debug)]
pub struct Sample {
    pub trace_file: PathBuf,
    pub diagnosis: Option<Diagnosis>,
    observation: Observation,
    cached: bool,
    loaded: Vec<String>,
    steps: Vec<String>,
    recap: TrialRecap,
    events: usize,
    exit_code: Option<i32>,
}

impl Sample {
    pub fn new(trial: &Trial, observation: Observation, trace_file: PathBuf, cached: bool) -> Self {
        Self {
            trace_file,
            diagnosis: None,
            observation,
            cached,
            loaded: trial.transcript.loads().map(str::to_owned).collect(),
            steps: steps(trial),
            recap: TrialRecap::of(&trial.transcript),
            events: trial.transcript.printed_events,
            // An agent that skillcue stopped had done nothing wrong.
            exit_code: trial.exit_code.or(Some(0)),
        }
    }
}

/// The first tool calls, and then how many more there were.
fn steps(trial: &Trial) -> Vec<String> {
    let rest = trial.transcript.calls().count().saturating_sub(MAX_STEPS);
    let rest = (rest > 0).then(|| format!("… and {rest} more"));
    trial.transcript.calls().take(MAX_STEPS).map(step).chain(rest).collect()
}

/// Such as `Skill: pdf`.
fn step(call: &ToolCall) -> String {
    let argument =
        call.input.as_object().into_iter().flatten().find_map(|(_, value)| value.as_str());
    let denied = if call.denied { " (not approved)" } else { "" };
    shorten(&format!("{}{denied}: {}", call.name, argument.unwrap_or_default()), 160)
}

impl<'a> Tally<'a> {
    pub fn new(case: &'a Case, rule: Trials) -> Self {
        Self {
            case,
            rule,
            samples: Vec::new(),
            errors: 0,
            last_error: None,
            recheck: None,
            refusal: None,
        }
    }

    /// How many more trials are certain to be needed.
    pub fn due(&self) -> usize {
        if self.refusal.is_some() {
            return 0;
        }
        let score = self.score(&self.samples);
        match self.recheck {
            Some(Recheck { passed_before, max, .. }) => due_after_flip(score, passed_before, max),
            None => self.rule.due(score),
        }
    }

    /// How many more it could come to.
    pub fn most_due(&self) -> usize {
        let max = self.recheck.map_or(self.rule.most(), |recheck| recheck.max);
        if self.due() == 0 { 0 } else { max.saturating_sub(self.samples.len()) }
    }

    /// Gives the case the verdict `error` and no trials, since none could measure it.
    pub fn refuse(&mut self, why: &str) {
        self.samples.clear();
        self.refusal = Some(why.into());
    }

    pub fn add_error(&mut self, failure: &Failure, trial: &Trial, trace_file: PathBuf) {
        self.errors += 1;
        let nothing = Observation { fired: false, unmet: Vec::new() };
        let sample = Sample::new(trial, nothing, trace_file, false);
        self.last_error = Some((failure.clone(), Sample { exit_code: trial.exit_code, ..sample }));
    }

    /// Closes the planned trials, and asks for more if the case flipped to or from a pass.
    pub fn recheck(&mut self, passed_before: Option<bool>, max: usize) {
        let passes = self.verdict() == Verdict::Pass;
        let flipped = !self.samples.is_empty() && passed_before == Some(!passes);
        let max = if flipped { max } else { 0 };
        self.recheck = Some(Recheck { passed_before: !passes, max, planned: self.samples.len() });
    }

    fn score(&self, samples: &[Sample]) -> Score {
        let right = samples.iter().filter(|sample| sample.observation.is_right(self.case)).count();
        Score { right, wrong: samples.len() - right }
    }

    /// The samples that were not chosen by how the earlier ones came out against a baseline.
    fn planned(&self) -> &[Sample] {
        &self.samples[..self.recheck.map_or(self.samples.len(), |recheck| recheck.planned)]
    }

    fn verdict(&self) -> Verdict {
        let score = self.score(&self.samples);
        match self.samples.len() {
            0 => Verdict::Error,
            all if all > self.planned().len() => score.majority().into(),
            _ => self.rule.verdict(score).into(),
        }
    }

    /// The rule stops on right and wrong trials, so the share that fired is weighed within each.
    fn firing_rate(&self) -> Option<Rate> {
        let planned = self.planned();
        let share_right = self.rule.share_right(self.score(planned))?;
        let fired_among = |right: bool| {
            let kind = planned
                .iter()
                .map(|sample| &sample.observation)
                .filter(|seen| seen.is_right(self.case) == right);
            kind.clone().filter(|seen| seen.fired).count() as f64 / kind.count().max(1) as f64
        };
        let rate = share_right * fired_among(true) + (1.0 - share_right) * fired_among(false);
        Rate::of_prompt(
            rate,
            planned.iter().filter(|sample| sample.observation.fired).count(),
            planned.len(),
        )
    }

    /// The skill that loaded first in the most trials; `None` if more loaded nothing.
    fn winner(&self) -> Option<String> {
        let firsts: Vec<_> = self.samples.iter().map(|sample| sample.loaded.first()).collect();
        let wins = |first: &&Option<&String>| {
            (firsts.iter().filter(|other| other == first).count(), first.is_some())
        };
        firsts.iter().rev().max_by_key(wins)?.cloned()
    }

    /// A trial with the most common cause, among those in which the skill did not fire.
    fn typical_miss(&self) -> Option<(&Sample, &Diagnosis)> {
        let unfired = self.samples.iter().filter(|sample| !sample.observation.fired);
        let misses: Vec<_> =
            unfired.filter_map(|sample| Some((sample, sample.diagnosis.as_ref()?))).collect();
        let weight = |(_, one): &&(&Sample, &Diagnosis)| {
            let alike = misses.iter().filter(|(_, other)| other.miss == one.miss);
            (alike.count(), one.missing_file.is_some())
        };
        misses.iter().rev().max_by_key(weight).copied()
    }

    /// `not_run` is the message for a case that never started.
    pub fn result(&self, runtime: &str, not_run: &str) -> CaseResult {
        let verdict = self.verdict();
        let shows_verdict =
            |sample: &&Sample| sample.observation.is_right(self.case) == (verdict == Verdict::Pass);
        let failed = self.last_error.as_ref().map(|(_, sample)| sample);
        let (missed, diagnosis) = self.typical_miss().filter(|_| verdict == Verdict::Fail).unzip();
        let shown = missed.or(self.samples.iter().find(shows_verdict));
        let shown = shown.or(self.samples.first()).or(failed);
        let measured = Measured {
            trials: self.samples.len(),
            fired: self.samples.iter().filter(|sample| sample.observation.fired).count(),
            errors: self.errors,
            trials_passed: self.score(&self.samples).right,
            trials_cached: self.samples.iter().filter(|sample| sample.cached).count(),
            rate: self.firing_rate(),
            loaded: shown.map(|sample| sample.loaded.clone()).unwrap_or_default(),
            steps: shown.map(|sample| sample.steps.clone()).unwrap_or_default(),
            prediction: None,
        };
        let (remarks, message) = match (shown, &self.last_error) {
            (Some(shown), _) if measured.trials > 0 => (self.remarks(&measured, shown), ""),
            (_, Some((failure, _))) => (Vec::new(), failure.message.as_str()),
            _ => (Vec::new(), self.refusal.as_deref().unwrap_or(not_run)),
        };
        CaseResult {
            skill_triggered: measured.fired * 2 > measured.trials,
            winner: self.winner(),
            message: message.into(),
            remarks,
            miss: diagnosis.map(|diagnosis| diagnosis.miss),
            missing_file: diagnosis.and_then(|diagnosis| diagnosis.missing_file.clone()),
            events_count: shown.map_or(0, |sample| sample.events),
            trace_path: shown.map(|sample| show_path(&sample.trace_file)),
            recaps: self.recaps(),
            exit_code: shown.and_then(|sample| sample.exit_code),
            ..CaseResult::new(self.case, runtime, verdict, Evidence::Measured(measured))
        }
    }

    /// The measured trials, or else the last one that could not be measured.
    fn recaps(&self) -> Vec<TrialRecap> {
        let measured = self.samples.iter().map(|sample| (sample, None));
        let failed = self.last_error.iter().filter(|_| self.samples.is_empty());
        let failed = failed.map(|(failure, sample)| (sample, Some(failure.message.clone())));
        let recaps = measured.chain(failed).map(|(sample, error)| TrialRecap {
            passed: error.is_none().then(|| sample.observation.is_right(self.case)),
            error,
            cached: sample.cached,
            trace: Some(show_path(&sample.trace_file)),
            ..sample.recap.clone()
        });
        recaps.collect()
    }

    fn remarks(&self, measured: &Measured, shown: &Sample) -> Vec<Remark> {
        let mut remarks = vec![Remark::Fired { fired: measured.fired, trials: measured.trials }];
        if !shown.observation.fired
            && !shown.loaded.is_empty()
            && !shown.loaded.contains(&self.case.skill)
        {
            remarks.push(Remark::LoadedInstead(shown.loaded.clone()));
        }
        remarks.extend(shown.diagnosis.iter().flat_map(|one| one.remarks.iter().cloned()));
        remarks.extend(shown.observation.unmet.iter().cloned());
        remarks
    }
}
