//! Standard output carries only the report. Notices, errors and questions go to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstyle::Style;

use crate::error::{Error, Result};
use crate::report::console::{BAD, NOTE, WARN, paint};
use crate::report::github::inert;
use crate::text::printable;

pub fn note(message: impl Display) {
    labelled(NOTE, "note", message);
}

/// Only the first few unless `all`, so that they do not bury the report.
pub fn notes(messages: &[String], all: bool) {
    const SHOWN: usize = 3;
    let shown = if all || messages.len() <= SHOWN + 1 { messages.len() } else { SHOWN };
    messages[..shown].iter().for_each(note);
    if shown < messages.len() {
        let rest = messages.len() - shown;
        note(format!(
            "and {rest} more notes on the skills that were found; `skillcue test --verbose` shows all"
        ));
    }
}

/// Only the first few unless `all`.
pub fn warnings(messages: &[impl Display], all: bool) {
    let shown = if all { messages.len() } else { messages.len().min(5) };
    messages[..shown].iter().for_each(warning);
    if shown < messages.len() {
        note(format!("and {} more warnings; --verbose shows all", messages.len() - shown));
    }
}

pub fn warning(message: impl Display) {
    labelled(WARN, "warning", message);
}

pub fn error(message: impl Display) {
    labelled(BAD, "error", message);
}

fn labelled(style: Style, label: &str, message: impl Display) {
    aside(&format!("{}: {}\n", paint(style, label), printable(&message.to_string())));
}

/// Prints text that a console renderer made to standard error.
pub fn aside(rendered: &str) {
    // With standard error closed there is nowhere to report that it is closed.
    let _ = anstream::stderr().write_all(inert(rendered).as_bytes());
}

/// Prints text that a console renderer made, with colour where the terminal wants it.
pub fn print_styled(rendered: &str) -> Result<()> {
    print_to(anstream::stdout().lock(), &inert(rendered))
}

pub fn clear_screen() -> Result<()> {
    print_plain("\x1b[2J\x1b[H")
}

/// Prints text byte for byte.
pub fn print_plain(text: &str) -> Result<()> {
    print_to(io::stdout().lock(), text)
}

/// Prints what `fill` writes, byte for byte.
pub fn print_stream(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::stdout().lock();
    printed(fill(&mut out).and_then(|()| out.flush()))
}

fn print_to(mut out: impl Write, text: &str) -> Result<()> {
    printed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

fn printed(result: io::Result<()>) -> Result<()> {
    match result {
        // The reader has all that it wants, as in `skillcue … | head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(Error::writing(Path::new("standard output"))),
    }
}

/// Whether there is a terminal to ask on.
pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks a yes-or-no question. `None` when there is no terminal to ask on.
pub fn confirm(question: &str) -> Option<bool> {
    if !can_ask() {
        return None;
    }
    aside(&format!("{} [y/N] ", printable(question)));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).ok()?;
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
