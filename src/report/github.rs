//! Annotations as GitHub Actions workflow commands, one a line.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::annotation::{Annotation, Level, repository_paths};
use crate::text::printable;

/// GitHub shows only the first few of each level, so give the worst first.
pub fn render(annotations: &[Annotation]) -> String {
    let from_top = repository_paths();
    let mut out = String::new();
    for annotation in annotations {
        let command = match annotation.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "notice",
        };
        let properties = [
            ("file", annotation.file.map(|file| property(&from_top(file)))),
            ("line", annotation.line.map(|line| line.to_string())),
            ("col", annotation.column.map(|column| column.to_string())),
            ("title", Some(property(annotation.rule.id))),
        ];
        let properties: Vec<_> = properties
            .into_iter()
            .filter_map(|(name, value)| Some(format!("{name}={}", value?)))
            .collect();
        out += &format!("::{command} {}::{}\n", properties.join(","), data(&annotation.message));
    }
    out
}

/// Console text that a job's log will not take for commands, whatever users' text it quotes.
pub fn inert(console: &str) -> Cow<'_, str> {
    disarm(console, |mark| format!(r"\{mark}"))
}

/// [`inert`] for XML and HTML, whose readers see no difference.
pub(super) fn inert_markup(markup: &str) -> Cow<'_, str> {
    disarm(markup, |mark| format!("&#{};", u32::from(mark)))
}

/// The runner obeys `::` at the start of a line, after any indent, and `##[` anywhere.
fn disarm(text: &str, spell: fn(char) -> String) -> Cow<'_, str> {
    static COMMAND: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?m)^((?:\s|\x1b\[[0-9;]*m)*)::|##\[").ok());
    let is_suspect = text.contains("::") || text.contains("##[");
    let Some(command) = is_suspect.then(|| COMMAND.as_ref()).flatten() else { return text.into() };
    command.replace_all(text, |found: &Captures| match found.get(1) {
        Some(indent) => format!("{}{}:", indent.as_str(), spell(':')),
        None => format!("##{}", spell('[')),
    })
}

/// A command ends with its line, so text with no line break cannot start another.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
