//! The cells of a spreadsheet, as their reader would see them.

use std::collections::HashSet;
use std::time::{Duration, SystemTime};

use super::{MAX_UNPACKED_BYTES, Piece, attribute, scan};

const SECONDS_IN_DAY: f64 = 86_400.0;
/// From 1970 to the last years that have four digits.
const MAX_SECONDS: f64 = 2.5e11;
const BUILT_IN_DATE_FORMATS: [&str; 5] = ["14", "15", "16", "17", "22"];

/// A workbook keeps a date as a number of days, and only the cell's style shows what it is.
#[derive(Default)]
pub struct Dates {
    /// For each style in turn, whether it shows a date.
    styles: Vec<bool>,
    pub start_in_1904: bool,
}

impl Dates {
    pub fn read_styles(&mut self, xml: &[u8]) -> Result<(), String> {
        let mut formats = HashSet::from(BUILT_IN_DATE_FORMATS.map(String::from));
        let mut is_of_cells = false;
        scan(xml, &mut |piece| match piece {
            Piece::Open(b"numFmt", tag) => {
                let code = attribute(tag, b"formatCode").to_lowercase();
                if ["yy", "dd", "mmm"].iter().any(|part| code.contains(part)) {
                    formats.insert(attribute(tag, b"numFmtId"));
                }
            }
            Piece::Open(b"cellXfs", _) => is_of_cells = true,
            Piece::Close(b"cellXfs") => is_of_cells = false,
            Piece::Open(b"xf", tag) if is_of_cells => {
                self.styles.push(formats.contains(&attribute(tag, b"numFmtId")));
            }
            _ => {}
        })
    }

    /// Such as `2026-03-01`, with the time if it is not midnight. `None` before 1970.
    fn show(&self, style: &str, days: &str) -> Option<String> {
        self.styles.get(style.parse::<usize>().ok()?).filter(|is_date| **is_date)?;
        let start_of_1970 = if self.start_in_1904 { 24_107.0 } else { 25_569.0 };
        let seconds = ((days.parse::<f64>().ok()? - start_of_1970) * SECONDS_IN_DAY).round();
        let since = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds < MAX_SECONDS)?;
        let time = humantime::format_rfc3339_seconds(SystemTime::UNIX_EPOCH + since).to_string();
        Some(time.trim_end_matches('Z').trim_end_matches("T00:00:00").replace('T', " "))
    }
}

pub fn text(xml: &[u8], strings: &[String], dates: &Dates) -> Result<String, String> {
    let [mut text, mut address, mut kind, mut style, mut value, mut formula] =
        [const { String::new() }; 6];
    scan(xml, &mut |piece| match piece {
        Piece::Open(b"c", tag) => {
            [address, kind, style] = [b"r", b"t", b"s"].map(|name| attribute(tag, name));
            (value, formula) = (String::new(), String::new());
        }
        Piece::Text(b"v" | b"t", piece) => value += piece,
        Piece::Text(b"f", piece) => formula += piece,
        // Many cells can name one long string, which no limit on unpacking would catch.
        Piece::Close(b"c") if text.len() as u64 > MAX_UNPACKED_BYTES => {}
        Piece::Close(b"c") if !(value.is_empty() && formula.is_empty()) => {
            let shown = match kind.as_str() {
                "s" => value.parse().ok().and_then(|at: usize| strings.get(at).cloned()),
                "b" => Some(if value == "0" { "FALSE" } else { "TRUE" }.into()),
                "" | "n" => dates.show(&style, &value),
                _ => None,
            };
            let formula = if formula.is_empty() { String::new() } else { format!(" (={formula})") };
            text += &format!("{address}: {}{formula} | ", shown.as_ref().unwrap_or(&value));
        }
        Piece::Close(b"row") if text.ends_with(" | ") => text.replace_range(text.len() - 3.., "\n"),
        _ => {}
    })?;
    Ok(text)
}
