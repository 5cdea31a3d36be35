//! The one harness. It plays the agent's part for any [`Machine`], with a mock for a model.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::error::{Fault, RunErrorKind};
use super::mock::MockModel;
use super::protocol::{Acceptance, Machine, Question, Stop, Turn, subskill_of};
use super::store::{Record, Store};
use crate::text::count;

/// What happened in a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Run {
    /// Every visit in order, steps without a prompt included. A retry is not another visit.
    pub path: Vec<String>,
    /// The last accepted answer of each step that has a prompt.
    pub outputs: Map<String, Value>,
    /// The last step's answer, or `{topic, content}` after a topic.
    pub output: Value,
    /// One record for each completed visit, named as in `path`.
    pub history: Vec<Record>,
    /// The store at the end: after a redirect, the sub-skill's.
    pub store: Store,
    /// The sub-skill or topic that a dispatcher chose.
    pub redirected_to: Option<Redirect>,
    /// What the agent reads before the first prompt: the system text, and its tool for each tag.
    pub preamble: String,
    /// Every prompt that was answered, retries included.
    pub exchanges: Vec<Exchange>,
    /// Stores that do not fit their schema, and answers that were never used.
    pub warnings: Vec<String>,
    /// Whether the skill came to its end.
    pub(super) finished: bool,
}

impl Run {
    /// The prompts that `step` was asked with, in order.
    pub fn prompts<'a>(&'a self, step: &str) -> impl Iterator<Item = &'a str> {
        let exchanges = self.exchanges.iter().filter(move |exchange| exchange.step == step);
        exchanges.map(|exchange| exchange.prompt.as_str())
    }

    /// How many answers were refused.
    pub fn validation_failures(&self) -> usize {
        self.exchanges.iter().filter(|exchange| exchange.validation_error.is_some()).count()
    }
}

/// A prompt, and the answer that it got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Exchange {
    /// The step that asked.
    pub step: String,
    /// The position of this visit in the path, from 0.
    pub visit: usize,
    /// What the model read.
    pub prompt: String,
    /// What it answered.
    pub answer: Value,
    /// Why the answer was refused, if it was.
    pub validation_error: Option<String>,
}

/// Where a dispatcher sent a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", content = "name", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Redirect {
    /// The sub-skill with this name.
    Subskill(String),
    /// The topic with this name.
    Topic(String),
}

impl fmt::Display for Redirect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Subskill(name) => write!(f, "subskill:{name}"),
            Self::Topic(name) => write!(f, "topic:{name}"),
        }
    }
}

/// Why a run stopped short, with all that had happened by then.
pub struct RunError(pub(super) Box<Stopped>);

pub(super) struct Stopped {
    pub fault: Fault,
    pub run: Run,
    /// What the model was asked and had no answer to.
    pub unanswered: Option<Question>,
}

impl RunError {
    /// What stopped the run.
    pub fn kind(&self) -> RunErrorKind {
        self.0.fault.kind
    }

    /// The run so far. Its path ends with the last step that was asked, and its output is null.
    pub fn run(&self) -> &Run {
        &self.0.run
    }
}

impl From<Stopped> for RunError {
    fn from(stopped: Stopped) -> Self {
        Self(Box::new(stopped))
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stopped { fault, run, unanswered } = &*self.0;
        write!(f, "{fault}")?;
        if !run.path.is_empty() {
            write!(f, "\n  path: {}", run.path.join(" → "))?;
        }
        if let Some(Question { prompt, schema, .. }) = unanswered {
            write!(f, "\n  prompt: {}", prompt.replace('\n', "\n    "))?;
            schema.iter().try_for_each(|schema| write!(f, "\n  schema: {schema}"))?;
        }
        Ok(())
    }
}

// `unwrap`, and `?` in a test, print this form.
impl fmt::Debug for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for RunError {}

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// How often one visit is asked again after an invalid answer.
    pub retries: usize,
    /// How long a path may grow.
    pub steps: usize,
}

impl Bounds {
    pub const DEFAULT: Self = Self { retries: 3, steps: 1000 };
}

/// Runs `machine` to its end. A `direct` run begins inside a sub-skill, so it is not redirected.
pub(super) fn drive(
    machine: &mut impl Machine,
    model: MockModel,
    bounds: Bounds,
    direct: bool,
) -> Result<Run, RunError> {
    let mut harness = Harness { model, bounds, run: Run::default(), unanswered: None };
    let ending = harness.play(machine);
    let Harness { model, mut run, unanswered, .. } = harness;
    if !direct && let Some(subskill) = run.path.iter().find_map(|step| subskill_of(step)) {
        run.redirected_to = Some(Redirect::Subskill(subskill.into()));
    }
    run.warnings.extend(model.unused());
    match ending {
        Ok(()) => Ok(run),
        Err(fault) => Err(Stopped { fault, run, unanswered }.into()),
    }
}

struct Harness<'a> {
    model: MockModel<'a>,
    bounds: Bounds,
    run: Run,
    unanswered: Option<Question>,
}

impl Harness<'_> {
    fn play(&mut self, machine: &mut impl Machine) -> Result<(), Fault> {
        let mut turn = machine.start()?;
        loop {
            self.run.warnings.extend(turn.warnings);
            for record in turn.passed {
                self.visit(&record.step)?;
                self.run.history.push(record);
            }
            match turn.stop {
                Stop::Ask(question) => turn = self.answer(machine, question)?,
                Stop::Done { output, topic } => {
                    self.run.output = output;
                    self.run.redirected_to = topic.map(Redirect::Topic);
                    self.run.finished = true;
                    return Ok(());
                }
            }
        }
    }

    fn visit(&mut self, step: &str) -> Result<(), Fault> {
        if self.run.path.len() >= self.bounds.steps {
            let limit = count(self.bounds.steps, "step");
            let message = format!("the run passed the limit of {limit}, at `{step}`");
            let help = "give its loop a way out, or raise `max_steps` (`--max-steps`)";
            return Err(Fault::new(RunErrorKind::Limit, message, help));
        }
        self.run.path.push(step.to_owned());
        Ok(())
    }

    /// Answers one visit, again after each refusal.
    fn answer(
        &mut self,
        machine: &mut impl Machine,
        mut question: Question,
    ) -> Result<Turn, Fault> {
        self.visit(&question.step)?;
        if self.run.preamble.is_empty() {
            self.run.preamble = question.preamble.take().unwrap_or_default();
        }
        let mut refusal = None;
        for _ in 0..=self.bounds.retries {
            let prompt = with_refusal(&question.prompt, refusal.as_deref());
            let answer = match self.model.answer(&question.step, &prompt) {
                Ok(answer) => answer,
                Err(mut fault) => {
                    if let Some(cause) = refusal {
                        fault.message += &format!("; its last answer failed validation: {cause}");
                    }
                    self.unanswered = Some(Question { prompt, ..question });
                    return Err(fault);
                }
            };
            match self.submit(machine, &question.step, prompt, answer)? {
                Acceptance::Invalid(cause) => refusal = Some(cause),
                Acceptance::Accepted(record, turn) => {
                    self.run.outputs.insert(question.step, record.response.clone());
                    self.run.history.push(*record);
                    return Ok(*turn);
                }
            }
        }
        let (times, cause) = (count(self.bounds.retries + 1, "time"), refusal.unwrap_or_default());
        let message = format!("step `{}` failed validation {times}: {cause}", question.step);
        let help = "give it an answer that fits its schema, at the latest on a retry";
        Err(Fault::new(RunErrorKind::InvalidAnswer, message, help))
    }

    /// Submits an answer, and keeps the exchange whatever comes of it.
    fn submit(
        &mut self,
        machine: &mut impl Machine,
        step: &str,
        prompt: String,
        answer: Value,
    ) -> Result<Acceptance, Fault> {
        let verdict = machine.advance(step, &answer);
        let validation_error = match &verdict {
            Ok(Acceptance::Invalid(cause)) => Some(cause.clone()),
            _ => None,
        };
        let (step, visit) = (step.to_owned(), self.run.path.len() - 1);
        self.run.exchanges.push(Exchange { step, visit, prompt, answer, validation_error });
        verdict
    }
}

fn with_refusal(prompt: &str, refusal: Option<&str>) -> String {
    let Some(cause) = refusal else { return prompt.to_owned() };
    format!("{prompt}\n\n<system>\nYour last answer failed validation: {cause}\n</system>")
}
