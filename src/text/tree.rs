//! One tree for YAML and JSON, in which every value knows where it was written.

use std::ops::Range;
use std::path::Path;

use super::{InputError, Position};

/// How deep lists and maps may nest.
pub const MAX_DEPTH: usize = 64;
/// A value takes a hundred bytes of memory, so a large file of tiny ones would take gigabytes.
pub const MAX_VALUES: usize = 4_000_000;

/// A value and the bytes of the source that it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub span: Range<usize>,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Scalar(Scalar),
    List(Vec<Node>),
    /// In file order. A repeated key is kept, so that callers can report it.
    Map(Vec<Entry>),
}

/// Scalars keep their text, so that `id: 007` and `prompt: true` lose nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    pub text: String,
    pub kind: ScalarKind,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Null,
    Bool,
    Number,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    /// YAML's `|` and `>`.
    Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: String,
    pub key_span: Range<usize>,
    pub value: Node,
}

impl Node {
    pub fn scalar(
        text: impl Into<String>,
        kind: ScalarKind,
        style: Style,
        span: Range<usize>,
    ) -> Self {
        Self { span, value: Value::Scalar(Scalar { text: text.into(), kind, style }) }
    }

    pub fn is_null(&self) -> bool {
        matches!(&self.value, Value::Scalar(scalar) if scalar.kind == ScalarKind::Null)
    }

    /// The text of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(scalar) if scalar.kind != ScalarKind::Null => Some(&scalar.text),
            _ => None,
        }
    }

    /// A boolean as people write them: `true`, `yes`, `on` or `1`, in any case, quoted or not.
    pub fn flag(&self) -> Option<bool> {
        match self.text()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The last entry with exactly this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()?.iter().rfind(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The items of a list, or a lone value.
    pub fn each(&self) -> std::slice::Iter<'_, Node> {
        self.items().unwrap_or(std::slice::from_ref(self)).iter()
    }

    /// The texts of a list, or of a lone scalar.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.each().filter_map(Node::text)
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Scalar(Scalar { text, kind, .. }) => match kind {
                ScalarKind::Null => serde_json::Value::Null,
                ScalarKind::Bool => text.eq_ignore_ascii_case("true").into(),
                ScalarKind::Number => number(text).unwrap_or_else(|| text.as_str().into()),
                ScalarKind::Text => text.as_str().into(),
            },
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => {
                entries.iter().map(|entry| (entry.key.clone(), entry.value.to_json())).collect()
            }
        }
    }

    /// Moves every span, for a tree that was parsed from the middle of a file.
    pub fn shift(&mut self, by: usize) {
        self.span = self.span.start + by..self.span.end + by;
        match &mut self.value {
            Value::Scalar(_) => {}
            Value::List(items) => items.iter_mut().for_each(|item| item.shift(by)),
            Value::Map(entries) => {
                for entry in entries {
                    entry.key_span = entry.key_span.start + by..entry.key_span.end + by;
                    entry.value.shift(by);
                }
            }
        }
    }
}

/// YAML also writes `+1`, `.5` and `2.`. With leading zeros, as in `007`, it is more likely a code.
fn number(text: &str) -> Option<serde_json::Value> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let decimal = || text.parse().ok().filter(|_| text.contains('.'));
    text.parse().ok().or_else(|| serde_json::Number::from_f64(decimal()?)).map(Into::into)
}

/// Why a text is not valid YAML or JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

impl SyntaxError {
    pub(super) fn too_deep(offset: usize) -> Self {
        Self { offset, message: format!("nesting is deeper than the limit of {MAX_DEPTH}") }
    }

    pub(super) fn too_many(offset: usize) -> Self {
        let limit = MAX_VALUES / 1_000_000;
        Self { offset, message: format!("there are more values than the limit of {limit} million") }
    }

    /// Places the error in the file that `text` came from.
    pub fn in_file(&self, path: &Path, text: &str) -> InputError {
        // The parser may notice a line late.
        let before = &text[..text.floor_char_boundary(self.offset)];
        let has = |slip| before.rsplit('\n').take(2).any(|line| line.contains(slip));
        let help = if has(":\u{a0}") || has("-\u{a0}") {
            "a no-break space follows `:` or `-` here or just above; type a plain space"
        } else if before.ends_with('\t') {
            "indent with spaces, not tabs"
        } else {
            "fix the syntax there; text that holds `: `, `#` or quotes must be quoted"
        };
        InputError::new(path, &self.message, help).at(Position::of(text, self.offset))
    }
}
