//! A file's text as trees, whichever of JSON, JSON Lines, YAML and CSV it is.

use std::borrow::Cow;
use std::path::Path;

use regex::{Captures, Regex};

use super::spelling::listed;
use super::table;
use crate::text::{
    InputError, Node, Position, SyntaxError, Value, parse_json, parse_yaml_documents,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
    Table,
}

impl Syntax {
    /// By the extension, else by the first line.
    pub fn of(path: &Path, text: &str) -> Self {
        match extension(path).as_str() {
            "json" | "json5" | "jsonc" | "jsonl" | "ndjson" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            "csv" | "tsv" => Self::Table,
            _ if text.trim_start().starts_with(['{', '[']) => Self::Json,
            _ if table::has_header(text) => Self::Table,
            _ => Self::Yaml,
        }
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

pub fn parse(path: &Path, text: &str, syntax: Syntax) -> Result<Documents, InputError> {
    let whole = |roots| Documents { roots, bad_rows: Vec::new() };
    match syntax {
        Syntax::Table => Ok(table::parse(text)),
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
                    let help = "mend the syntax there, or in the value just before it";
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
