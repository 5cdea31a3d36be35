//! A case's assertions, wherever it lists them, and which of them are the judge's.

use super::keys::{ASSERTIONS, first, is_among, is_blank, is_label, is_sentence, text};
use super::typed::{self, Type};
use crate::eval::case::{AT_LEAST_ONCE, Assertion, Check, Target};
use crate::eval::suite::sentence;
use crate::eval::suite::source::Source;
use crate::text::{Node, Pattern};

pub const PROSE: &str = "text description assertion criterion statement expectation requirement";
const LOGS: &str = "logs_contain";
/// Lists of phrases, each with the words that make a statement of one.
const PHRASES: [(&str, &str); 3] = [
    (
        "unexpected_behavior unexpected_behaviors forbidden_behavior forbidden_behaviors \
        anti_patterns should_not must_not",
        "The agent does not do this",
    ),
    ("must_include should_include must_mention should_mention", "The work includes this"),
    (
        "must_not_include should_not_include must_not_mention should_not_mention",
        "The work does not include this",
    ),
];
/// Types that only say that a model decides.
const JUDGED: &str = "llm judge llm_judge llm_rubric rubric semantic qualitative manual";

/// Whether only a suite of outcome tests would have this key. Many a file has a `contains`.
pub fn is_about_outcome(key: &str) -> bool {
    let plain = "files_exist must_contain must_not_contain should_contain should_not_contain";
    let mut lists = PHRASES.into_iter().map(|(keys, _)| keys).chain([ASSERTIONS, LOGS, plain]);
    lists.any(|keys| is_among(key, keys))
}

pub fn is_list_of_assertions(key: &str) -> bool {
    is_about_outcome(key) || Type::of_key(key).is_some()
}

pub fn of_case(source: &Source, entry: &Node) -> Vec<Assertion> {
    let mut all: Vec<Assertion> = Vec::new();
    for field in entry.entries().unwrap_or_default() {
        let mut own = under(source, &field.key, &field.value).unwrap_or_default();
        // Some suites give one list under two keys, for two tools.
        own.retain(|assertion| all.iter().all(|earlier| earlier.text != assertion.text));
        all.extend(own);
    }
    all
}

/// `None` for a key that does not list assertions.
fn under(source: &Source, key: &str, list: &Node) -> Option<Vec<Assertion>> {
    if key.starts_with('_') || !is_list_of_assertions(key) {
        return None;
    } else if is_among(key, ASSERTIONS) {
        return Some(listed(source, list));
    }
    let opening = PHRASES.into_iter().find(|(keys, _)| is_among(key, keys)).map(|(_, words)| words);
    let item = |node: &Node| {
        let Some(words) = node.text().or_else(|| text(node, PROSE).filter(|_| opening.is_some()))
        else {
            return source.assertion(node, key, source.lacks(node, "text"));
        };
        if let Some(opening) = opening {
            let statement = format!("{opening}: {words}");
            return source.assertion(node, &statement, Check::Judged(statement.clone()));
        } else if let Some(kind) = Type::of_key(key) {
            return source.assertion(
                node,
                &format!("{key} {words}"),
                kind.of_item(source, node, words),
            );
        }
        // The trace is JSON, where a quote or a line end is escaped.
        let quoted = serde_json::Value::from(words).to_string();
        let pattern = Pattern::literal(&quoted[1..quoted.len() - 1], true);
        let check = source.search(node, &Target::Trace, pattern, AT_LEAST_ONCE);
        source.assertion(node, &format!("the log contains {quoted}"), check)
    };
    Some(list.each().filter(|node| !is_blank(node)).map(item).collect())
}

/// The assertions in a list of sentences and objects, or in a map of them by name.
pub fn listed(source: &Source, list: &Node) -> Vec<Assertion> {
    let mut all = Vec::new();
    for node in list.each().filter(|node| !is_blank(node)) {
        if let Some(words) = node.text() {
            all.push(sentence::read(source, node, words));
        } else if node.items().is_some() {
            all.extend(listed(source, node));
        } else if is_one(node) {
            all.push(object(source, node));
        } else {
            let before = all.len();
            for field in node.entries().unwrap_or_default().iter().filter(|it| !is_label(&it.key)) {
                let (key, value) = (&field.key, &field.value);
                all.extend(under(source, key, value).unwrap_or_else(|| named(source, key, value)));
            }
            if all.len() == before {
                all.push(object(source, node));
            }
        }
    }
    all
}

/// Whether a map is one assertion, and not several by name.
fn is_one(map: &Node) -> bool {
    let has_text = |keys| text(map, keys).is_some();
    let has_parts = first(map, ASSERTIONS).is_some_and(|parts| parts.items().is_some());
    !has_parts && (has_text(PROSE) || has_text("type kind check name id weight"))
}

/// What is under a key that we do not know. The key may turn it around, so the judge is told it.
fn named(source: &Source, key: &str, list: &Node) -> Vec<Assertion> {
    let item = |node: &Node| match node.text().or_else(|| text(node, PROSE)) {
        Some(words) if words.trim().contains(' ') => {
            with_remark(sentence::for_judge(source, node, words), &format!("listed under `{key}`"))
        }
        _ => source.assertion(node, key, Check::Unchecked(format!("`{key}` is not known"))),
    };
    list.each().filter(|node| !is_blank(node)).map(item).collect()
}

fn with_remark(mut assertion: Assertion, remark: &str) -> Assertion {
    if let Check::Judged(statement) = &mut assertion.check {
        *statement += &format!(" ({remark})");
    }
    assertion
}

fn object(source: &Source, node: &Node) -> Assertion {
    // `check` holds a type in some suites, and the sentence in others.
    let check = text(node, "check").map(str::trim);
    let is_name = |text: &&str| text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let name = text(node, "type kind").or(check.filter(is_name)).map(str::trim);
    let prose = text(node, PROSE).or(check.filter(|it| !is_name(it)));
    let label = prose.or_else(|| text(node, "name id"));
    let label = label.map_or_else(|| typed::describe(node, name), str::to_owned);
    let kind = name.and_then(Type::of);
    if let Some(check) = kind.and_then(|kind| kind.check(source, node, prose.is_some())) {
        return source.assertion(node, &label, check);
    }
    let is_judged = name.is_none_or(|name| is_among(name, JUDGED));
    let other = text(node, "value content criteria name").filter(|it| is_judged || is_sentence(it));
    if let Some(words) = prose.or(other) {
        return for_judge(source, node, words);
    }
    let check = match (kind, name) {
        (Some(kind), _) => source.lacks(node, kind.operand_key()),
        (None, Some(name)) => Check::Unchecked(format!("the type `{name}` is not known")),
        (None, None) => source.broken(
            node,
            "the assertion says nothing",
            "write a sentence, or an object with `type`",
        ),
    };
    source.assertion(node, &label, check)
}

/// The object's other fields go with its words, which `"type": "not_contains"` may turn around.
fn for_judge(source: &Source, node: &Node, words: &str) -> Assertion {
    let mut rest = serde_json::Map::new();
    for field in node.entries().unwrap_or_default() {
        let (key, value) = (&field.key, &field.value);
        let says_nothing = |it: &str| it.trim() == words.trim() || is_among(it, JUDGED);
        if !(is_label(key)
            || key == "weight"
            || is_blank(value)
            || value.text().is_some_and(says_nothing))
        {
            rest.insert(key.clone(), value.to_json());
        }
    }
    let assertion = sentence::for_judge(source, node, words);
    if rest.is_empty() {
        return assertion;
    }
    with_remark(
        assertion,
        &format!("read this with its settings: {}", serde_json::Value::from(rest)),
    )
}
