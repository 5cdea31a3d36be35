//! Runs one child to its end, or to a limit.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::{Tree, interrupt};

/// How often a silent child is checked for its exit, the time limit and interrupts.
const TICK: Duration = Duration::from_millis(50);
/// How long to wait for the last output once the tree is dead.
const DRAIN: Duration = Duration::from_millis(500);

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub time: Duration,
    /// The child is stopped once both streams together pass this many bytes.
    pub output: u64,
    /// How many bytes are kept from the end of each stream.
    pub tail: usize,
    /// Another thread sets this to stop the child.
    pub cancel: Option<&'a AtomicBool>,
    /// While this holds, the child outlasts its time and a request to stop.
    pub is_spared: &'a dyn Fn() -> bool,
}

impl Limits<'_> {
    pub fn new(time: Duration) -> Self {
        Self { time, output: 256 << 20, tail: 64 << 10, cancel: None, is_spared: &|| false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    /// Ended by a signal that we did not send.
    Signalled,
    TimedOut,
    /// Passed the limit on output.
    Flooded,
    /// Ctrl-C, SIGTERM, or [`Limits::cancel`].
    Interrupted,
    /// The reader of its output had seen enough.
    Stopped,
}

pub struct Finished {
    pub ending: Ending,
    /// The tail of standard output; empty after [`stream`].
    pub stdout: Vec<u8>,
    /// The tail of standard error.
    pub stderr: Vec<u8>,
}

/// Runs `command` with `input` on a standard input that is then closed. No descendant survives.
pub fn run(command: Command, input: &[u8], limits: Limits) -> io::Result<Finished> {
    let mut stdout = Tail::new(limits.tail);
    let finished = stream(command, input, limits, |bytes| {
        stdout.push(bytes);
        ControlFlow::Continue(())
    })?;
    Ok(Finished { stdout: stdout.finish(), ..finished })
}

/// Like [`run`], but hands standard output to `on_output` as it comes. `Break` kills the tree.
pub fn stream(
    mut command: Command,
    input: &[u8],
    limits: Limits,
    mut on_output: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> io::Result<Finished> {
    let _deferral = interrupt::Deferral::begin();
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut tree = Tree::spawn(command)?;
    let chunks = connect(&mut tree, input)?;

    let started = Instant::now();
    let mut stderr = Tail::new(limits.tail);
    let mut received = 0;
    let mut exited: Option<(Ending, Instant)> = None;
    let mut pause = Duration::from_micros(100);
    let ending = loop {
        let mut drained = false;
        match chunks.recv_timeout(TICK) {
            Ok((source, bytes)) => {
                received += bytes.len() as u64;
                if received > limits.output {
                    break Ending::Flooded;
                }
                match source {
                    Source::Stderr => stderr.push(&bytes),
                    Source::Stdout if on_output(&bytes).is_break() => break Ending::Stopped,
                    Source::Stdout => {}
                }
            }
            Err(RecvTimeoutError::Timeout) => {
                drained = exited.is_some_and(|(_, at)| at.elapsed() > DRAIN)
            }
            Err(RecvTimeoutError::Disconnected) => drained = true,
        }
        if exited.is_none()
            && let Some(status) = tree.try_wait()?
        {
            // What it left behind may hold the pipes open.
            tree.kill();
            exited =
                Some((status.code().map_or(Ending::Signalled, Ending::Exited), Instant::now()));
        }
        match exited {
            Some((ending, _)) if drained => break ending,
            None if !drained && (limits.is_spared)() => {}
            _ if interrupt::requested()
                || limits.cancel.is_some_and(|flag| flag.load(Ordering::SeqCst)) =>
            {
                break Ending::Interrupted;
            }
            _ if started.elapsed() > limits.time => {
                break exited.map_or(Ending::TimedOut, |(ending, _)| ending);
            }
            // The pipes close a moment before the exit can be seen.
            None if drained => {
                thread::sleep(pause);
                pause = TICK.min(pause * 2);
            }
            _ => {}
        }
    };
    tree.kill();
    for (_, bytes) in chunks.try_iter().take(QUEUE).filter(|(source, _)| *source == Source::Stderr)
    {
        stderr.push(&bytes);
    }
    Ok(Finished { ending, stdout: Vec::new(), stderr: stderr.finish() })
}

/// How many chunks may wait for the reader before the child is held up.
const QUEUE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Stdout,
    Stderr,
}

/// Starts a thread for each pipe. They end when the pipe or the receiver closes.
fn connect(tree: &mut Tree, input: &[u8]) -> io::Result<Receiver<(Source, Vec<u8>)>> {
    let (stdin, stdout, stderr) = tree.pipes();
    let (sender, receiver) = mpsc::sync_channel(QUEUE);
    if let Some(mut stdin) = stdin {
        let input = input.to_vec();
        // A child need not read its input, so a failed write is not an error.
        thread::Builder::new().spawn(move || drop(stdin.write_all(&input)))?;
    }
    forward(stdout, Source::Stdout, sender.clone())?;
    forward(stderr, Source::Stderr, sender)?;
    Ok(receiver)
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    source: Source,
    sender: SyncSender<(Source, Vec<u8>)>,
) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    thread::Builder::new().spawn(move || {
        let mut buffer = [0; 16 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Ok(length @ 1..) if sender.send((source, buffer[..length].to_vec())).is_ok() => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
        }
    })?;
    Ok(())
}

/// The last `limit` bytes of a stream.
struct Tail {
    bytes: Vec<u8>,
    limit: usize,
}

impl Tail {
    fn new(limit: usize) -> Self {
        Self { bytes: Vec::new(), limit }
    }

    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() / 2 > self.limit {
            self.bytes.drain(..self.bytes.len() - self.limit);
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.bytes.split_off(self.bytes.len().saturating_sub(self.limit))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    fn ends_soon(pid: &str) -> bool {
        (0..1000).any(|_| {
            thread::sleep(Duration::from_millis(10));
            std::fs::read_to_string(format!("/proc/{pid}/stat"))
                .map_or(true, |stat| stat.contains(") Z"))
        })
    }

    #[test]
    fn input_output_and_exit_code_pass_through() {
        let limits = Limits::new(Duration::from_secs(60));
        let done = run(shell("cat; echo oops >&2; exit 4"), b"hello", limits).unwrap();
        assert_eq!(
            (done.ending, &done.stdout[..], &done.stderr[..]),
            (Ending::Exited(4), &b"hello"[..], &b"oops\n"[..])
        );
    }

    #[test]
    fn a_daemon_in_its_own_session_does_not_survive_a_normal_exit() {
        let script = "(setsid sh -c 'echo $$; exec sleep 600 >/dev/null' &) | head -n 1";
        let done = run(shell(script), b"", Limits::new(Duration::from_secs(60))).unwrap();
        assert_eq!(done.ending, Ending::Exited(0));
        assert!(ends_soon(String::from_utf8(done.stdout).unwrap().trim()));
    }

    #[test]
    fn a_daemon_is_found_even_while_it_starts_another_program() {
        // It starts itself again and again, for longer than `ends_soon` waits.
        let again = r#"[ $1 = 0 ] || exec sh -c "$0" "$0" $(($1 - 1))"#;
        let daemon = r#"echo $$; exec sh -c "$0" "$0" 50000 >/dev/null 2>&1"#;
        let script = format!("(setsid sh -c '{daemon}' '{again}' &) | head -n 1");
        for _ in 0..30 {
            let done = run(shell(&script), b"", Limits::new(Duration::from_secs(60))).unwrap();
            assert!(ends_soon(String::from_utf8(done.stdout).unwrap().trim()));
        }
    }

    #[test]
    fn a_child_without_the_mark_is_found_by_parentage() {
        let mut pid = String::new();
        let script = "env -i setsid sh -c 'echo $$; exec sleep 600' & wait";
        let done = stream(shell(script), b"", Limits::new(Duration::from_secs(60)), |bytes| {
            pid = String::from_utf8_lossy(bytes).trim().into();
            ControlFlow::Break(())
        });
        assert_eq!(done.unwrap().ending, Ending::Stopped);
        assert!(ends_soon(&pid));
    }

    #[test]
    fn hanging_and_flooding_children_are_stopped() {
        let limits = Limits::new(Duration::from_millis(100));
        assert_eq!(run(shell("sleep 600"), b"", limits).unwrap().ending, Ending::TimedOut);
        let limits = Limits { output: 1 << 20, tail: 4, ..Limits::new(Duration::from_secs(60)) };
        let done = run(shell("yes"), b"", limits).unwrap();
        assert_eq!((done.ending, done.stdout.len()), (Ending::Flooded, 4));
    }
}
