//! The files that keep all that an agent wrote in one run.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::transcript::Stream;

/// Where this part of the trace at `trace` is kept.
pub fn stream_file(trace: &Path, stream: Stream) -> PathBuf {
    match stream {
        Stream::Events => trace.to_owned(),
        Stream::Session => trace.with_extension("session.jsonl"),
        Stream::Stderr => trace.with_extension("stderr.txt"),
    }
}

/// An error waits for [`Self::finish`]: a full disk costs the trace, and not the paid result too.
pub struct TraceWriter {
    trace: PathBuf,
    events: BufWriter<File>,
    session: Option<File>,
    error: Option<io::Error>,
}

impl TraceWriter {
    pub fn create(trace: &Path) -> io::Result<Self> {
        let events = BufWriter::new(File::create(trace)?);
        Ok(Self { trace: trace.to_owned(), events, session: None, error: None })
    }

    /// Takes a line of the events or the session, or the whole of standard error.
    pub fn write(&mut self, stream: Stream, text: &str) {
        if let Err(error) = self.try_write(stream, text) {
            self.error.get_or_insert(error);
        }
    }

    fn try_write(&mut self, stream: Stream, text: &str) -> io::Result<()> {
        let file = || stream_file(&self.trace, stream);
        match (stream, &mut self.session) {
            (Stream::Events, _) => writeln!(self.events, "{text}"),
            (Stream::Session, Some(session)) => writeln!(session, "{text}"),
            (Stream::Session, none) => writeln!(none.insert(File::create(file())?), "{text}"),
            (Stream::Stderr, _) => fs::write(file(), text),
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.error.map_or_else(|| self.events.flush(), Err)
    }
}
