//! A file's text as trees, whichever syntax it is in.

use std::borrow::Cow;
use std::path::Path;

use regex::{Captures, Regex};

use super::owner::Owners;
use super::source::Source;
use super::spelling::listed;
use super::{prose, table};
use crate::text::{
    Entry, InputError, Node, Position, SyntaxError, Value, parse_json, parse_toml,
    parse_yaml_documents,
};

/// What a file's extension says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Data,
    Prose,
    Code,
    Spreadsheet,
    Other,
}

impl Form {
    pub fn of(path: &Path) -> Self {
        let forms = [
            (Self::Data, "csv json json5 jsonc jsonl ndjson toml tsv yaml yml"),
            (Self::Prose, "md markdown mdx txt"),
            (Self::Code, "bash bats cjs cs feature go java js kt mjs mts php ps1 py rb rs sh ts"),
            (Self::Spreadsheet, "ods xls xlsx"),
        ];
        if super::read::is_plugin_eval(path) {
            return Self::Data;
        }
        let extension = extension(path);
        forms
            .into_iter()
            .find(|(_, all)| listed(all, &extension))
            .map_or(Self::Other, |(form, _)| form)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
    Toml,
    Table,
    Markdown,
    Text,
}

impl Syntax {
    /// By the extension, else by the first line. Text and Markdown files may hold data too.
    pub fn of(path: &Path, text: &str) -> Self {
        let first_line = text.trim_start().lines().next().unwrap_or_default();
        let is_json = || text.trim_start().starts_with(['{', '[']);
        let is_list = |entry: &Entry| !entry.key.contains(' ') && entry.value.items().is_some();
        let is_yaml_suite = |root: &Node| {
            root.entries().is_some_and(|entries| entries.iter().any(is_list))
                || root.items().is_some_and(|items| {
                    items.iter().all(|item| item.entries().is_some_and(|keys| keys.len() > 1))
                })
        };
        match extension(path).as_str() {
            "json" | "json5" | "jsonc" | "jsonl" | "ndjson" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "csv" | "tsv" => Self::Table,
            _ if is_json() && (first_line.len() < 3 || first_line.contains('"')) => Self::Json,
            "md" | "markdown" | "mdx"
                if first_line.contains('\t') && table::has_header(first_line) =>
            {
                Self::Table
            }
            "md" | "markdown" | "mdx" => Self::Markdown,
            _ if table::has_header(text) => Self::Table,
            _ if parse_yaml_documents(text).is_ok_and(|roots| roots.iter().any(is_yaml_suite)) => {
                Self::Yaml
            }
            _ => Self::Text,
        }
    }

    pub fn is_prose(self) -> bool {
        matches!(self, Self::Markdown | Self::Text)
    }
}

/// The file's documents, and the rows of it that had to be left out.
#[derive(Default)]
pub struct Documents {
    pub roots: Vec<Node>,
    pub bad_rows: Vec<BadRow>,
}

pub struct BadRow {
    pub offset: usize,
    pub message: String,
    pub help: &'static str,
}

/// Mends what pasting and old editors leave: a Markdown fence around it all, and CR line ends.
/// Every line keeps its number.
pub fn tidy(text: &str) -> Cow<'_, str> {
    if text.contains('\r') && !text.contains('\n') {
        return text.replace('\r', "\n").into();
    }
    let fenced = || text.trim_end().strip_prefix("```")?.strip_suffix("\n```");
    fenced().and_then(|inner| inner.get(inner.find('\n')?..)).unwrap_or(text).into()
}

pub fn parse(
    source: &Source,
    owners: &Owners,
    text: &str,
    syntax: Syntax,
) -> Result<Documents, InputError> {
    let path = &*source.path;
    let whole = |roots| Documents { roots, bad_rows: Vec::new() };
    match syntax {
        Syntax::Markdown => Ok(whole(Vec::from_iter(prose::markdown(source, owners, text)))),
        Syntax::Text => Ok(whole(Vec::from_iter(prose::plain_text(source, owners, text)))),
        Syntax::Table => Ok(table::parse(source, owners, text)),
        Syntax::Toml => parse_toml(text).map(|root| whole(vec![root])).map_err(|error| {
            InputError::new(path, error.message, "fix the syntax there")
                .at(Position::of(text, error.offset))
        }),
        Syntax::Yaml => {
            parse_yaml_documents(text).map(whole).map_err(|error| error.in_file(path, text))
        }
        Syntax::Json => match parse_json(text) {
            Ok(root) => Ok(whole(vec![root])),
            Err(error) => {
                let text = &*with_json_keywords(text);
                let is_named_lines = listed("jsonl ndjson", &extension(path));
                let mended = parse_json(text).map(|root| whole(vec![root]));
                mended.ok().or_else(|| json_lines(text, is_named_lines)).ok_or_else(|| {
                    let help = "fix the syntax there, or in the value just before it";
                    InputError::new(path, error.message, help).at(Position::of(text, error.offset))
                })
            }
        },
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Respells `True`, `FALSE` and `None` outside strings. Every byte keeps its place.
fn with_json_keywords(text: &str) -> Cow<'_, str> {
    const KEYWORDS: [&str; 6] = ["True", "TRUE", "False", "FALSE", "None", "NULL"];
    const STRINGS_AND_COMMENTS: &str = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//.*"#;
    let respell = |found: &Captures| match &found[0] {
        "None" => "null".to_owned(),
        word if KEYWORDS.contains(&word) => word.to_lowercase(),
        other => other.to_owned(),
    };
    let is_needed = KEYWORDS.iter().any(|word| text.contains(word));
    let tokens = || Regex::new(&format!("{STRINGS_AND_COMMENTS}|[A-Za-z_]+")).ok();
    is_needed.then(tokens).flatten().map_or(text.into(), |tokens| tokens.replace_all(text, respell))
}

/// One list of the lines' values, if the first of them is a whole object.
/// Where the file's name says that it has lines, the first may be a broken one.
fn json_lines(text: &str, is_named_lines: bool) -> Option<Documents> {
    let (mut items, mut bad_rows, mut start) = (Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let content = line.trim_end().trim_end_matches(',');
        match parse_json(content) {
            _ if content.trim_start().starts_with('#') => {}
            Ok(node) if node.is_null() => {}
            Ok(mut node) if node.entries().is_some() || !items.is_empty() => {
                node.shift(start);
                items.push(node);
            }
            Err(SyntaxError { offset, message })
                if !items.is_empty() || (is_named_lines && content.starts_with("{\"")) =>
            {
                let help = "write one whole JSON object on each line";
                bad_rows.push(BadRow { offset: start + offset, message, help });
            }
            _ => return None,
        }
        start += line.len();
    }
    let has_items = !items.is_empty();
    let root = Node { span: 0..text.len(), value: Value::List(items) };
    has_items.then(|| Documents { roots: vec![root], bad_rows })
}
