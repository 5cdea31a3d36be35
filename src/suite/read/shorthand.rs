//! Cases written without keys. Only a file's name or place can tell those from other data.

use super::item::{Item, is_name};
use crate::suite::spelling::{NOT_CASES, field, fold, list_label, listed};
use crate::text::{Entry, Node, ScalarKind, Style, Value};

/// Rewrites `[prompt, label]`, `{prompt: label}` and `should_trigger: {id: prompt}` in the long form.
pub fn spell_out(node: &mut Node) {
    if let Some(cases) = pairs(node).or_else(|| keyed_by_prompt(node)) {
        node.value = Value::List(cases);
    } else if let Value::Map(_) = node.value
        && Item::of(node).prompts().is_none()
        && let Value::Map(entries) = &mut node.value
    {
        for entry in entries.iter_mut().filter(|entry| !listed(NOT_CASES, &fold(&entry.key))) {
            match keyed_by_id(entry) {
                Some(prompts) => entry.value.value = Value::List(prompts),
                None => spell_out(&mut entry.value),
            }
        }
    }
}

fn pairs(list: &Node) -> Option<Vec<Node>> {
    let pair = |row: &Node| match row.items()? {
        [prompt, label] if prompt.text().is_some() && is_label(label) => {
            Some(case(prompt.clone(), label))
        }
        _ => None,
    };
    let rows = list.items()?;
    let is_header = |row: &Node| row.texts().all(|name| field(&fold(name)).is_some());
    let has_sentence = || rows.iter().flat_map(Node::texts).any(is_sentence);
    let cases: Vec<_> = rows
        .iter()
        .skip_while(|row| row.items().is_some() && is_header(row))
        .map(pair)
        .collect::<Option<_>>()?;
    has_sentence().then_some(cases)
}

fn keyed_by_prompt(map: &Node) -> Option<Vec<Node>> {
    let entries = map.entries().filter(|entries| !entries.is_empty())?;
    let pair = |entry: &Entry| {
        let prompt =
            || Node::scalar(&entry.key, ScalarKind::Text, Style::Plain, entry.key_span.clone());
        (is_sentence(&entry.key) && is_label(&entry.value)).then(|| case(prompt(), &entry.value))
    };
    entries.iter().map(pair).collect()
}

fn keyed_by_id(list: &Entry) -> Option<Vec<Node>> {
    let entries = list.value.entries().filter(|_| list_label(&fold(&list.key)).is_some())?;
    let is_id = |key: &str| key.contains(|c: char| c.is_ascii_digit());
    let prompt = |entry: &Entry| {
        (is_id(&entry.key) && is_sentence(entry.value.text()?)).then(|| entry.value.clone())
    };
    entries.iter().map(prompt).collect()
}

/// Longer than a keyword of a route table.
fn is_sentence(text: &str) -> bool {
    text.split_whitespace().nth(2).is_some()
}

fn is_label(node: &Node) -> bool {
    node.is_null() || node.text().is_some_and(is_name)
}

fn case(prompt: Node, label: &Node) -> Node {
    let span = prompt.span.clone();
    let entry =
        |key: &str, value: Node| Entry { key: key.into(), key_span: value.span.clone(), value };
    Node {
        span,
        value: Value::Map(vec![entry("prompt", prompt), entry("expected", label.clone())]),
    }
}
