//! Any report as JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Whatever can be serialised, behind a `dyn`.
pub trait Json {
    /// Writes as it goes, as a report may run to many megabytes.
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;
}

impl<T: Serialize> Json for T {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        serde_json::to_writer_pretty(&mut out, self)?;
        out.write_all(b"\n")?;
        out.flush()
    }
}
