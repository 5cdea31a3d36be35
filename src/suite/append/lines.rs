//! Drafts for suites that have a case on each row or line: CSV, Markdown and plain text.

use super::words::Imitation;
use super::{Insertion, below, line_at};
use crate::suite::document::Syntax;
use crate::text::Node;

pub fn drafts(text: &str, syntax: Syntax, roots: &[Node], imitation: &Imitation) -> Vec<Insertion> {
    if syntax == Syntax::Table {
        return table_row(text, roots, imitation).into_iter().collect();
    }
    let above = text.split_inclusive('\n').take(imitation.model.line.saturating_sub(1));
    let span = line_at(text, above.map(str::len).sum());
    let line = &text[span.clone()];
    let lines = match line.trim_start().starts_with('|') {
        true => vec![markdown_row(line, imitation)],
        false => list_items(line, imitation),
    };
    lines.iter().map(|new| below(text, span.end, new)).collect()
}

fn cell(old: &str, imitation: &Imitation) -> String {
    if imitation.is_prompt(old) {
        imitation.wanted.prompt.clone()
    } else if old.trim() == imitation.model.id {
        imitation.id()
    } else {
        imitation.label(old).unwrap_or_default()
    }
}

fn table_row(text: &str, roots: &[Node], imitation: &Imitation) -> Option<Insertion> {
    let rows = roots.first()?.items()?;
    let has_prompt = |row: &&Node| {
        let mut cells = row.entries().into_iter().flatten().filter_map(|cell| cell.value.text());
        cells.any(|cell| imitation.is_prompt(cell))
    };
    let model = text.get(rows.iter().rfind(has_prompt)?.span.clone())?;
    let row = b",;\t|".iter().find_map(|&delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        let mut reader =
            reader.has_headers(false).delimiter(delimiter).from_reader(model.as_bytes());
        let record = reader.records().next()?.ok()?;
        record.iter().find(|cell| imitation.is_prompt(cell))?;
        let quoted = |cell: String| {
            let is_plain =
                cell.trim() == cell && !cell.contains([',', ';', '\t', '|', '"', '\n', '#']);
            if is_plain { cell } else { format!("\"{}\"", cell.replace('"', "\"\"")) }
        };
        let cells: Vec<_> = record.iter().map(|old| quoted(cell(old, imitation))).collect();
        Some(cells.join(&char::from(delimiter).to_string()))
    })?;
    Some(below(text, rows.last()?.span.end, &row))
}

fn markdown_row(line: &str, imitation: &Imitation) -> String {
    let is_mark = |c: char| c.is_whitespace() || matches!(c, '"' | '`' | '*' | '“' | '”');
    let new_cell = |old: &str| match old.trim_matches(is_mark) {
        "" => old.to_owned(),
        inner => match cell(inner, imitation) {
            new if new.is_empty() => " ".into(),
            new => old.replacen(inner, &new, 1),
        },
    };
    line.split('|').map(new_cell).collect::<Vec<_>>().join("|")
}

/// First without what follows the prompt on its line, which may be a remark or else its label.
fn list_items(line: &str, imitation: &Imitation) -> Vec<String> {
    let Some((before, after)) = line.split_once(imitation.model.prompt.trim()) else {
        return Vec::new();
    };
    let number = before.trim_start().split(['.', ')']).next().unwrap_or_default();
    let before = match number.parse::<u32>() {
        Ok(old) => before.replacen(number, &(u64::from(old) + 1).to_string(), 1),
        Err(_) => before.to_owned(),
    };
    let closing_marks = after.split(char::is_whitespace).next().unwrap_or_default();
    [closing_marks, after].map(|after| [&before, &imitation.wanted.prompt, after].concat()).into()
}
