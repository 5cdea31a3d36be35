//! Leaves a skill, a command or a subagent only the fields that are known to grant nothing.
//!
//! Claude Code's YAML is not quite ours, so nothing here rests on the two agreeing. Where every
//! key is a plain word at the start of a line, the unknown ones are renamed, and all other bytes
//! stay, with their faults. Any other frontmatter is written anew from what we read in it.

use std::ops::Range;

use crate::files::yaml_quoted;
use crate::skill::{FlawKind, Frontmatter};
use crate::text::{Node, ScalarKind, Value};

/// They describe, hide or restrict. None approves a tool, picks a model or starts a program.
const KNOWN: &str = "agent argument-hint arguments author background color compatibility context \
    description disable-model-invocation disallowed-tools disallowedTools force-for-plugin \
    keep-coding-instructions license maxTurns metadata name paths shell skills tags tools \
    user-invocable version when-to-use when_to_use";
/// Without these a trial may end otherwise. The rest are not shown to a model, or were held already.
const TELLING: [&str; 3] = ["effort", "model", "permissionMode"];
const PREFIX: &str = "ignored-";

pub struct Disarmed {
    pub text: String,
    /// Whether a trial could end otherwise for the change.
    pub is_telling: bool,
}

/// `None` where there is nothing to withhold.
pub fn disarm(text: &str, keeps_hooks: bool) -> Option<Disarmed> {
    let block = block(text)?;
    let is_known =
        |key: &str| KNOWN.split(' ').any(|known| known == key) || (keeps_hooks && key == "hooks");
    let Some(keys) = plain_keys(&text[block.clone()]) else {
        let fields = known_fields(&text[block.clone()], &is_known);
        return Some(Disarmed {
            text: [&text[..block.start], "\n", &fields, &text[block.end..]].concat(),
            is_telling: true,
        });
    };
    let (mut renamed, mut done, mut is_telling) = (String::new(), 0, false);
    for (at, key) in keys.into_iter().filter(|(_, key)| !is_known(key) && !key.starts_with(PREFIX))
    {
        renamed.extend([&text[done..block.start + at], PREFIX]);
        done = block.start + at;
        is_telling |= TELLING.contains(&key);
    }
    (done > 0).then(|| Disarmed { text: renamed + &text[done..], is_telling })
}

/// Where the body starts at the earliest. Claude Code ends the frontmatter at any `---`.
pub fn earliest_body(text: &str) -> usize {
    let exact =
        block(text).filter(|block| text[..block.start].trim_start_matches('\u{feff}') == "---");
    exact.and_then(|block| Some(block.start + text[block.start..].find("---")?)).unwrap_or(0)
}

/// All that any version could take for frontmatter.
fn block(text: &str) -> Option<Range<usize>> {
    let rest = text
        .trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
        .strip_prefix("---")?;
    let first_line = rest.split(['\n', '\r']).next().unwrap_or_default();
    if first_line.contains(|c: char| !c.is_whitespace() && c != '\u{feff}') {
        return None;
    }
    let at_line_start = || rest.match_indices("\n---").map(|(at, _)| at + 1);
    let is_fence =
        |at: &usize| rest[at + 3..].split('\n').next().is_some_and(|tail| tail.trim().is_empty());
    let end = at_line_start()
        .find(is_fence)
        .or_else(|| at_line_start().next())
        .or_else(|| rest.find("---"))?;
    let start = text.len() - rest.len();
    Some(start..start + end)
}

/// The keys and where they start, if there can be no others.
///
/// A first line that starts with a letter makes the whole a map whose keys are not indented. Those
/// that start with a letter have no escapes or aliases, and any other needs a `:` or a `?`.
fn plain_keys(yaml: &str) -> Option<Vec<(usize, &str)>> {
    let (mut keys, mut next, mut is_first) = (Vec::new(), 0, true);
    for line in yaml.split_inclusive(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']) {
        let at = next;
        next += line.len();
        if line.trim().is_empty() || line.trim_start_matches([' ', '\t']).starts_with('#') {
            continue;
        }
        if line.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
            keys.extend(line.split_once(':').map(|(key, _)| (at, key.trim_end())));
        } else {
            let is_nested = line.starts_with([' ', '\t']) || line.starts_with("- ");
            if is_first || (!is_nested && (line.contains(':') || line.starts_with(['?', '.', '%'])))
            {
                return None;
            }
        }
        is_first = false;
    }
    Some(keys)
}

/// One line for each known field. What is no YAML has none, as it has for Claude Code.
fn known_fields(yaml: &str, is_known: &dyn Fn(&str) -> bool) -> String {
    let read =
        Frontmatter::parse(&format!("---\n{}\n---\n", yaml.trim_start_matches(['\r', '\n'])));
    let is_broken = read.flaws.iter().any(|flaw| matches!(flaw.kind, FlawKind::InvalidYaml(_)));
    let entries = read.fields.entries().filter(|_| !is_broken).unwrap_or_default();
    let known = entries.iter().filter(|entry| is_known(&entry.key));
    known.map(|entry| format!("{}: {}\n", entry.key, flow(&entry.value))).collect()
}

fn flow(node: &Node) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match &node.value {
        Value::Scalar(scalar) if scalar.kind == ScalarKind::Text => yaml_quoted(&scalar.text),
        Value::Scalar(_) => node.to_json().to_string(),
        Value::List(items) => format!("[{}]", joined(items.iter().map(flow).collect())),
        Value::Map(entries) => {
            let pairs = entries
                .iter()
                .map(|entry| format!("{}: {}", yaml_quoted(&entry.key), flow(&entry.value)));
            format!("{{{}}}", joined(pairs.collect()))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn disarmed(yaml: &str) -> String {
        let text = format!("---\n{yaml}\n---\nBody: 1\n");
        disarm(&text, false).map_or(text, |disarmed| disarmed.text)
    }

    #[test]
    fn plain_frontmatter_keeps_every_other_byte() {
        let yaml = "name: a\r\ndescription: Use when: a model: b\r\nmetadata:\r\n  model: c\r\nmodel : opus";
        assert_eq!(
            disarmed(yaml),
            format!("---\n{}\n---\nBody: 1\n", yaml.replace("model :", "ignored-model :"))
        );
        assert!(disarm("---\nname: a\n# model: b\npaths:\n- a\n---\nmodel: c\n", false).is_none());
    }

    proptest! {
        #![proptest_config(seeded(1000))]
        #[test]
        fn no_spelling_keeps_an_unknown_key_and_the_description_stays(
            key in r#"(model|"mod\\x65l"|'model'|\? model\n|&a model|!!str model|\*k |"mod\\\n  el"|<<|allowed-tools)"#,
            value in r"(opus|\{model: opus\}|\*m|\[Bash\])",
            form in 0..4usize,
            end in "\n|\r\n",
        ) {
            let lines = ["name: &k model".to_owned(), "metadata: &m {model: opus}".into(), "description: \"a -- \\\"b\"".into(), format!("{key}: {value}")];
            let yaml = match form {
                0 => lines.join("\n"),
                1 => format!("  {}", lines.join("\n").replace('\n', "\n  ")),
                2 => format!("{{{}}}", lines.join(",\n ")),
                _ => format!("!!map\n{}", lines.join("\n")),
            }.replace('\n', &end);
            let (before, after) = (Frontmatter::parse(&format!("---\n{yaml}\n---\n")), Frontmatter::parse(&disarmed(&yaml)));
            for entry in after.fields.entries().unwrap() {
                prop_assert!(["name", "metadata", "description"].contains(&&*entry.key) || entry.key.starts_with(PREFIX), "{}", entry.key);
            }
            if before.flaws.is_empty() {
                prop_assert_eq!(after.text("description"), Some("a -- \"b"));
            }
        }
    }
}
