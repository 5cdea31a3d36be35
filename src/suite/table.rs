//! CSV as spreadsheets save it, turned into a list of maps.

use csv::{ReaderBuilder, StringRecord};

use super::declared::Declared;
use super::document::{BadRow, Documents};
use super::owner::Owners;
use super::source::{Likelihood, Source};
use super::spelling::{Field, MAX_KEY_BYTES, NO_SKILL, field, fold, hint, listed, value_label};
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
    header(text, &Declared::default()).is_some_and(|header| header.known.len() > 1)
}

/// A table with no column of prompts gives no document.
pub fn parse(source: &Source, owners: &Owners, text: &str) -> Documents {
    let implied =
        || DELIMITERS.into_iter().find_map(|at| Header::implied(source, owners, text, at));
    let Some(header) = header(text, &source.declared.clone().unwrap_or_default()).or_else(implied)
    else {
        return Documents::default();
    };
    let text = &without_padding_before_quotes(text, char::from(header.delimiter));
    let (mut items, mut bad_rows) = (Vec::new(), Vec::new());
    for (span, record) in rows(text, header.end, header.delimiter) {
        let raw = text.get(span.clone()).unwrap_or_default();
        let filled = record.iter().filter(|cell| !cell.trim().is_empty()).count();
        let is_note = (filled == 1 || header.end == 0) && raw.starts_with('#');
        let is_header = record.iter().map(column_name).eq(&header.names);
        let is_rule =
            raw.contains("--") && record.iter().flat_map(str::chars).all(|c| "-: ".contains(c));
        if filled == 0 || is_note || is_header || is_rule {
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
            let record = keep_stray_quotes(record, raw, &header);
            let cells = header.names.iter().zip(&record).take(MAX_COLUMNS);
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

/// In `a, "b, c"` the quote is meant to open a cell, so the spaces before it move ahead of the
/// separator, where they are padding. The text keeps its length.
fn without_padding_before_quotes(text: &str, delimiter: char) -> String {
    let (mut mended, mut in_quotes) = (String::with_capacity(text.len()), false);
    for piece in text.split_inclusive('"') {
        let before = piece.strip_suffix('"').unwrap_or(piece);
        let unpadded = before.trim_end_matches(' ');
        let starts_cell =
            unpadded.ends_with([delimiter, '\n']) || mended.is_empty() && unpadded.is_empty();
        match unpadded.strip_suffix(delimiter).filter(|_| !in_quotes) {
            Some(cell) => mended.extend([
                cell,
                &before[unpadded.len()..],
                &unpadded[cell.len()..],
                &piece[before.len()..],
            ]),
            None => mended.push_str(piece),
        }
        // An empty piece is the second half of a doubled quote.
        in_quotes = !in_quotes && (starts_cell || before.is_empty());
    }
    mended
}

/// A cell such as `"Bold" is the style` is not a quoted one, and its quotes are part of it.
fn keep_stray_quotes(record: StringRecord, row: &str, header: &Header) -> StringRecord {
    let mut cells = header.known.iter().filter_map(|&at| record.get(at));
    let is_as_written =
        |cell: &str| row.contains(cell.trim()) || row.contains(&cell.trim().replace('"', "\"\""));
    if !row.contains('"') || cells.all(is_as_written) {
        return record;
    }
    let plain: StringRecord =
        row.trim_end_matches(['\r', '\n']).split(char::from(header.delimiter)).collect();
    if plain.len() == record.len() { plain } else { record }
}

/// Without a remark such as `(Y/N)`, or the `#` that makes a comment of the header.
pub fn column_name(cell: &str) -> &str {
    let cell = cell.trim().trim_matches('"').trim_start_matches(['#', ' ']);
    cell.strip_suffix(')')
        .and_then(|cell| cell.rsplit_once('('))
        .map_or(cell, |(name, _)| name.trim())
}

/// Space around a cell is padding, unless the cell is quoted.
fn content(cell: &str, row: &str) -> String {
    let is_padded = cell.trim().len() < cell.len();
    let is_quoted = || row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
    if is_padded && !is_quoted() { cell.trim() } else { cell }.replace("\r\n", "\n")
}

/// The early row, under any delimiter, with a column of prompts and the most columns that we know.
fn header(text: &str, declared: &Declared) -> Option<Header> {
    let candidates = DELIMITERS.into_iter().filter_map(|delimiter| {
        let early_rows = rows(text, 0, delimiter).take(MAX_HEADER_ROW);
        let headers = early_rows
            .filter_map(|(span, record)| Header::of(&record, delimiter, span.end, declared));
        // A title may be the one word "Prompt".
        headers.min_by_key(|header| header.known.len() < 2)
    });
    candidates.min_by_key(|header| std::cmp::Reverse(header.known.len()))
}

impl Header {
    /// For a suite that has none, if its first rows leave no doubt: one column of sentences, and
    /// one of verdicts or of skills, or one of each.
    fn implied(source: &Source, owners: &Owners, text: &str, delimiter: u8) -> Option<Self> {
        if source.likelihood < Likelihood::Suite {
            return None;
        }
        let is_row = |row: &StringRecord| {
            !row.as_slice().trim().is_empty() && !row.as_slice().starts_with('#')
        };
        let all = rows(text, 0, delimiter).map(|(_, row)| row);
        let early: Vec<_> = all.filter(is_row).take(MAX_HEADER_ROW).collect();
        let columns = 0..early.first()?.len().min(MAX_COLUMNS);
        let cells = |at: usize| early.iter().map(move |row| row.get(at).unwrap_or_default().trim());
        let is_skill = |cell: &str| owners.named(cell, &source.absolute).exists();
        let is_choice = |cell: &str| is_skill(cell) || cell == "-" || listed(NO_SKILL, &fold(cell));
        let has_verdicts = |at: &usize| cells(*at).all(|cell| value_label(cell).is_some());
        let has_skills = |at: &usize| cells(*at).any(is_skill) && cells(*at).all(is_choice);
        let has_sentences = |at: &usize| {
            !has_verdicts(at)
                && cells(*at).filter(|cell| cell.contains(' ')).count() * 2 > early.len()
        };
        let verdicts: Vec<_> = columns.clone().filter(has_verdicts).collect();
        let skills: Vec<_> = columns.clone().filter(has_skills).collect();
        // With no owner, `text` beside `true` may be any data set.
        let prompt_key = if source.is_presumed { "text" } else { "prompt" };
        let mut keys = vec![(columns.clone().find(has_sentences)?, prompt_key)];
        match (&verdicts[..], &skills[..]) {
            (&[verdict], []) => keys.push((verdict, "expected")),
            ([], &[skill]) => keys.push((skill, "expected_skill")),
            (&[verdict], &[skill]) => keys.extend([(verdict, "expected"), (skill, "skill")]),
            _ => return None,
        }
        // Under this name, a column of `PASS` and `FAIL` shows that the rows are saved results.
        let mut names = vec!["result".to_owned(); columns.len()];
        keys.iter().for_each(|(at, key)| names[*at] = (*key).into());
        Some(Self { delimiter, end: 0, names, known: keys.iter().map(|(at, _)| *at).collect() })
    }

    fn of(record: &StringRecord, delimiter: u8, end: usize, declared: &Declared) -> Option<Self> {
        let names: Vec<_> = record.iter().map(|cell| column_name(cell).to_owned()).collect();
        let short = names
            .iter()
            .enumerate()
            .take(MAX_COLUMNS)
            .filter(|(_, name)| name.len() <= MAX_KEY_BYTES);
        let keys = short.map(|(at, name)| {
            (at, fold(if declared.is_prompt_key(name) { "prompt" } else { name }))
        });
        let (known, keys): (Vec<_>, Vec<_>) =
            keys.filter(|(_, key)| field(key).is_some() || hint(key).is_some()).unzip();
        let has_prompts =
            keys.iter().any(|key| matches!(field(key), Some(Field::Prompt | Field::Text)));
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
