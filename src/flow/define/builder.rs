//! Putting a skill together.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::shape::Shape;
use super::skill::{Subskill, Topic};
use super::step::to_json;
use super::{Context, Parts, References, Skill, Step, ValidationFailure, verify};
use crate::flow::store::empty_object;
use crate::flow::{BoxError, BuildError};

/// A skill under construction. Start with [`Skill::builder`], and end with
/// [`build`](SkillBuilder::build).
#[must_use]
pub struct SkillBuilder(Parts);

impl Skill {
    /// Begins a skill called `name`, which may hold letters, digits, `-`, `_` and `.`.
    pub fn builder(name: impl Into<String>) -> SkillBuilder {
        SkillBuilder(Parts { name: name.into(), ..Parts::default() })
    }
}

impl SkillBuilder {
    /// Adds a step. A run begins at the first one, unless [`entry`](Self::entry) names another.
    pub fn step<A>(mut self, step: Step<A>) -> Self {
        self.0.steps.push(step.definition);
        self
    }

    /// The step at which a run begins.
    pub fn entry(mut self, step: impl Into<String>) -> Self {
        self.0.entry = Some(step.into());
        self
    }

    /// How the agent should behave throughout. It is sent once, in the preamble.
    pub fn system(mut self, text: impl Into<String>) -> Self {
        self.0.system = Some(text.into());
        self
    }

    /// The params must be a `T`. Others fail the run before its first step.
    pub fn params<T: DeserializeOwned + JsonSchema>(mut self) -> Self {
        self.0.params = Some(Shape::of::<T>());
        self
    }

    /// Like [`params`](Self::params), with a JSON Schema.
    pub fn params_schema(mut self, schema: Value) -> Self {
        self.0.params = Some(Shape::new(schema));
        self
    }

    /// The store called `name` should hold a `T`, or part of one. A mismatch is only a warning.
    pub fn store<T: JsonSchema>(self, name: impl Into<String>) -> Self {
        self.store_schema(name, schemars::schema_for!(T).to_value())
    }

    /// Like [`store`](Self::store), with a JSON Schema.
    pub fn store_schema(mut self, name: impl Into<String>, schema: Value) -> Self {
        self.0.stores.push((name.into(), Shape::new(schema)));
        self
    }

    /// The final output, which is the last step's answer, must be a `T`. Another fails the run.
    pub fn final_output<T: DeserializeOwned + JsonSchema>(mut self) -> Self {
        self.0.final_output = Some(Shape::of::<T>());
        self
    }

    /// Like [`final_output`](Self::final_output), with a JSON Schema.
    pub fn final_output_schema(mut self, schema: Value) -> Self {
        self.0.final_output = Some(Shape::new(schema));
        self
    }

    /// Adds a sub-skill, which steps reach as `subskill:NAME`. It starts with the params `{}`.
    ///
    /// A sub-skill has a fresh store. It cannot return, or have sub-skills or topics of its own.
    pub fn subskill(self, skill: Skill) -> Self {
        self.subskill_with(skill, |_: Value, _| empty_object())
    }

    /// Like [`subskill`](Self::subskill), with params made from the answer that led to it.
    pub fn subskill_with<A: DeserializeOwned, P: Serialize>(
        mut self,
        skill: Skill,
        params: impl Fn(A, &Context) -> P + Send + Sync + 'static,
    ) -> Self {
        self.0.subskills.push(Subskill { skill: skill.0, params: to_json(params) });
        self
    }

    /// Adds a topic, which steps reach as `topic:NAME`. It ends the run with `{topic, content}`.
    pub fn topic(
        mut self,
        name: impl Into<String>,
        label: impl Into<String>,
        content: impl Fn(&References) -> Result<String, BoxError> + Send + Sync + 'static,
    ) -> Self {
        let topic = Topic { name: name.into(), label: label.into(), content: Box::new(content) };
        self.0.topics.push(topic);
        self
    }

    /// Where prompts and topics load reference files from. Sub-skills without their own share them.
    pub fn references(mut self, references: References) -> Self {
        self.0.references = Some(references);
        self
    }

    /// Calls `observer` for each invalid answer, in this skill or in its sub-skills.
    pub fn on_step_validation_failed(
        mut self,
        observer: impl Fn(&ValidationFailure) + Send + Sync + 'static,
    ) -> Self {
        self.0.observers.push(Box::new(observer));
        self
    }

    /// Checks the whole definition.
    ///
    /// # Errors
    ///
    /// Lists every mistake found: a mistyped target, an unreachable step, a step that leads
    /// nowhere, a repeated name, a broken schema, a primitive that no host could show.
    pub fn build(self) -> Result<Skill, BuildError> {
        let problems = verify::problems(&self.0);
        if problems.is_empty() {
            return Ok(Skill(self.0));
        }
        Err(BuildError { skill: self.0.name, problems })
    }
}

impl fmt::Debug for SkillBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkillBuilder").field("name", &self.0.name).finish_non_exhaustive()
    }
}
