//! Any report as JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

pub fn render(report: &impl Serialize) -> String {
    // Reports hold only strings, numbers and maps with string keys, which always serialise.
    serde_json::to_string_pretty(report).unwrap_or_default() + "\n"
}

/// What [`render`] gives, without holding it all in memory.
pub fn write(report: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer_pretty(&mut out, report)?;
    out.write_all(b"\n")?;
    out.flush()
}
