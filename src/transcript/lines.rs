//! What an agent writes, as JSON events, with secrets hidden.

use std::borrow::Cow;
use std::io::Read;
use std::ops::ControlFlow;

use serde_json::Value;

use crate::text::parse_output;

const MAX_LINE_BYTES: usize = 16 << 20;
const MAX_STRAY_BYTES: usize = 16 << 10;

/// The parts of a trace, which is all that an agent wrote in one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// The events on its standard output.
    Events,
    /// Its session file, where that holds what the events leave out.
    Session,
    Stderr,
}

/// Splits output into lines and parses each.
pub struct JsonLines<'a> {
    secrets: &'a [String],
    partial: Vec<u8>,
    /// The start of the output that was no event.
    pub stray: String,
    /// Why an event may have been lost, after which "nothing loaded" cannot be trusted.
    pub damage: Option<&'static str>,
    /// Whether that damage is a line past the limit.
    pub is_flooded: bool,
}

impl<'a> JsonLines<'a> {
    pub fn new(secrets: &'a [String]) -> Self {
        Self { secrets, partial: Vec::new(), stray: String::new(), damage: None, is_flooded: false }
    }

    /// Hands each event that `bytes` completes to `on_event`, with its line.
    pub fn push(
        &mut self,
        bytes: &[u8],
        mut on_event: impl FnMut(&Value, &str) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.partial.extend_from_slice(piece);
            if self.partial.len() > MAX_LINE_BYTES {
                self.partial = Vec::new();
                self.damage = Some("a line of the trace is longer than the limit of 16 MiB");
                self.is_flooded = true;
                return ControlFlow::Break(());
            }
            if piece.ends_with(b"\n") {
                self.end_line(&mut on_event)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Hands over each whole line that `file` has gained since it was last read.
    pub fn read(&mut self, mut file: impl Read, mut on_event: impl FnMut(&Value, &str)) {
        let mut buffer = [0; 32 << 10];
        while let Ok(length @ 1..) = file.read(&mut buffer) {
            let _ = self.push(&buffer[..length], |event, line| {
                on_event(event, line);
                ControlFlow::Continue(())
            });
        }
    }

    /// Takes what has come since the last line end as a whole line.
    pub fn end_line(
        &mut self,
        mut on_event: impl FnMut(&Value, &str) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let bytes = std::mem::take(&mut self.partial);
        let text = String::from_utf8_lossy(&bytes);
        let line = redact(text.trim().trim_start_matches('\u{feff}'), self.secrets);
        if line.starts_with('{') {
            match parse_output(&line) {
                Ok(event) => return on_event(&event, &line),
                Err(_) => self.damage = Some("the trace has a broken or cut-off line"),
            }
        }
        if !line.is_empty() && self.stray.len() < MAX_STRAY_BYTES {
            self.stray += &line[..line.floor_char_boundary(MAX_STRAY_BYTES)];
            self.stray.push('\n');
        }
        ControlFlow::Continue(())
    }
}

/// Hides each of `secrets`, and the start of one that was cut short with `…`.
pub fn redact<'a>(text: &'a str, secrets: &[String]) -> Cow<'a, str> {
    const HIDDEN: &str = "[redacted]";
    /// Less than this says little more than which kind of key it is.
    const TELLING_BYTES: usize = 8;
    let text = secrets.iter().fold(Cow::Borrowed(text), |text, secret| {
        if text.contains(secret) { text.replace(secret, HIDDEN).into() } else { text }
    });
    if secrets.is_empty() || !text.contains('…') {
        return text;
    }
    let hide_end = |piece: &str| {
        let Some(kept) = piece.strip_suffix('…') else { return piece.to_owned() };
        let start_of = |secret: &String| {
            let opening = secret.get(..TELLING_BYTES)?;
            kept.match_indices(opening)
                .map(|(at, _)| at)
                .find(|at| secret.starts_with(&kept[*at..]))
        };
        match secrets.iter().filter_map(start_of).min() {
            Some(at) => format!("{}{HIDDEN}…", &kept[..at]),
            None => piece.to_owned(),
        }
    };
    text.split_inclusive('…').map(hide_end).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn lines_of(output: &[u8], chunk: usize) -> (Vec<String>, JsonLines<'static>) {
        let mut lines = Vec::new();
        let mut stream = JsonLines::new(&[]);
        let mut keep = |_: &Value, line: &str| {
            lines.push(line.to_owned());
            ControlFlow::Continue(())
        };
        let _ = output.chunks(chunk).try_for_each(|bytes| stream.push(bytes, &mut keep));
        let _ = stream.end_line(&mut keep);
        (lines, stream)
    }

    #[test]
    fn prose_is_set_aside_and_a_broken_event_is_damage() {
        let (lines, stream) = lines_of(b"update available\r\n{\"a\":\"\\ud83d\"}\r\n", 7);
        assert_eq!(
            (lines.len(), stream.stray.as_str(), stream.damage),
            (1, "update available\n", None)
        );
        assert!(lines_of(b"{\"a\":1}\n{\"type\":\"res", 7).1.damage.is_some());
        assert!(lines_of(&vec![b'x'; 17 << 20], 1 << 20).1.damage.unwrap().contains("16 MiB"));
    }

    proptest! {
        #![proptest_config(seeded(200))]
        #[test]
        fn events_do_not_depend_on_how_output_is_chunked(output in "(\\{\"é\":1\\}|\\{|x|\n|\r\n){0,20}", chunk in 1usize..9) {
            prop_assert_eq!(lines_of(output.as_bytes(), chunk).0, lines_of(output.as_bytes(), 4096).0);
        }
    }
}
