//! What a skill's closures can see.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::References;
use crate::flow::{BoxError, Host, Store};

/// The state of a run, as prompts, actions and conditions see it.
#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub(in crate::flow) params: &'a Value,
    pub(in crate::flow) store: &'a Store,
    pub(in crate::flow) host: &'a Host,
    pub(in crate::flow) references: &'a References,
    pub(in crate::flow) attempts: usize,
    pub(in crate::flow) action_result: Option<&'a Value>,
}

impl<'a> Context<'a> {
    /// The skill's params, with the defaults of their schema filled in.
    pub fn params(&self) -> &'a Value {
        self.params
    }

    /// The params as a `T`. Fails if they are no `T`.
    pub fn params_as<T: DeserializeOwned>(&self) -> Result<T, BoxError> {
        Ok(T::deserialize(self.params)?)
    }

    /// The results of the steps so far, and the named stores.
    pub fn store(&self) -> &'a Store {
        self.store
    }

    /// The agent that runs the skill.
    pub fn host(&self) -> &'a Host {
        self.host
    }

    /// The skill's reference files.
    pub fn references(&self) -> &'a References {
        self.references
    }

    /// This step's completed visits. In a transition, they include the one that has just ended.
    pub fn attempts(&self) -> usize {
        self.attempts
    }

    /// What this visit's action returned; null before it has run, or if the step has none.
    pub fn action_result(&self) -> &'a Value {
        self.action_result.unwrap_or(&Value::Null)
    }
}
