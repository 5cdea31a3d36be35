//! The YAML at the top of a SKILL.md, read as its author meant it.
//!
//! Agents differ in which mistakes they forgive. This reader forgives them all and records each,
//! so that `agent` can work out what a given agent makes of the file.

use std::collections::HashSet;
use std::ops::Range;

use crate::text::{Entry, Node, ScalarKind, Style, SyntaxError, Value, parse_yaml};

#[derive(Clone, Debug)]
pub struct Frontmatter {
    /// The YAML between the fences; `None` when the file has no such block.
    pub yaml: Option<Range<usize>>,
    /// Where the body starts, after the closing fence's line.
    pub body_start: usize,
    /// Always a map. Spans count from the start of the file.
    pub fields: Node,
    pub flaws: Vec<Flaw>,
}

/// A mistake that was read past.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    pub kind: FlawKind,
    /// The top-level key that it belongs to.
    pub key: Option<String>,
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FlawKind {
    /// The file does not start with `---`.
    Missing,
    /// There is no closing `---`.
    Unclosed,
    /// Blank lines come before the opening `---`.
    LeadingBlankLines,
    /// Lines are indented with tabs.
    TabIndent,
    /// The key was given before. The last value is used.
    DuplicateKey,
    /// Not valid YAML, for this reason. With a key, the span is the value, which is kept as text.
    InvalidYaml(String),
}

impl Frontmatter {
    pub fn parse(text: &str) -> Self {
        let mut flaws = Vec::new();
        let (yaml, body_start) = match fences(text, &mut flaws) {
            Some((yaml, body_start)) => (Some(yaml), body_start),
            None => (None, 0),
        };
        let span = yaml.clone().unwrap_or(0..0);
        let entries = parse_entries(&text[span.clone()], span.start)
            .unwrap_or_else(|error| recover(text, span.clone(), error, &mut flaws));
        let mut seen = HashSet::new();
        for entry in entries.iter().filter(|entry| !seen.insert(&entry.key)) {
            flaws.push(Flaw {
                kind: FlawKind::DuplicateKey,
                key: Some(entry.key.clone()),
                span: entry.key_span.clone(),
            });
        }
        Self { yaml, body_start, fields: Node { span, value: Value::Map(entries) }, flaws }
    }

    /// A field's text, trimmed; `None` when it is absent, blank, a list or a map.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.text().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.fields.get(key)?.flag()
    }
}

/// Each line with its line end, and the offset where it starts.
fn lines(text: &str, from: usize) -> impl Iterator<Item = (usize, &str)> {
    text[from..]
        .split_inclusive('\n')
        .scan(from, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// The YAML between the fences, and the start of the body.
fn fences(text: &str, flaws: &mut Vec<Flaw>) -> Option<(Range<usize>, usize)> {
    let mut flaw = |kind, span| flaws.push(Flaw { kind, key: None, span });
    let is_fence = |(_, line): &(usize, &str)| line.trim_end() == "---";
    let Some((open, line)) =
        lines(text, 0).find(|(_, line)| !line.trim().is_empty()).filter(is_fence)
    else {
        flaw(FlawKind::Missing, 0..0);
        return None;
    };
    if open > 0 {
        flaw(FlawKind::LeadingBlankLines, 0..open);
    }
    let start = open + line.len();
    let Some((close, line)) = lines(text, start).find(is_fence) else {
        flaw(FlawKind::Unclosed, open..open + 3);
        return None;
    };
    Some((start..close, close + line.len()))
}

fn parse_entries(yaml: &str, offset: usize) -> Result<Vec<Entry>, SyntaxError> {
    let mut node =
        parse_yaml(yaml).map_err(|error| SyntaxError { offset: error.offset + offset, ..error })?;
    node.shift(offset);
    match node.value {
        Value::Map(entries) => Ok(entries),
        _ if node.is_null() => Ok(Vec::new()),
        _ => Err(SyntaxError {
            offset: node.span.start,
            message: "expected `key: value` lines".into(),
        }),
    }
}

/// Reads each top-level key by itself, so that one bad value costs only that value.
fn recover(
    text: &str,
    yaml: Range<usize>,
    whole: SyntaxError,
    flaws: &mut Vec<Flaw>,
) -> Vec<Entry> {
    let known_flaws = flaws.len();
    let mut starts: Vec<_> = lines(&text[..yaml.end], yaml.start)
        .filter(|&(start, line)| start == yaml.start || key_of(line).is_some())
        .map(|(start, _)| start)
        .collect();
    starts.push(yaml.end);
    let mut entries = Vec::new();
    for block in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        let source = &text[block.clone()];
        let error = match parse_entries(source, block.start) {
            Ok(parsed) => {
                entries.extend(parsed);
                continue;
            }
            Err(error) => error,
        };
        let key = key_of(source);
        let mut flaw = |kind, span| flaws.push(Flaw { kind, key: key.map(str::to_owned), span });
        if let Some(tab) = source.find("\n\t")
            && let Ok(parsed) = parse_entries(&indent_with_spaces(source), block.start)
        {
            flaw(FlawKind::TabIndent, block.start + tab + 1..block.start + tab + 2);
            entries.extend(parsed);
        } else if let Some(key) = key {
            let entry = entry_as_text(key, source, block.start);
            flaw(FlawKind::InvalidYaml(error.message), entry.value.span.clone());
            entries.push(entry);
        } else {
            flaw(
                FlawKind::InvalidYaml(error.message),
                block.start..block.start + source.trim_end().len(),
            );
        }
    }
    if flaws.len() == known_flaws {
        let at = text.floor_char_boundary(whole.offset);
        flaws.push(Flaw { kind: FlawKind::InvalidYaml(whole.message), key: None, span: at..at });
    }
    entries
}

/// The key of an unindented `key: value` line.
fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let is_word = key.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    (is_word && rest.chars().next().is_none_or(char::is_whitespace)).then_some(key)
}

/// One space for each leading tab, so that offsets stay the same.
fn indent_with_spaces(source: &str) -> String {
    let respaced = source.split_inclusive('\n').map(|line| {
        let rest = line.trim_start_matches([' ', '\t']);
        " ".repeat(line.len() - rest.len()) + rest
    });
    respaced.collect()
}

/// Takes everything after `key:` as text, with its lines joined.
fn entry_as_text(key: &str, source: &str, offset: usize) -> Entry {
    let mut rest = source[key.len() + 1..].trim_end();
    while let Some((above, _)) = rest.rsplit_once('\n').filter(|(_, last)| last.starts_with('#')) {
        rest = above.trim_end();
    }
    let end = offset + key.len() + 1 + rest.len();
    let raw = rest.trim_start();
    let text =
        raw.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ");
    Entry {
        key: key.into(),
        key_span: offset..offset + key.len(),
        value: Node::scalar(text, ScalarKind::Text, Style::Plain, end - raw.len()..end),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn description(yaml: &str) -> (Option<String>, usize) {
        let frontmatter = Frontmatter::parse(&format!("---\nname: a\n{yaml}\n---\nBody\n"));
        assert_eq!(frontmatter.text("name"), Some("a"), "{yaml}");
        (frontmatter.text("description").map(str::to_owned), frontmatter.flaws.len())
    }

    #[test]
    fn valid_yaml_has_no_flaws() {
        for (yaml, expected) in [
            ("description: >\n  one\n  two", "one two"),
            ("description:\n  next line", "next line"),
            ("description:\ttabbed", "tabbed"),
            ("description: a --- b", "a --- b"),
            ("description: issue #12", "issue"),
            ("description: 'it''s'\r", "it's"),
        ] {
            assert_eq!(description(yaml), (Some(expected.into()), 0), "{yaml}");
        }
    }

    #[test]
    fn common_mistakes_are_read_past_and_recorded() {
        for (yaml, expected) in [
            ("description: Use when: asked", "Use when: asked"),
            ("description: Use when: asked\n  twice\n# note", "Use when: asked twice"),
            ("description: \"Quoted\" then more", "\"Quoted\" then more"),
            ("description: [beta] text", "[beta] text"),
            ("description: x\nmetadata:\n\tkey: value", "x"),
            ("description: first\ndescription: last", "last"),
            ("tags: [a, b\ndescription: x", "x"),
        ] {
            assert_eq!(description(yaml), (Some(expected.into()), 1), "{yaml}");
        }
    }

    #[test]
    fn fences_are_found_or_their_absence_recorded() {
        let kinds = |text| {
            Frontmatter::parse(text).flaws.into_iter().map(|flaw| flaw.kind).collect::<Vec<_>>()
        };
        assert_eq!(kinds("# Title\n---\n"), [FlawKind::Missing]);
        assert_eq!(kinds("---\nname: a\n"), [FlawKind::Unclosed]);
        assert_eq!(kinds("\r\n---\r\nname: a\r\n---"), [FlawKind::LeadingBlankLines]);
    }

    proptest! {
        #![proptest_config(seeded(600))]
        #[test]
        fn every_span_lies_in_the_file(yaml in "(name|description|é|: |:|\n|\r\n|\t|  |- |[\"'#&*>|\\[\\]{}]|---|a){0,24}") {
            let text = format!("---\n{yaml}\n---\nBody");
            let frontmatter = Frontmatter::parse(&text);
            let entries = frontmatter.fields.entries().unwrap().iter();
            let spans = entries.flat_map(|entry| [&entry.key_span, &entry.value.span]);
            for span in spans.chain(frontmatter.flaws.iter().map(|flaw| &flaw.span)) {
                prop_assert!(text.get(span.clone()).is_some(), "{span:?}");
            }
        }
    }
}
