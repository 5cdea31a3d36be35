//! The few styles that all console reports share.

use anstyle::{AnsiColor, Style};

use crate::text::printable;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const NOTE: Style = AnsiColor::Cyan.on_default();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// `text` in a style, with any control characters of its own spelled out.
pub fn paint(style: Style, text: impl AsRef<str>) -> String {
    match text.as_ref() {
        "" => String::new(),
        text => format!("{style}{}{style:#}", printable(text)),
    }
}

/// A unified diff, coloured.
pub fn diff(unified: &str) -> String {
    let lines = unified.lines().map(|line| {
        let style = match line.chars().next() {
            Some('+') => GOOD,
            Some('-') => AnsiColor::Red.on_default(),
            Some('@') => NOTE,
            _ => Style::new(),
        };
        paint(style, line) + "\n"
    });
    lines.collect()
}
