//! A skill that has been built.

use std::fmt;

use serde_json::Value;

use super::shape::Shape;
use super::step::Code;
use super::{Definition, Next, References};
use crate::flow::protocol::{Graph, qualified};
use crate::flow::{BoxError, Transition};

/// A step machine whose targets all exist and whose steps can all be reached.
///
/// It holds no state of a run, so one skill can serve many tests, on many threads.
pub struct Skill(pub(in crate::flow) Parts);

#[derive(Default)]
pub(in crate::flow) struct Parts {
    pub name: String,
    pub entry: Option<String>,
    pub system: Option<String>,
    pub steps: Vec<Definition>,
    pub params: Option<Shape>,
    pub stores: Vec<(String, Shape)>,
    pub final_output: Option<Shape>,
    pub subskills: Vec<Subskill>,
    pub topics: Vec<Topic>,
    pub references: Option<References>,
    pub observers: Vec<Box<Observer>>,
}

type Observer = dyn Fn(&ValidationFailure) + Send + Sync;
type Content = dyn Fn(&References) -> Result<String, BoxError> + Send + Sync;

pub(in crate::flow) struct Subskill {
    pub skill: Parts,
    pub params: Code<Value>,
}

pub(in crate::flow) struct Topic {
    pub name: String,
    pub label: String,
    pub content: Box<Content>,
}

/// An answer that did not fit its step's schema.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ValidationFailure {
    /// The step that was asked.
    pub step: String,
    /// The answer that was refused.
    pub answer: Value,
    /// What is wrong with it.
    pub message: String,
}

impl Skill {
    /// The name that it was built with.
    pub fn name(&self) -> &str {
        &self.0.name
    }
}

impl fmt::Debug for Skill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Skill").field("name", &self.0.name).finish_non_exhaustive()
    }
}

impl Parts {
    pub fn entry(&self) -> &str {
        let first = || self.steps.first().map(|step| step.name.as_str());
        self.entry.as_deref().or_else(first).unwrap_or_default()
    }

    pub fn step(&self, name: &str) -> Option<&Definition> {
        self.steps.iter().find(|step| step.name == name)
    }

    pub fn subskill(&self, name: &str) -> Option<&Subskill> {
        self.subskills.iter().find(|subskill| subskill.skill.name == name)
    }

    pub fn topic(&self, name: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.name == name)
    }

    pub fn step_names(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().map(|step| step.name.as_str())
    }

    pub fn subskill_names(&self) -> impl Iterator<Item = &str> {
        self.subskills.iter().map(|subskill| subskill.skill.name.as_str())
    }

    pub fn topic_names(&self) -> impl Iterator<Item = &str> {
        self.topics.iter().map(|topic| topic.name.as_str())
    }

    pub fn is_composite(&self) -> bool {
        !self.subskills.is_empty() || !self.topics.is_empty()
    }

    pub fn graph(&self) -> Graph {
        let mut graph = Graph::default();
        self.draw(None, &mut graph);
        for Subskill { skill, .. } in &self.subskills {
            skill.draw(Some(&skill.name), &mut graph);
        }
        graph
    }

    fn draw(&self, prefix: Option<&str>, graph: &mut Graph) {
        for step in &self.steps {
            let from = qualified(prefix, &step.name);
            for target in step.targets() {
                let to = match target {
                    Next::Step(name) => qualified(prefix, name),
                    Next::Subskill(name) => {
                        let entry = self.subskill(name).map(|subskill| subskill.skill.entry());
                        qualified(Some(name), entry.unwrap_or_default())
                    }
                    other => other.to_string(),
                };
                let transition = Transition::new(&from, to);
                if !graph.transitions.contains(&transition) {
                    graph.transitions.push(transition);
                }
            }
            graph.steps.push(from);
        }
    }
}
