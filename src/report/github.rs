//! Annotations as GitHub Actions workflow commands, one a line.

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

/// A command ends with its line, so text with no line break cannot start another.
fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
