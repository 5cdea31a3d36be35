//! Where the cases are in an `evals.json`: in one list or several, at the top or in groups.

use super::assertions::is_about_outcome;
use super::keys::{
    CASES, EXPECTED, GIVEN, PROMPT, SHARED_ASSERTIONS, SHOULD_TRIGGER, SKILL, TURNS, first,
    is_among, is_label, text, values,
};
use crate::text::Node;

/// A list whose key has one of these words in it holds no case to run.
const NOT_CASES: [&str; 9] = [
    "archived",
    "default",
    "deprecated",
    "disabled",
    "result",
    "routing",
    "skipped",
    "template",
    "trigger",
];

/// What may be a case, with what it inherits from the groups around it.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub node: &'a Node,
    /// Its place among the file's entries, from 1.
    pub number: usize,
    /// Its key, where the cases are a map.
    pub key: Option<&'a str>,
    pub skill: Option<&'a str>,
    pub shared_assertions: Option<&'a Node>,
}

pub fn entries(root: &Node) -> Vec<Entry<'_>> {
    let top = Entry { node: root, number: 0, key: None, skill: None, shared_assertions: None };
    let mut found = Vec::new();
    if prompt(root).is_some() && first(root, CASES).is_none() {
        add(top, &mut found);
    } else {
        gather(top, root.items().is_some(), &mut found);
    }
    found
}

/// `is_listed` says that the group's own name or place makes cases of what it holds.
fn gather<'a>(group: Entry<'a>, is_listed: bool, found: &mut Vec<Entry<'a>>) {
    let node = group.node;
    if let Some(items) = node.items() {
        let is_listed = is_listed || items.iter().any(has_outcome);
        for node in items {
            let (item, before) = (Entry { node, key: None, ..group }, found.len());
            if prompt(node).is_none() {
                gather(item, false, found);
            }
            let is_comment =
                node.entries().is_some_and(|all| all.iter().all(|it| is_comment(&it.key)));
            if is_listed && found.len() == before && !is_comment {
                add(item, found);
            }
        }
        return;
    }
    let skill = group.skill.or_else(|| text(node, SKILL));
    let shared_assertions = first(node, SHARED_ASSERTIONS).or(group.shared_assertions);
    for field in node.entries().unwrap_or_default() {
        let (node, key) = (&field.value, field.key.as_str());
        let inner = Entry { node, key: Some(key), skill, shared_assertions, ..group };
        if is_listed && prompt(node).is_some() {
            add(inner, found);
        } else if !is_label(key) && !NOT_CASES.iter().any(|word| key.to_lowercase().contains(word))
        {
            gather(inner, is_among(key, CASES), found);
        }
    }
}

/// JSON has no comments, so people write entries such as `{"_section": "Refunds"}`.
fn is_comment(key: &str) -> bool {
    key.starts_with(['_', '$', '/', '#']) || is_among(key, "comment note section")
}

fn add<'a>(entry: Entry<'a>, found: &mut Vec<Entry<'a>>) {
    let own = || first(entry.node, "skill_name skill skills")?.texts().next();
    found.push(Entry { number: found.len() + 1, skill: entry.skill.or_else(own), ..entry });
}

/// What the user says, turn by turn.
pub fn turns(entry: &Node) -> impl Iterator<Item = &str> {
    let nested = || values(entry, GIVEN).find_map(|given| text(given, PROMPT));
    let listed = values(entry, TURNS).filter_map(Node::items).flatten();
    let listed =
        listed.filter_map(|turn| turn.text().or_else(|| text(turn, "content prompt user")));
    text(entry, PROMPT).or_else(nested).into_iter().chain(listed)
}

fn prompt(entry: &Node) -> Option<&str> {
    turns(entry).next()
}

/// Whether it has a prompt, and says what should come of it.
fn has_outcome(entry: &Node) -> bool {
    let fields = entry.entries().unwrap_or_default().iter().filter(|it| !it.value.is_null());
    let mut keys = fields.map(|field| field.key.as_str());
    prompt(entry).is_some() && keys.any(|key| is_among(key, EXPECTED) || is_about_outcome(key))
}

pub fn has_outcomes(root: &Node) -> bool {
    entries(root).iter().any(|entry| has_outcome(entry.node))
}

/// Whether all that its entries say is whether a skill should fire.
pub fn has_triggers_only(root: &Node) -> bool {
    let has_label = |entry: &Entry| first(entry.node, SHOULD_TRIGGER).is_some();
    !has_outcomes(root) && entries(root).iter().any(has_label)
}
