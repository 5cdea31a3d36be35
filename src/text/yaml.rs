//! YAML 1.2, with spans and with bounds on nesting and aliases.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, StrInput};

use super::tree::{MAX_DEPTH, MAX_VALUES};
use super::{Entry, Node, ScalarKind, Style, SyntaxError, Value};

/// How many bytes of values anchors and aliases may copy in one file.
const MAX_COPIED: usize = 32 * 1024 * 1024;

/// Parses the first document. An empty text is null.
pub fn parse_yaml(text: &str) -> Result<Node, SyntaxError> {
    let first = parse_yaml_documents(text)?.into_iter().next();
    Ok(first.unwrap_or_else(|| Node::scalar("", ScalarKind::Null, Style::Plain, 0..0)))
}

pub fn parse_yaml_documents(text: &str) -> Result<Vec<Node>, SyntaxError> {
    let mut builder = Builder {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        copied: 0,
        nodes: 0,
        closed: 0,
    };
    let mut documents = Vec::new();
    while let Some(document) = builder.node(0)? {
        documents.push(document);
    }
    Ok(documents)
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    copied: usize,
    nodes: usize,
    /// Just after the last `]` or `}` that ended a list or a map.
    closed: usize,
}

impl<'a> Builder<'a> {
    /// The next event that starts or ends a value.
    fn event(&mut self) -> Result<Option<(Event<'a>, Range<usize>)>, SyntaxError> {
        while let Some(next) = self.parser.next_event() {
            let (event, span) = next.map_err(|error| SyntaxError {
                offset: error.marker().byte_offset().unwrap_or(0),
                message: format!("invalid YAML: {}", error.info()),
            })?;
            if event.is_node()
                || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
            {
                return Ok(Some((event, span.byte_range().unwrap_or(0..0))));
            }
        }
        Ok(None)
    }

    /// The next value, or `None` at the end of the enclosing one.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, SyntaxError> {
        let Some((event, mut span)) = self.event()? else { return Ok(None) };
        let opens = matches!(event, Event::SequenceStart { .. } | Event::MappingStart { .. });
        if opens && depth >= MAX_DEPTH {
            return Err(SyntaxError::too_deep(span.start));
        }
        self.nodes += 1;
        // A key is a node too.
        if self.nodes > 2 * MAX_VALUES {
            return Err(SyntaxError::too_many(span.start));
        }
        let anchor = event.anchor_id();
        let node = match event {
            Event::Alias { anchor_id, .. } => {
                let unknown = || SyntaxError {
                    offset: span.start,
                    message: "invalid YAML: an alias refers to the value that holds it".into(),
                };
                let target = self.anchors.get(&anchor_id).ok_or_else(unknown)?;
                let value = copy(target, depth, &mut self.copied, span.start)?.value;
                return Ok(Some(Node { span, value }));
            }
            Event::Scalar { value, style, tag, .. } => {
                let (kind, style) = match style {
                    ScalarStyle::Plain { .. } if tag.is_none() => {
                        (plain_kind(&value), Style::Plain)
                    }
                    ScalarStyle::Plain { .. } => (ScalarKind::Text, Style::Plain),
                    ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => {
                        (ScalarKind::Text, Style::Block)
                    }
                    _ => (ScalarKind::Text, Style::Quoted),
                };
                Node::scalar(value, kind, style, span)
            }
            Event::SequenceStart { .. } => {
                let mut items = Vec::new();
                while let Some(item) = self.node(depth + 1)? {
                    span.end = span.end.max(item.span.end);
                    items.push(item);
                }
                span.end = span.end.max(self.closed);
                Node { span, value: Value::List(items) }
            }
            Event::MappingStart { .. } => {
                let entries = self.entries(depth + 1)?;
                span.end =
                    entries.iter().map(|entry| entry.value.span.end).fold(span.end, usize::max);
                span.end = span.end.max(self.closed);
                Node { span, value: Value::Map(entries) }
            }
            _ => {
                // The end of an indented block takes up no text.
                if !span.is_empty() {
                    self.closed = span.start + 1;
                }
                return Ok(None);
            }
        };
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, copy(&node, depth, &mut self.copied, node.span.start)?);
        }
        Ok(Some(node))
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<Entry>, SyntaxError> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        while let Some(key) = self.node(depth)? {
            let Some(value) = self.node(depth)? else { break };
            let name = key.text().unwrap_or_default().to_owned();
            if name == "<<" && value.text().is_none() {
                merged.extend(value.each().filter_map(Node::entries).flatten().cloned());
            } else {
                entries.push(Entry { key: name, key_span: key.span, value });
            }
        }
        if !merged.is_empty() {
            let mut taken: std::collections::HashSet<_> =
                entries.iter().map(|entry| entry.key.clone()).collect();
            entries.extend(merged.into_iter().filter(|entry| taken.insert(entry.key.clone())));
        }
        Ok(entries)
    }
}

/// Clones `node` for use at `depth`, charging its size to `copied`.
fn copy(node: &Node, depth: usize, copied: &mut usize, offset: usize) -> Result<Node, SyntaxError> {
    let mut pending = vec![(node, depth)];
    while let Some((node, depth)) = pending.pop() {
        *copied += size_of::<Entry>() + node.text().map_or(0, str::len);
        if depth >= MAX_DEPTH && !matches!(node.value, Value::Scalar(_)) {
            return Err(SyntaxError::too_deep(offset));
        }
        pending.extend(node.items().into_iter().flatten().map(|item| (item, depth + 1)));
        for entry in node.entries().into_iter().flatten() {
            *copied += entry.key.len();
            pending.push((&entry.value, depth + 1));
        }
    }
    if *copied > MAX_COPIED {
        let message = format!("YAML aliases expand past the limit of {} MiB", MAX_COPIED >> 20);
        return Err(SyntaxError { offset, message });
    }
    Ok(node.clone())
}

fn plain_kind(text: &str) -> ScalarKind {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => ScalarKind::Null,
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => ScalarKind::Bool,
        _ if text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok() => {
            ScalarKind::Number
        }
        _ => ScalarKind::Text,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn numbers_that_json_cannot_spell_are_still_numbers() {
        let numbers = parse_yaml("[+1, .5, -.5, 2., 007, 1.2.3]").unwrap().to_json();
        assert_eq!(numbers, json!([1, 0.5, -0.5, 2.0, "007", "1.2.3"]));
    }

    #[test]
    fn a_span_takes_in_its_closing_bracket_and_no_more() {
        let text = "a: [{b: c} , [] ] # d\ne:\n  - {f: g}\n\nh: [i: j]\n";
        let root = parse_yaml(text).unwrap();
        let written = |node: &Node| &text[node.span.clone()];
        let items = |key| root.get(key).unwrap().items().unwrap().iter().map(written);
        assert_eq!(written(root.get("a").unwrap()), "[{b: c} , [] ]");
        assert_eq!(written(root.get("e").unwrap()), "- {f: g}");
        assert_eq!(items("a").chain(items("h")).collect::<Vec<_>>(), ["{b: c}", "[]", "i: j"]);
    }

    #[test]
    fn spans_are_byte_ranges_of_the_source() {
        let text = "é: 'ü x'\nlist:\n  - 007\n";
        let node = parse_yaml(text).unwrap();
        assert_eq!(&text[node.get("é").unwrap().span.clone()], "'ü x'");
        assert_eq!(node.get("list").unwrap().texts().collect::<Vec<_>>(), ["007"]);
    }

    #[test]
    fn aliases_and_merge_keys_are_resolved() {
        let node = parse_yaml("a: &base {x: 1, y: no}\nb: {<<: *base, x: 2}\nc:\n").unwrap();
        assert_eq!(
            node.to_json(),
            json!({"a": {"x": 1, "y": "no"}, "b": {"x": 2, "y": "no"}, "c": null})
        );
    }

    #[test]
    fn alias_bombs_and_deep_nesting_name_their_limit() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1));
        let bomb = format!("a0: &a0 x\n{}", levels.collect::<String>());
        assert!(parse_yaml(&bomb).unwrap_err().message.contains("limit of 32 MiB"));
        let nested = |depth| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
        for parse in [parse_yaml, crate::text::parse_json] {
            assert!(parse(&nested(64)).is_ok());
            assert!(
                parse(&nested(65).replace('1', "")).unwrap_err().message.contains("limit of 64")
            );
        }
    }
}
