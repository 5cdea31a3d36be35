//! Annotations as GitHub Actions workflow commands, one a line.

use super::annotation::{Annotation, Level, relative_paths};
use crate::text::printable;

/// GitHub shows only the first few of each level, so give the worst first.
pub fn render(annotations: &[Annotation]) -> String {
    let relative = relative_paths();
    let mut out = String::new();
    for annotation in annotations {
        let command = match annotation.level {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "notice",
        };
        let numbers = [("line", annotation.line), ("col", annotation.column)];
        let numbers =
            numbers.iter().filter_map(|(name, number)| Some(format!(",{name}={}", (*number)?)));
        out += &format!(
            "::{command} file={}{},title={}::{}\n",
            property(&relative(annotation.file)),
            numbers.collect::<String>(),
            property(annotation.rule.id),
            data(&annotation.message),
        );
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
