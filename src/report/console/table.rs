//! Aligned columns with no borders, which stay readable in a log and easy to grep.

use std::fmt;

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

use super::{DIM, paint};

/// Cells are one line each, already safe to print, and may be painted.
pub struct Table(Vec<Vec<String>>);

impl Table {
    /// With no header, only rows are printed.
    pub fn new(header: &[&str]) -> Self {
        let header: Vec<_> = header.iter().map(|title| paint(DIM, title)).collect();
        Self(if header.is_empty() { Vec::new() } else { vec![header] })
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.push(cells.into_iter().collect());
    }
}

fn width(cell: &str) -> usize {
    strip_str(cell).map(UnicodeWidthStr::width).sum()
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.0.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| {
            self.0.iter().filter_map(|row| row.get(column)).map(|cell: &String| width(cell)).max()
        };
        let widths: Vec<_> = (0..columns).filter_map(widest).collect();
        for row in &self.0 {
            let padded = row
                .iter()
                .zip(&widths)
                .map(|(cell, wanted)| format!("  {cell}{}", " ".repeat(wanted - width(cell))));
            writeln!(f, "{}", padded.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
