//! The manifests of plugins and marketplaces, and what Claude Code refuses in them.

use std::path::Path;
use std::sync::Arc;

use serde::de::IgnoredAny;

use super::inline;
use crate::agent::survey::{Excerpt, ManifestFault};
use crate::files::read_text;
use crate::text::{MIB, Node, ScalarKind, Value, is_hidden, parse_json, shorten};

pub const PLUGIN_FILE: &str = ".claude-plugin/plugin.json";
pub const MARKETPLACE_FILE: &str = ".claude-plugin/marketplace.json";

/// A field that gives paths to a plugin's parts.
struct PathField {
    key: &'static str,
    /// How a path must end; any way, if there are none.
    endings: &'static [&'static str],
    /// Whether the part may be spelt out as an object instead.
    takes_objects: bool,
}

const PATH_FIELDS: [PathField; 10] = [
    PathField { key: "skills", endings: &[], takes_objects: false },
    PathField { key: "commands", endings: &[], takes_objects: false },
    PathField { key: "agents", endings: &[".md"], takes_objects: false },
    PathField { key: "outputStyles", endings: &[], takes_objects: false },
    PathField { key: "themes", endings: &[], takes_objects: false },
    PathField { key: "workflows", endings: &[], takes_objects: false },
    PathField { key: "monitors", endings: &[], takes_objects: true },
    PathField { key: "hooks", endings: &[".json"], takes_objects: true },
    PathField { key: "lspServers", endings: &[".json"], takes_objects: true },
    PathField { key: "mcpServers", endings: &[".json", ".mcpb", ".dxt"], takes_objects: true },
];

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Flag,
    Number,
    List,
    Object,
}

/// Claude Code forgives a wrong type in the other fields of plugin.json.
const PLUGIN_TYPES: [(&str, Kind); 6] = [
    ("version", Kind::Text),
    ("defaultEnabled", Kind::Flag),
    ("dependencies", Kind::List),
    ("channels", Kind::List),
    ("settings", Kind::Object),
    ("userConfig", Kind::Object),
];
const ENTRY_TYPES: [(&str, Kind); 9] = [
    ("strict", Kind::Flag),
    ("author", Kind::Object),
    ("description", Kind::Text),
    ("category", Kind::Text),
    ("license", Kind::Text),
    ("repository", Kind::Text),
    ("homepage", Kind::Text),
    ("keywords", Kind::List),
    ("tags", Kind::List),
];

pub struct Manifest {
    pub root: Node,
    /// All of the file.
    whole: Excerpt,
}

impl Manifest {
    pub fn read(file: &Path) -> Result<Self, Box<ManifestFault>> {
        let excerpt =
            |text: &str| Excerpt { file: file.to_owned(), text: Arc::from(text), span: 0..1 };
        let text = read_text(file, 16 * MIB)
            .map_err(|error| fault(excerpt(""), format!("it {}", error.message), error.help))?
            .text;
        let invalid = |offset: usize, message: String| {
            let help = "write strict JSON, with no comments and no trailing commas";
            fault(Excerpt { span: offset..offset + 1, ..excerpt(&text) }, message, help)
        };
        let root = parse_json(&text).map_err(|error| invalid(error.offset, error.message))?;
        if let Err(error) = serde_json::from_str::<IgnoredAny>(&text) {
            let above = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let offset = above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            return Err(invalid(offset, "it is not strict JSON".into()).into());
        }
        Ok(Self { root, whole: excerpt(&text) })
    }

    pub fn file(&self) -> &Path {
        &self.whole.file
    }

    pub fn at(&self, node: &Node) -> Excerpt {
        Excerpt { span: node.span.clone(), ..self.whole.clone() }
    }

    pub fn fault(&self, node: &Node, message: String, help: impl Into<String>) -> ManifestFault {
        fault(self.at(node), message, help)
    }

    /// Why Claude Code refuses the plugin that `fields` define, in this file or this marketplace.
    pub fn refusals(&self, fields: &Node, is_entry: bool) -> Vec<ManifestFault> {
        let types = PLUGIN_TYPES.iter().chain(if is_entry { &ENTRY_TYPES[..] } else { &[] });
        let mistyped = types.filter_map(|&(key, kind)| self.mistyped(fields, key, kind));
        let paths = PATH_FIELDS.iter().filter_map(|field| self.bad_path(fields, field));
        let about = is_entry.then(|| inline::of_entry(self, fields)).flatten();
        let parts = inline::faults(self, fields).into_iter().chain(about);
        self.bad_name(fields).into_iter().chain(mistyped).chain(paths).chain(parts).collect()
    }

    /// The fault, if `key` is missing or of another kind.
    pub fn lacks(&self, fields: &Node, key: &str, kind: Kind) -> Option<ManifestFault> {
        if fields.get(key).is_some() {
            return self.mistyped(fields, key, kind);
        }
        let help = format!("add `{key}`, as {}", kind.title());
        Some(self.fault(fields, format!("`{key}` is missing"), help))
    }

    pub fn bad_name(&self, fields: &Node) -> Option<ManifestFault> {
        let is_barred = |c: char| c.is_whitespace() || is_hidden(c) || "@:/\\".contains(c);
        self.lacks(fields, "name", Kind::Text).or_else(|| {
            let node = fields.get("name")?;
            let name = node.text().filter(|name| name.is_empty() || name.contains(is_barred))?;
            let message = format!("`{}` is not a valid name", shorten(name, 64));
            Some(self.fault(node, message, "use letters, digits and hyphens"))
        })
    }

    pub fn mistyped(&self, fields: &Node, key: &str, kind: Kind) -> Option<ManifestFault> {
        let node = fields.get(key).filter(|node| !kind.fits(node))?;
        let message = format!("`{key}` is not {}", kind.title());
        Some(self.fault(node, message, format!("make it {}", kind.title())))
    }

    /// The first in the field: its paths are usually all wrong in the same way.
    fn bad_path(&self, fields: &Node, field: &PathField) -> Option<ManifestFault> {
        let PathField { key, endings, takes_objects } = *field;
        let value =
            fields.get(key).filter(|value| key != "commands" || !Kind::Object.fits(value))?;
        value.each().find_map(|node| {
            let Some(path) = node.text().filter(|_| Kind::Text.fits(node)) else {
                let message = format!("`{key}` holds something other than a path");
                let help = "give paths such as \"./folder\", or remove the field";
                return (!takes_objects || !Kind::Object.fits(node))
                    .then(|| self.fault(node, message, help));
            };
            let shown = shorten(path, 80);
            let is_bundle_url = key == "mcpServers" && path.contains("://");
            if !path.starts_with("./") && path != "." && !is_bundle_url {
                let message = format!("the path `{shown}` in `{key}` does not start with `./`");
                let help = match path.starts_with(['.', '/', '$', '~']) {
                    true => "give a path inside the plugin, from its root".into(),
                    false => format!("write `./{shown}`"),
                };
                return Some(self.fault(node, message, help));
            }
            let ending =
                endings.first().filter(|_| !endings.iter().any(|end| path.ends_with(end)))?;
            let message = format!("the path `{shown}` in `{key}` does not end with `{ending}`");
            Some(self.fault(
                node,
                message,
                format!("list each `{ending}` file, or remove the field"),
            ))
        })
    }
}

impl Kind {
    pub fn fits(self, node: &Node) -> bool {
        match (self, &node.value) {
            (Self::Text, Value::Scalar(scalar)) => scalar.kind == ScalarKind::Text,
            (Self::Flag, Value::Scalar(scalar)) => scalar.kind == ScalarKind::Bool,
            (Self::Number, Value::Scalar(scalar)) => scalar.kind == ScalarKind::Number,
            (Self::List, Value::List(_)) | (Self::Object, Value::Map(_)) => true,
            _ => false,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Flag => "true or false",
            Self::Number => "a number",
            Self::List => "a list",
            Self::Object => "an object",
        }
    }
}

fn fault(at: Excerpt, message: String, help: impl Into<String>) -> ManifestFault {
    ManifestFault { at, message, help: help.into(), refused: None, plugin_dir: None }
}
