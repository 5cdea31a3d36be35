//! Where the agents' YAML libraries differ from YAML 1.2 and from each other.

use rustc_hash::FxHashSet;

use super::Cause;
use crate::text::{Node, Value, parse_yaml_documents};

/// What a library lets through.
pub struct Dialect {
    pub repeated_keys: bool,
    /// Tags such as `!important`, which mean nothing to the library.
    pub unknown_tags: bool,
    pub control_characters: bool,
    /// Quoted text or a `[list]` that goes on at the left margin.
    pub unindented_lines: bool,
    /// Fields that must come at most once and have a type, or else the whole parse fails.
    pub typed_fields: &'static [(&'static str, Shape)],
}

/// The library that Gemini CLI and opencode share.
pub const JS_YAML: Dialect = Dialect {
    repeated_keys: false,
    unknown_tags: false,
    control_characters: false,
    unindented_lines: true,
    typed_fields: &[],
};

#[derive(Clone, Copy)]
pub enum Shape {
    Scalar,
    Map,
}

impl Dialect {
    pub fn parse(&self, yaml: &str) -> Result<Node, Cause> {
        // Our own library refuses these, and an agent that takes them shows at most a blank.
        let blanked = self.control_characters.then(|| yaml.replace(is_unprintable, " "));
        let yaml = blanked.as_deref().unwrap_or(yaml);
        let documents = parse_yaml_documents(yaml)
            .map_err(|error| Cause::InvalidYaml { key: key_above(yaml, error.offset) })?;
        let fields = only_document(documents)?;
        self.accept(&fields, yaml).map(|()| fields)
    }

    /// Refuses what YAML's grammar allows but this library does not. Spans count in `source`.
    pub fn accept(&self, fields: &Node, source: &str) -> Result<(), Cause> {
        let entries = fields.entries().unwrap_or_default();
        for entry in entries {
            let between = source.get(entry.key_span.end..entry.value.span.start);
            let is_unknown_tag = |word: &str| word.starts_with('!') && !word.starts_with("!!");
            let marks = between.unwrap_or_default().split_whitespace();
            let tagged = marks.take_while(|word| !word.starts_with('#')).any(is_unknown_tag);
            let written = source.get(entry.value.span.clone()).unwrap_or_default();
            if (tagged && !self.unknown_tags)
                || (!self.unindented_lines && goes_on_at_margin(written))
            {
                return Err(Cause::InvalidYaml { key: Some(entry.key.clone()) });
            }
        }
        if !self.repeated_keys
            && let Some(key) = repeated_key(fields)
        {
            return Err(Cause::DuplicateKey { key: key.into() });
        }
        for &(key, shape) in self.typed_fields {
            let mut given = entries.iter().filter(|entry| entry.key == key);
            let Some(first) = given.next().map(|entry| &entry.value) else { continue };
            if given.next().is_some() {
                return Err(Cause::DuplicateKey { key: key.into() });
            }
            match (shape, &first.value) {
                (Shape::Scalar, Value::Scalar(_)) | (Shape::Map, Value::Map(_)) => {}
                (Shape::Map, _) if first.is_null() => {}
                (Shape::Map, _) => return Err(Cause::WrongType { key, wanted: "a map" }),
                (Shape::Scalar, _) => return Err(Cause::WrongType { key, wanted: "text" }),
            }
        }
        Ok(())
    }
}

/// Whether quoted text or a `[list]` has a line at the margin, other than a closing bracket.
fn goes_on_at_margin(value: &str) -> bool {
    let at_margin =
        |line: &str| line.starts_with(|c: char| !c.is_whitespace() && !"]}#".contains(c));
    value.starts_with(['"', '\'', '[', '{']) && value.lines().skip(1).any(at_margin)
}

fn only_document(documents: Vec<Node>) -> Result<Node, Cause> {
    let mut documents = documents.into_iter();
    match (documents.next(), documents.next()) {
        (first, None) => Ok(first.unwrap_or(Node { span: 0..0, value: Value::Map(Vec::new()) })),
        _ => Err(Cause::InvalidYaml { key: None }),
    }
}

fn is_unprintable(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}')
}

fn repeated_key(node: &Node) -> Option<&str> {
    let mut seen = FxHashSet::default();
    let entries = node.entries().unwrap_or_default();
    let here = entries.iter().map(|entry| entry.key.as_str()).find(|key| !seen.insert(*key));
    let values = entries.iter().map(|entry| &entry.value);
    here.or_else(|| values.chain(node.items().unwrap_or_default()).find_map(repeated_key))
}

/// Each line with its line end, and the offset where it starts.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// The last top-level key that starts at or before `at`.
fn key_above(yaml: &str, at: usize) -> Option<String> {
    let is_key = |key: &&str| {
        !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
    };
    let above = lines(yaml).take_while(|&(start, _)| start <= at);
    above
        .filter_map(|(_, line)| Some(line.split_once(':')?.0))
        .filter(is_key)
        .last()
        .map(Into::into)
}
