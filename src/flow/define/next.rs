//! Where a step leads.

use std::fmt;

use crate::flow::Transition;

/// Where a step leads.
///
/// Text converts to it: `"report"` is a step, and `"self"`, `"subskill:doctor"` and `"topic:faq"`
/// are the other variants.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Next {
    /// The step with this name.
    Step(String),
    /// The same step again.
    Repeat,
    /// The end of the run. This step's answer is the final output.
    End,
    /// The sub-skill with this name, which takes over the rest of the run.
    Subskill(String),
    /// The topic with this name, which ends the run with `{topic, content}`.
    Topic(String),
}

impl Next {
    /// The same target in the one form that can be compared, for a transition out of `step`.
    pub(super) fn seen_from(&self, step: &str) -> Self {
        match self {
            Self::Repeat => Self::Step(step.to_owned()),
            other => other.clone(),
        }
    }
}

impl From<&str> for Next {
    fn from(target: &str) -> Self {
        match target.split_once(':') {
            Some(("subskill", name)) => Self::Subskill(name.into()),
            Some(("topic", name)) => Self::Topic(name.into()),
            _ if target == "self" => Self::Repeat,
            _ => Self::Step(target.into()),
        }
    }
}

impl From<String> for Next {
    fn from(target: String) -> Self {
        target.as_str().into()
    }
}

impl fmt::Display for Next {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step(name) => f.write_str(name),
            Self::Repeat => f.write_str("self"),
            Self::End => f.write_str(Transition::END),
            Self::Subskill(name) => write!(f, "subskill:{name}"),
            Self::Topic(name) => write!(f, "topic:{name}"),
        }
    }
}
