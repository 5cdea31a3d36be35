//! The step machine itself: one run of a skill written in Rust.

use std::collections::HashMap;
use std::mem;

use serde_json::{Value, json};

use super::define::{Context, Definition, Next, Parts, References, Skill, ValidationFailure};
use super::error::{BoxError, Fault, RunErrorKind as Kind};
use super::host::Host;
use super::protocol::{Acceptance, Machine, Question, Stop, Turn, qualified};
use super::store::{Record, Store, empty_object};
use crate::text::{count, did_you_mean};

const DEFAULT_MAX_VISITS: usize = 10;
const MAX_PROMPTLESS_IN_A_ROW: usize = 20;

/// How a run begins.
#[derive(Clone, Debug, Default)]
pub(super) struct Setup {
    pub params: Option<Value>,
    pub host: Host,
    pub references: Option<References>,
    pub subskill: Option<String>,
}

pub(super) struct Engine<'a> {
    root: &'a Parts,
    setup: &'a Setup,
    scope: Scope<'a>,
    warnings: Vec<String>,
}

/// The state of the skill that is running. A redirect to a sub-skill replaces all of it.
struct Scope<'a> {
    skill: &'a Parts,
    prefix: Option<&'a str>,
    params: Value,
    store: Store,
    visits: HashMap<&'a str, usize>,
    position: Position<'a>,
    preamble_due: bool,
}

enum Position<'a> {
    At(&'a Definition),
    Done { output: Value, topic: Option<String> },
}

impl<'a> Scope<'a> {
    fn enter(skill: &'a Parts, prefix: Option<&'a str>, mut params: Value) -> Result<Self, Fault> {
        if let Some(shape) = &skill.params {
            shape.fill_defaults(&mut params);
            shape.check(&params).map_err(|cause| {
                let message = format!("invalid params for the skill `{}`: {cause}", skill.name);
                Fault::new(Kind::InvalidParams, message, "pass params that fit its schema")
            })?;
        }
        let position = Position::At(skill.step(skill.entry()).ok_or_else(unverified)?);
        let (store, visits) = Default::default();
        Ok(Self { skill, prefix, params, store, visits, position, preamble_due: true })
    }

    fn visits(&self, step: &str) -> usize {
        self.visits.get(step).copied().unwrap_or(0)
    }
}

impl<'a> Engine<'a> {
    pub fn new(Skill(root): &'a Skill, setup: &'a Setup) -> Result<Self, Fault> {
        let params = setup.params.clone().unwrap_or_else(empty_object);
        let scope = match &setup.subskill {
            None => Scope::enter(root, None, params)?,
            Some(name) => {
                let subskill = root.subskill(name).ok_or_else(|| {
                    let message = format!("`{}` has no sub-skill named `{name}`", root.name);
                    let help = did_you_mean(name, root.subskill_names());
                    Fault::new(Kind::UnknownSubskill, message, help)
                })?;
                Scope::enter(&subskill.skill, Some(name), params)?
            }
        };
        Ok(Self { root, setup, scope, warnings: Vec::new() })
    }

    pub fn into_store(self) -> Store {
        self.scope.store
    }

    /// Catches up with a run that other processes began. No action runs again.
    pub fn replay(&mut self, history: Vec<Record>) -> Result<(), Fault> {
        for (index, record) in history.into_iter().enumerate() {
            let step = self.due(&record.step).map_err(|cause| {
                let message =
                    format!("entry {} of the history is out of order: {cause}", index + 1);
                let help = "after each call, append `completed`, then all of `autoAdvanced`";
                Fault::new(Kind::Protocol, message, help)
            })?;
            // JSON cannot tell an action that returned null from none.
            let action_result = step.action.as_ref().map(|_| record.action_result.into());
            self.complete(step, record.response, action_result)?;
        }
        self.warnings.clear();
        self.scope.preamble_due = false;
        Ok(())
    }

    /// The step called `name` if its turn has come, or else why not.
    pub fn due(&self, name: &str) -> Result<&'a Definition, String> {
        match self.scope.position {
            Position::At(step) if self.name_of(step) == name => Ok(step),
            Position::At(step) => {
                Err(format!("step `{}` is due, not `{name}`", self.name_of(step)))
            }
            Position::Done { .. } => Err(format!("the run ended before `{name}`")),
        }
    }

    /// Passes the steps without a prompt, and stops at the next question or at the end.
    fn proceed(&mut self) -> Result<Turn, Fault> {
        let mut passed = Vec::new();
        let stop = loop {
            match &mut self.scope.position {
                Position::Done { output, topic } => {
                    break Stop::Done { output: output.take(), topic: topic.take() };
                }
                &mut Position::At(step) if step.has_prompt() => break Stop::Ask(self.ask(step)?),
                &mut Position::At(step) if passed.len() == MAX_PROMPTLESS_IN_A_ROW => {
                    let (limit, step) = (MAX_PROMPTLESS_IN_A_ROW, self.name_of(step));
                    let message =
                        format!("more than {limit} steps in a row have no prompt, at `{step}`");
                    return Err(Fault::new(
                        Kind::Limit,
                        message,
                        "do the looping inside an action",
                    ));
                }
                &mut Position::At(step) => passed.push(self.accept(step, empty_object())?),
            }
        };
        Ok(Turn { passed, warnings: mem::take(&mut self.warnings), stop })
    }

    fn ask(&mut self, step: &Definition) -> Result<Question, Fault> {
        let prompt = step.render_prompt(&self.root.name, &self.context(step, None));
        let system = self.scope.skill.system.as_ref().or(self.root.system.as_ref());
        let preamble = mem::take(&mut self.scope.preamble_due)
            .then(|| self.setup.host.preamble(system.map(String::as_str)));
        Ok(Question {
            step: self.name_of(step),
            preamble,
            prompt: prompt.map_err(self.blame("the prompt", step))?,
            schema: step.response.as_ref().map(|shape| shape.schema.clone()),
        })
    }

    fn accept(&mut self, step: &'a Definition, response: Value) -> Result<Record, Fault> {
        let action =
            step.action.as_ref().map(|action| action(&response, &self.context(step, None)));
        let action_result = action.transpose().map_err(self.blame("the action", step))?;
        self.complete(step, response, action_result)
    }

    /// Everything that follows the action: saving, recording and moving on.
    fn complete(
        &mut self,
        step: &'a Definition,
        response: Value,
        action_result: Option<Value>,
    ) -> Result<Record, Fault> {
        let result = match &step.result {
            Some(result) => result(&response, &self.context(step, action_result.as_ref()))
                .map_err(self.blame("the result", step))?,
            None => action_result.as_ref().unwrap_or(&response).clone(),
        };
        let record = Record { step: self.name_of(step), response, action_result, result };
        self.save(step, &record)?;
        self.scope.store.record(Record { step: step.name.clone(), ..record.clone() });
        *self.scope.visits.entry(&step.name).or_default() += 1;
        self.leave(step, &record)?;
        Ok(record)
    }

    fn save(&mut self, step: &Definition, record: &Record) -> Result<(), Fault> {
        for (name, update) in &step.saves {
            let update =
                update(&record.response, &self.context(step, record.action_result.as_ref()))
                    .map_err(self.blame("a save", step))?;
            self.scope.store.save(name, update);
            for (_, shape) in self.scope.skill.stores.iter().filter(|(store, _)| store == name) {
                if let Err(cause) = shape.check_partial(&self.scope.store[name]) {
                    let step = &record.step;
                    self.warnings.push(format!(
                        "after step `{step}`, the store `{name}` does not fit its schema: {cause}"
                    ));
                }
            }
        }
        Ok(())
    }

    fn leave(&mut self, step: &'a Definition, record: &Record) -> Result<(), Fault> {
        let skill = self.scope.skill;
        let cx = self.context(step, record.action_result.as_ref());
        let target = step.choose(&record.response, &cx).map_err(|cause| {
            let message = format!("step `{}` has nowhere to go: {cause}", record.step);
            Fault::new(Kind::NoTransition, message, "give it a transition for this answer")
        })?;
        self.scope.position = match self.within_limits(step, target)? {
            Next::Repeat => Position::At(step),
            Next::Step(name) => Position::At(skill.step(name).ok_or_else(unverified)?),
            Next::End => {
                check_output(skill, &record.response)?;
                Position::Done { output: record.response.clone(), topic: None }
            }
            Next::Topic(name) => {
                let content = (skill.topic(name).ok_or_else(unverified)?.content)(cx.references)
                    .map_err(|error| Fault::in_code(&format!("the topic `{name}`"), &error))?;
                let output = json!({"topic": name, "content": content});
                Position::Done { output, topic: Some(name.clone()) }
            }
            Next::Subskill(name) => {
                let subskill = skill.subskill(name).ok_or_else(unverified)?;
                let params = (subskill.params)(&record.response, &cx)
                    .map_err(|error| Fault::in_code(&format!("the params for `{name}`"), &error))?;
                self.scope = Scope::enter(&subskill.skill, Some(name), params)?;
                return Ok(());
            }
        };
        Ok(())
    }

    /// `target`, or the step's fallback once `target` has had all its visits.
    ///
    /// Every move to a step passes a limit here, a fallback's too, so every run ends.
    fn within_limits(&self, step: &'a Definition, target: &'a Next) -> Result<&'a Next, Fault> {
        let visits = |next: &Next| match next {
            Next::Step(name) => self.scope.visits(name),
            _ => 0,
        };
        let limit = step.max_visits.unwrap_or(DEFAULT_MAX_VISITS);
        let refused = match &step.fallback {
            _ if visits(target) < limit => return Ok(target),
            Some(fallback) if visits(fallback) < limit.max(DEFAULT_MAX_VISITS) => {
                return Ok(fallback);
            }
            fallback => fallback.as_ref().unwrap_or(target),
        };
        let (from, to) = (self.name_of(step), qualified(self.scope.prefix, &refused.to_string()));
        let visits = count(visits(refused), "visit");
        Err(Fault::new(
            Kind::Limit,
            format!("step `{from}` leads back to `{to}`, which has reached its limit of {visits}"),
            format!("give `{from}` a higher `max_visits`, or an `on_max_visits` out of the loop"),
        ))
    }

    fn context<'b>(&'b self, step: &Definition, action_result: Option<&'b Value>) -> Context<'b> {
        let nearest_first =
            [&self.setup.references, &self.scope.skill.references, &self.root.references];
        Context {
            params: &self.scope.params,
            store: &self.scope.store,
            host: &self.setup.host,
            references: nearest_first
                .into_iter()
                .flatten()
                .next()
                .unwrap_or(References::in_skill_dir()),
            attempts: self.scope.visits(&step.name),
            action_result,
        }
    }

    fn name_of(&self, step: &Definition) -> String {
        qualified(self.scope.prefix, &step.name)
    }

    /// For `map_err` on a piece of `step`'s own code.
    fn blame(&self, piece: &str, step: &Definition) -> impl FnOnce(BoxError) -> Fault {
        move |error| Fault::in_code(&format!("{piece} of step `{}`", self.name_of(step)), &error)
    }

    fn report(&self, failure: &ValidationFailure) {
        let subskill = self.scope.prefix.map(|_| self.scope.skill);
        for skill in subskill.into_iter().chain([self.root]) {
            skill.observers.iter().for_each(|observer| observer(failure));
        }
    }
}

impl Machine for Engine<'_> {
    fn start(&mut self) -> Result<Turn, Fault> {
        self.proceed()
    }

    fn advance(&mut self, name: &str, answer: &Value) -> Result<Acceptance, Fault> {
        let step = (self.due(name))
            .map_err(|cause| Fault::new(Kind::Protocol, cause, "answer the step that was asked"))?;
        let response = match step.response.as_ref().map(|shape| shape.check(answer)) {
            None => empty_object(),
            Some(Ok(())) => answer.clone(),
            Some(Err(message)) => {
                let failure =
                    ValidationFailure { step: name.into(), answer: answer.clone(), message };
                self.report(&failure);
                return Ok(Acceptance::Invalid(failure.message));
            }
        };
        let record = self.accept(step, response)?;
        Ok(Acceptance::Accepted(Box::new(record), Box::new(self.proceed()?)))
    }
}

fn check_output(skill: &Parts, output: &Value) -> Result<(), Fault> {
    let Some(shape) = &skill.final_output else { return Ok(()) };
    shape.check(output).map_err(|cause| {
        let message = format!("the final output of `{}` is invalid: {cause}", skill.name);
        let help = "it is the last step's answer, so give that step a response that fits";
        Fault::new(Kind::InvalidOutput, message, help)
    })
}

/// Building a skill rules this out.
fn unverified() -> Fault {
    Fault::new(Kind::NoTransition, "a target does not exist", "report this as a bug in skillcue")
}
