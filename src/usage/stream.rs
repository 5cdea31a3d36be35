//! Feeds a session file to its reader, a line at a time, in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::Mutex;

use memchr::{memchr, memchr_iter};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::report::PassedOver;
use crate::agent::history::{Session, SessionReader, Unread};
use crate::transcript::Raw;

const BUFFER_BYTES: usize = 64 << 10;
const MAX_LINE_BYTES: usize = 64 << 20;

/// Only one thread at a time holds a line of more than this, however many cores there are.
const HUGE_LINE_BYTES: usize = 2 << 20;
static HUGE_LINE: Mutex<()> = Mutex::new(());

pub fn buffer() -> Vec<u8> {
    vec![0; BUFFER_BYTES]
}

/// What could be read before a fault is kept.
pub fn read_session(
    path: &Path,
    mut reader: Box<dyn SessionReader + '_>,
    buffer: &mut [u8],
) -> (Session, PassedOver) {
    let mut lines = Lines { reader: &mut *reader, passed_over: PassedOver::default() };
    let read = File::open(path).and_then(|mut file| {
        if path.extension().is_some_and(|extension| extension == "zst") {
            lines.read(&mut Zstd(BufReader::new(file), FrameDecoder::new()), buffer)
        } else {
            lines.read(&mut file, buffer)
        }
    });
    let mut passed_over = lines.passed_over;
    if let Err(error) = read {
        passed_over.unreadable(path, &error);
    }
    (reader.finish(), passed_over)
}

struct Lines<'a> {
    reader: &'a mut dyn SessionReader,
    passed_over: PassedOver,
}

impl Lines<'_> {
    fn read(&mut self, source: &mut dyn Read, buffer: &mut [u8]) -> io::Result<()> {
        // The buffer has this many bytes, of which the first `searched` have no line end.
        let (mut filled, mut searched) = (0, 0);
        loop {
            let mut start = 0;
            for end in memchr_iter(b'\n', &buffer[searched..filled]) {
                self.line(&buffer[start..searched + end]);
                start = searched + end + 1;
            }
            buffer.copy_within(start..filled, 0);
            (filled, searched) = (filled - start, filled - start);
            if filled == buffer.len() {
                (filled, searched) = (self.long_line(source, buffer)?, 0);
                continue;
            }
            match source.read(&mut buffer[filled..])? {
                0 => break,
                length => filled += length,
            }
        }
        // With no line end it may be half written, and still stop at a brace.
        let last = without_padding(&buffer[..filled]);
        if !last.is_empty() && !Raw::new(last).is_whole() {
            self.passed_over.broken_lines += 1;
        } else {
            self.line(last);
        }
        Ok(())
    }

    /// Reads on through a line that fills `buffer`. Leaves what follows it there, and returns the
    /// length of that.
    fn long_line(&mut self, source: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
        let mut turn = None;
        let mut held = self.reader.may_need(buffer).then(|| buffer.to_vec());
        let mut length = buffer.len();
        loop {
            let filled = source.read(buffer)?;
            let end = memchr(b'\n', &buffer[..filled]);
            let part = &buffer[..end.unwrap_or(filled)];
            length += part.len();
            held.take_if(|_| length > MAX_LINE_BYTES);
            if let Some(line) = &mut held {
                if length > HUGE_LINE_BYTES {
                    turn.get_or_insert_with(|| HUGE_LINE.lock());
                }
                line.extend_from_slice(part);
            }
            if end.is_some() || filled == 0 {
                self.passed_over.long_lines += usize::from(length > MAX_LINE_BYTES);
                held.inspect(|line| self.line(line));
                let rest = end.map_or(0, |end| end + 1);
                buffer.copy_within(rest..filled, 0);
                return Ok(filled - rest);
            }
        }
    }

    fn line(&mut self, line: &[u8]) {
        let read = match without_padding(line) {
            [] => Ok(()),
            line @ [b'{', .., b'}'] => self.reader.read(line),
            _ => Err(Unread::Broken),
        };
        match read {
            Ok(()) => {}
            Err(Unread::Broken) => self.passed_over.broken_lines += 1,
            Err(Unread::Unknown) => self.passed_over.unknown_records += 1,
        }
    }
}

fn without_padding(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// A compressed file, which may have several frames.
struct Zstd(BufReader<File>, FrameDecoder);

impl Read for Zstd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(file, decoder) = self;
        while decoder.can_collect() == 0 {
            let step = if !decoder.is_finished() {
                decoder.decode_blocks(&mut *file, BlockDecodingStrategy::UptoBlocks(1)).map(drop)
            } else if file.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                decoder.reset(&mut *file)
            };
            step.map_err(|_| io::Error::other("it is cut off, or is not Zstandard data"))?;
        }
        decoder.read(buffer)
    }
}
