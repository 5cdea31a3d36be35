use std::cell::LazyCell;

use super::{Fault, Level, Rule, Subject};
use crate::check::tools::DISALLOWED;
use crate::text::{Entry, Node};

pub const RULE: Rule = Rule {
    id: "frontmatter.key",
    level: Level::Warning,
    summary: "a key looks like a misspelling of a real one",
    explanation: r"
Agents ignore keys that they do not know, so `disable_model_invocation` or `allowed_tools` does
nothing at all. Keys of your own are fine; this reports only a key that differs from a real one by
case, a separator or one letter, and a real key under `metadata`. If the misspelled key asks for the
default behaviour, it is only a note.
",
    fixes: false,
    check,
};

/// How many of [`KNOWN`] are the specification's.
pub const SPECIFIED: usize = 6;
/// The specification's fields, then the vendors'.
pub const KNOWN: [&str; 20] = [
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "when_to_use",
    "argument-hint",
    "arguments",
    "disable-model-invocation",
    "user-invocable",
    "disallowed-tools",
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "hooks",
    "paths",
    "shell",
];

/// What other kinds of file call a field, and what a skill must.
const OTHER_NAMES: [(&str, &str); 3] = [
    ("tools", "allowed-tools"),
    ("disable-auto-invocation", "disable-model-invocation"),
    ("disable-invocation", "disable-model-invocation"),
];

fn check(subject: &Subject) -> Vec<Fault> {
    let fields = &subject.skill.frontmatter.fields;
    let unknown = fields
        .entries()
        .unwrap_or_default()
        .iter()
        .filter(|entry| !KNOWN.contains(&entry.key.as_str()));
    let is_pi = subject.is_graded_as_pi();
    let unknown = unknown.filter(|entry| is_pi || !DISALLOWED.contains(&entry.key.as_str()));
    let absent = LazyCell::new(|| {
        let absent = KNOWN.into_iter().filter(|known| fields.get(known).is_none());
        Vec::from_iter(absent.map(|known| (known, letters(known))))
    });
    let faults = unknown.filter_map(|entry| {
        let typed = letters(&entry.key);
        let &(meant, _) = absent.iter().find(|(known, letters)| {
            (entry.key.len().abs_diff(known.len()) <= 2 && is_slip(&typed, letters))
                || !is_pi && OTHER_NAMES.contains(&(&entry.key, known))
        })?;
        let fault = Fault::new(
            format!("no agent reads the key `{}`", entry.key),
            format!("did you mean `{meant}`?"),
        );
        let is_harmless =
            is_default(meant, &entry.value) || meant == "allowed-tools" && entry.key == "tools";
        Some(fault.at(subject.at(entry.key_span.clone())).noted_if(!is_pi && is_harmless))
    });
    faults.chain(under_metadata(subject).filter(|_| !is_pi)).take(KNOWN.len()).collect()
}

fn is_default(key: &str, value: &Node) -> bool {
    matches!(
        (key, value.flag()),
        ("user-invocable", Some(true)) | ("disable-model-invocation", Some(false))
    )
}

fn under_metadata(subject: &Subject) -> impl Iterator<Item = Fault> {
    let fields = &subject.skill.frontmatter.fields;
    let entries = fields.get("metadata").and_then(Node::entries).unwrap_or_default().iter();
    let misplaced = entries.filter(|Entry { key, value, .. }| {
        ["disable-model-invocation", "user-invocable"].contains(&key.as_str())
            && fields.get(key).is_none()
            && !is_default(key, value)
    });
    misplaced.map(|Entry { key, key_span, .. }| {
        let fault = Fault::new(
            format!("no agent reads `{key}` under `metadata`"),
            "move it to the top level",
        );
        fault.at(subject.at(key_span.clone()))
    })
}

fn letters(key: &str) -> String {
    key.replace(['-', '_'], "").to_lowercase()
}

fn is_slip(typed: &str, known: &str) -> bool {
    // Among short words, one letter makes another word: `agents`, `models`.
    let is_near = known.len() > 9 && typed.chars().count().abs_diff(known.len()) <= 1;
    typed == known || (is_near && strsim::osa_distance(typed, known) == 1)
}
