//! Byte offsets as lines and columns.

use memchr::{memchr_iter, memrchr};

/// A place in a text. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    /// For one lookup; [`Lines`] serves many.
    pub fn of(text: &str, offset: usize) -> Self {
        let above = &text[..text.floor_char_boundary(offset)];
        let line_start = memrchr(b'\n', above.as_bytes()).map_or(0, |at| at + 1);
        let line = memchr_iter(b'\n', above.as_bytes()).count() + 1;
        Self { line, column: above[line_start..].chars().count() + 1 }
    }
}

/// An index of where a text's lines start.
pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text, starts: std::iter::once(0).chain(after_breaks).collect() }
    }

    /// The line, from 1, that holds `offset`.
    pub fn line(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.line(offset);
        Position { line, column: self.text[self.starts[line - 1]..offset].chars().count() + 1 }
    }
}
