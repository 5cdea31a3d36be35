//! What is wrong with a suite, in the detail that `check` reports.

use std::path::Path;

use crate::text::{InputError, Node, Position, ScalarKind, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub error: InputError,
    /// The id of the suite's skill, where that is known.
    pub skill: Option<String>,
    /// Set when the file is a Pi routing fixture.
    pub routing: Option<RoutingFault>,
}

/// How a Pi routing fixture breaks its format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutingFault {
    /// It is not JSON.
    Parse,
    /// It is not an object.
    Schema,
    /// This list is missing, or holds something other than strings.
    ShouldTrigger,
    ShouldNotTrigger,
}

/// The first way in which a parsed file falls short of Pi's format.
pub(super) fn routing_fault(
    path: &Path,
    text: &str,
    root: &Node,
) -> Option<(RoutingFault, InputError)> {
    let error = |message: String, node: &Node| {
        let help = r#"write {"should_trigger": ["…"], "should_not_trigger": ["…"]}"#;
        InputError::new(path, message, help).at(Position::of(text, node.span.start))
    };
    if text.trim().is_empty() {
        return Some((RoutingFault::Parse, error("invalid JSON: the file is empty".into(), root)));
    }
    if root.entries().is_none() {
        let message = "a routing fixture must be a JSON object".into();
        return Some((RoutingFault::Schema, error(message, root)));
    }
    let is_string = |node: &Node| matches!(&node.value, Value::Scalar(scalar) if scalar.kind == ScalarKind::Text);
    let lists = [
        ("should_trigger", RoutingFault::ShouldTrigger),
        ("should_not_trigger", RoutingFault::ShouldNotTrigger),
    ];
    lists.into_iter().find_map(|(key, kind)| {
        let Some(list) = root.get(key) else {
            return Some((kind, error(format!("`{key}` is missing"), root)));
        };
        let culprit = match list.items() {
            Some(items) => items.iter().find(|item| !is_string(item))?,
            None => list,
        };
        Some((kind, error(format!("`{key}` must be an array of strings"), culprit)))
    })
}
