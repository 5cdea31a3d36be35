//! The first records of a large file, by which it is judged before all of it is parsed.

use std::io::Read;
use std::path::Path;

use super::document::Syntax;
use crate::files::open;
use crate::text::Decoded;

const HEAD_BYTES: u64 = 256 * 1024;

/// A whole document of the file's own syntax. `None` for a file under `least_bytes`, and for one
/// whose start cannot be cut between records.
pub fn first_records(path: &Path, least_bytes: u64) -> Option<String> {
    let (file, _) = open(path).ok().filter(|(_, length)| *length >= least_bytes)?;
    let mut bytes = Vec::new();
    file.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    // The last character may have been cut. After a letter of ASCII, no encoding is midway.
    let whole = bytes.iter().rposition(|byte| (1..0x80).contains(byte))?;
    let text = (whole..=whole + 2)
        .rev()
        .find_map(|end| Decoded::from_bytes(bytes.get(..end)?.into()))?
        .text;
    match Syntax::of(path, &text) {
        Syntax::Json => closed_json(&text),
        _ => whole_lines(&text).map(str::to_owned),
    }
}

/// Cuts after the outermost value that ends in the second half, and closes what is open there.
fn closed_json(text: &str) -> Option<String> {
    let (mut open, mut in_string, mut is_escaped) = (Vec::new(), false, false);
    let mut best: Option<(usize, Vec<char>)> = None;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if std::mem::take(&mut is_escaped) => continue,
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' if !in_string => open.push('}'),
            b'[' if !in_string => open.push(']'),
            b'}' | b']' if !in_string => drop(open.pop()),
            _ => {}
        }
        let is_between = !in_string && (byte == b',' || (byte == b'\n' && open.is_empty()));
        if is_between
            && at > text.len() / 2
            && best.as_ref().is_none_or(|(_, known)| open.len() < known.len())
        {
            best = Some((at, open.clone()));
        }
    }
    best.map(|(end, open)| text[..end].chars().chain(open.into_iter().rev()).collect())
}

/// Cuts before the least indented line of the second half.
fn whole_lines(text: &str) -> Option<&str> {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1).filter(|at| *at > text.len() / 2);
    let indent = |at: usize| {
        Some((
            text[at..]
                .find(|c| c != ' ')
                .filter(|gap| !text[at + gap..].starts_with(['\r', '\n']))?,
            at,
        ))
    };
    starts.filter_map(indent).min().map(|(_, end)| &text[..end])
}
