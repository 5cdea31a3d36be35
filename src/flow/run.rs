//! Testing a skill in this process.

use serde_json::Value;

use super::define::{References, Skill};
use super::engine::{Engine, Setup};
use super::error::{Fault, RunErrorKind};
use super::harness::{Bounds, Run, RunError, Stopped, drive};
use super::host::Host;
use super::mock::MockModel;

/// A model, and everything else that a run can be given. A bare [`MockModel`] converts to it.
#[derive(Debug)]
#[must_use]
pub struct RunOptions<'a> {
    model: MockModel<'a>,
    setup: Setup,
    bounds: Bounds,
}

impl<'a> RunOptions<'a> {
    /// A run with the params `{}`, on a generic host.
    pub fn new(model: MockModel<'a>) -> Self {
        Self { model, setup: Setup::default(), bounds: Bounds::DEFAULT }
    }

    /// The skill's params, or with [`direct_subskill`](Self::direct_subskill) the sub-skill's.
    pub fn params(mut self, params: impl Into<Value>) -> Self {
        self.setup.params = Some(params.into());
        self
    }

    /// The agent to act as: a [`Host`], or a name such as `"claude-code"`.
    pub fn host(mut self, host: impl Into<Host>) -> Self {
        self.setup.host = host.into();
        self
    }

    /// Reference files to use in place of the skill's own.
    pub fn refs(mut self, references: References) -> Self {
        self.setup.references = Some(references);
        self
    }

    /// Skips the dispatcher, and starts in the sub-skill called `name`.
    pub fn direct_subskill(mut self, name: impl Into<String>) -> Self {
        self.setup.subskill = Some(name.into());
        self
    }

    /// How often a step is asked again after an invalid answer. The default is 3.
    pub fn max_retries(mut self, retries: usize) -> Self {
        self.bounds.retries = retries;
        self
    }

    /// How many visits the whole run may make. The default is 1,000.
    pub fn max_steps(mut self, steps: usize) -> Self {
        self.bounds.steps = steps;
        self
    }
}

impl<'a> From<MockModel<'a>> for RunOptions<'a> {
    fn from(model: MockModel<'a>) -> Self {
        Self::new(model)
    }
}

/// Runs `skill` to its end on a model's answers. Its actions really run.
///
/// After an invalid answer the step is asked again, with the validation error in its prompt.
///
/// # Errors
///
/// Says why the run stopped short, and how far it had come: see [`RunErrorKind`].
pub fn run_skill<'a>(skill: &Skill, options: impl Into<RunOptions<'a>>) -> Result<Run, RunError> {
    let RunOptions { model, setup, bounds } = options.into();
    let mut engine = Engine::new(skill, &setup).map_err(before_start)?;
    let mut outcome = drive(&mut engine, model, bounds, setup.subskill.is_some());
    let run = match &mut outcome {
        Ok(run) => run,
        Err(error) => &mut error.0.run,
    };
    run.store = engine.into_store();
    outcome
}

/// Runs a composite: its dispatcher, then the sub-skill or topic that the dispatcher chooses.
///
/// # Errors
///
/// As for [`run_skill`], and if `skill` has no sub-skill and no topic.
pub fn run_composite<'a>(
    skill: &Skill,
    options: impl Into<RunOptions<'a>>,
) -> Result<Run, RunError> {
    if skill.0.is_composite() {
        return run_skill(skill, options);
    }
    let message = format!("`{}` has no sub-skill and no topic", skill.name());
    Err(before_start(Fault::new(RunErrorKind::UnknownSubskill, message, "use `run_skill`")))
}

fn before_start(fault: Fault) -> RunError {
    Stopped { fault, run: Run::default(), unanswered: None }.into()
}
