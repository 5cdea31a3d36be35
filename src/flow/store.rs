//! What a skill remembers: each step's result, and named stores.

use std::ops::Index;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::error::BoxError;

/// One completed visit to a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Record {
    /// The step's name.
    pub step: String,
    /// The accepted answer; `{}` for a step with no prompt or no schema.
    #[serde(default = "empty_object")]
    pub response: Value,
    /// What the step's action returned, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action_result: Option<Value>,
    /// What [`Step::result`](super::Step::result) made, else the action's result, else the answer.
    #[serde(default)]
    pub result: Value,
}

/// The results of the steps so far, and the named stores that they saved to.
///
/// `store["name"]` is a named store, or null if nothing was saved to it. A sub-skill has a store of
/// its own, in which its steps have no prefix.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Store {
    history: Vec<Record>,
    named: Map<String, Value>,
}

impl Store {
    /// The result of the latest visit to `step`.
    pub fn latest(&self, step: &str) -> Option<&Value> {
        self.all(step).next_back()
    }

    /// [`Store::latest`] as a `T`. Fails if the step has not run, or its result is no `T`.
    pub fn latest_as<T: DeserializeOwned>(&self, step: &str) -> Result<T, BoxError> {
        let result = self.latest(step).ok_or_else(|| format!("step `{step}` has not run"))?;
        Ok(T::deserialize(result)?)
    }

    /// The result of every visit to `step`, oldest first.
    pub fn all<'a>(&'a self, step: &str) -> impl DoubleEndedIterator<Item = &'a Value> {
        self.history.iter().filter(move |record| record.step == step).map(|record| &record.result)
    }

    /// [`Store::all`] as `T`s. Fails if a result is no `T`.
    pub fn all_as<T: DeserializeOwned>(&self, step: &str) -> Result<Vec<T>, BoxError> {
        self.all(step).map(|result| Ok(T::deserialize(result)?)).collect()
    }

    /// Whether `step` was completed at least once.
    pub fn ran(&self, step: &str) -> bool {
        self.latest(step).is_some()
    }

    /// Every completed visit, oldest first.
    pub fn history(&self) -> &[Record] {
        &self.history
    }

    pub(super) fn record(&mut self, record: Record) {
        self.history.push(record);
    }

    pub(super) fn save(&mut self, name: &str, update: Value) {
        merge(self.named.entry(name).or_insert(Value::Null), update);
    }
}

impl Index<&str> for Store {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        self.named.get(name).unwrap_or(&Value::Null)
    }
}

/// Objects merge key by key, at every depth. Anything else is replaced.
fn merge(base: &mut Value, update: Value) {
    match (base, update) {
        (Value::Object(base), Value::Object(update)) => {
            for (key, value) in update {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, update) => *base = update,
    }
}

pub(super) fn empty_object() -> Value {
    Value::Object(Map::new())
}
