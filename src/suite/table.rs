//! CSV as spreadsheets save it, turned into a list of maps.

use csv::{ReaderBuilder, StringRecord};

use super::document::{BadRow, Documents};
use super::spelling::{Field, MAX_KEY_BYTES, field, fold};
use crate::text::{Entry, Node, ScalarKind, Style, Value};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down titles and notes may push the header.
const MAX_HEADER_ROW: usize = 30;
const MAX_COLUMNS: usize = 256;

struct Header {
    delimiter: u8,
    /// Where the row after it starts.
    end: usize,
    names: Vec<String>,
    /// The columns that mean something to us.
    known: Vec<usize>,
}

pub fn has_header(text: &str) -> bool {
    header(text).is_some_and(|header| header.known.len() > 1)
}

/// A table with no column of prompts gives no document.
pub fn parse(text: &str) -> Documents {
    let Some(header) = header(text) else { return Documents::default() };
    let (mut items, mut bad_rows) = (Vec::new(), Vec::new());
    for (span, record) in rows(text, header.end, header.delimiter) {
        let raw = text.get(span.clone()).unwrap_or_default();
        let filled = record.iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_note = filled == 1 && raw.starts_with('#');
        let is_header = record.iter().map(str::trim).eq(&header.names);
        if filled == 0 || is_note || is_header {
            continue;
        }
        let mut refuse = |message: &str, help| {
            bad_rows.push(BadRow { offset: span.start, message: message.into(), help });
        };
        if raw.trim_end().contains('\n') && raw.matches('"').count() % 2 == 1 {
            refuse(
                "a quote in this row is never closed",
                "close it, and write a quote in a cell as \"\"",
            );
        } else if record.iter().skip(header.names.len()).any(|cell| !cell.trim().is_empty()) {
            refuse(
                "this row has more cells than the header",
                "put quotes around a cell that holds the separator",
            );
        } else {
            let cells =
                header.known.iter().filter_map(|&at| Some((&header.names[at], record.get(at)?)));
            let entries = cells.filter(|(_, cell)| !cell.trim().is_empty());
            let entries = entries.map(|(name, cell)| Entry {
                key: name.clone(),
                key_span: span.clone(),
                value: Node::scalar(
                    content(cell, raw),
                    ScalarKind::Text,
                    Style::Plain,
                    span.clone(),
                ),
            });
            items.push(Node { span: span.clone(), value: Value::Map(entries.collect()) });
        }
    }
    Documents { roots: vec![Node { span: 0..text.len(), value: Value::List(items) }], bad_rows }
}

/// Space around a cell is padding, unless the cell is quoted.
fn content(cell: &str, row: &str) -> String {
    let is_padded = cell.trim().len() < cell.len();
    let is_quoted = || row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    if is_padded && !is_quoted() { cell.trim() } else { cell }.replace("\r\n", "\n")
}

/// The early row, under any delimiter, with a column of prompts and the most columns that we know.
fn header(text: &str) -> Option<Header> {
    let candidates = DELIMITERS.into_iter().filter_map(|delimiter| {
        let early_rows = rows(text, 0, delimiter).take(MAX_HEADER_ROW);
        let headers =
            early_rows.filter_map(|(span, record)| Header::of(&record, delimiter, span.end));
        // A title may be the one word "Prompt".
        headers.min_by_key(|header| header.known.len() < 2)
    });
    candidates.min_by_key(|header| std::cmp::Reverse(header.known.len()))
}

impl Header {
    fn of(record: &StringRecord, delimiter: u8, end: usize) -> Option<Self> {
        let names: Vec<_> = record.iter().map(|name| name.trim().to_owned()).collect();
        let short = names
            .iter()
            .enumerate()
            .take(MAX_COLUMNS)
            .filter(|(_, name)| name.len() <= MAX_KEY_BYTES);
        let (known, fields): (Vec<_>, Vec<_>) =
            short.filter_map(|(at, name)| Some((at, field(&fold(name))?))).unzip();
        let has_prompts = fields.iter().any(|field| matches!(field, Field::Prompt | Field::Text));
        has_prompts.then_some(Self { delimiter, end, names, known })
    }
}

fn rows(
    text: &str,
    from: usize,
    delimiter: u8,
) -> impl Iterator<Item = (std::ops::Range<usize>, StringRecord)> {
    let bytes = text.as_bytes().get(from..).unwrap_or_default();
    let mut reader = ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(bytes);
    std::iter::from_fn(move || {
        let mut record = StringRecord::new();
        let start = reader.position().byte() as usize;
        let breaks =
            bytes.iter().skip(start).take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let found = reader.read_record(&mut record).ok()?;
        found.then(|| (from + start + breaks..from + reader.position().byte() as usize, record))
    })
}
