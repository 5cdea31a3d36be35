//! Lends a login file to trials. Its refresh token can be spent once, so one trial alone has it.
//!
//! That trial has a link to the user's file. The others wait until a model has answered it, by when
//! any refresh is saved, and then get a copy that has no refresh token.

use std::cell::Cell;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::agent::{Login, LoginKind, Setup};
use crate::process::interrupt;
use crate::provider::{Failure, FailureKind};

/// What the agents call the refresh token.
const REFRESH_KEYS: [&str; 3] = ["refresh_token", "refreshToken", "refresh"];
/// How long the holder may outlast a time limit or Ctrl-C, so as to save a new token.
const TIME_TO_REFRESH: Duration = Duration::from_secs(20);
const TICK: Duration = Duration::from_millis(20);

#[derive(Default)]
pub struct Lender {
    /// Some trial holds the original.
    is_out: AtomicBool,
    /// The file's access token has worked, and nothing has failed since.
    is_proven: AtomicBool,
}

pub struct Loan<'a> {
    lender: &'a Lender,
    file: &'a Path,
    /// The file's content when it was lent.
    content: Value,
    /// When the original was handed over. `None` for a copy.
    held_since: Option<Instant>,
    was_answered: Cell<bool>,
    /// Keeps other runs on this machine waiting too.
    lock: Cell<Option<File>>,
}

impl Lender {
    /// Waits for the login, unless the run is called off. `None` if it has no refresh token.
    pub fn lend<'a>(&'a self, login: &'a Login, cancel: &AtomicBool) -> Option<Loan<'a>> {
        let LoginKind::File(file) = &login.kind else { return None };
        let mut content = read(file);
        if !blank_refresh_tokens(&mut content) {
            return None;
        }
        let is_called_off = || cancel.load(SeqCst) || interrupt::requested();
        let (mut held_since, mut lock) = (None, None);
        while !self.is_proven.load(SeqCst) && !is_called_off() {
            if !self.is_out.swap(true, SeqCst) {
                lock = lock_folder_of(file, &is_called_off);
                held_since = Some(Instant::now());
                break;
            }
            thread::sleep(TICK);
        }
        // The holder may be rewriting the file just now.
        let content = Some(read(file)).filter(Value::is_object).unwrap_or(content);
        Some(Loan {
            lender: self,
            file,
            content,
            held_since,
            was_answered: Cell::new(false),
            lock: Cell::new(lock),
        })
    }
}

impl Loan<'_> {
    /// Puts a copy in the place of the link to the user's file, unless this trial is the holder.
    pub fn apply(&self, files: &mut [(PathBuf, Setup)]) {
        for (_, setup) in files.iter_mut().filter(|_| self.held_since.is_none()) {
            if matches!(setup, Setup::Link(original) if original == self.file) {
                let mut copy = self.content.clone();
                blank_refresh_tokens(&mut copy);
                *setup = Setup::Text(copy.to_string());
            }
        }
    }

    /// A model has answered, so the login works.
    pub fn prove(&self) {
        if self.held_since.is_some() && !self.was_answered.replace(true) {
            self.lender.is_proven.store(true, SeqCst);
            self.lock.take();
        }
    }

    /// Whether the agent may have spent the refresh token, and not yet saved the new one.
    pub fn may_be_refreshing(&self) -> bool {
        let is_unsaved = |now: Value| now == self.content || !now.is_object();
        self.held_since.is_some_and(|since| since.elapsed() < TIME_TO_REFRESH)
            && !self.was_answered.get()
            && is_unsaved(read(self.file))
    }

    /// A copy's token may just have run out, so the next trial gets the original again.
    pub fn blame(&self, failure: &mut Failure) {
        if self.held_since.is_none()
            && matches!(failure.kind, FailureKind::Login | FailureKind::Crashed)
        {
            self.lender.is_proven.store(false, SeqCst);
            if failure.kind == FailureKind::Login {
                let message = format!("the login expired during the trial: {}", failure.message);
                *failure =
                    Failure::new(FailureKind::Crashed, message).with_help("run the command again");
            }
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        if self.held_since.is_some() {
            self.lender.is_out.store(false, SeqCst);
        }
    }
}

fn read(file: &Path) -> Value {
    fs::read(file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// Returns whether there was any.
fn blank_refresh_tokens(value: &mut Value) -> bool {
    let mut has_any = false;
    for (key, value) in value.as_object_mut().into_iter().flatten() {
        match value {
            Value::String(token) if REFRESH_KEYS.contains(&key.as_str()) => {
                has_any |= !std::mem::take(token).is_empty();
            }
            _ => has_any |= blank_refresh_tokens(value),
        }
    }
    has_any
}

/// The folder, since agents lock the file themselves. `None` where the system cannot lock one.
fn lock_folder_of(file: &Path, is_called_off: &dyn Fn() -> bool) -> Option<File> {
    let folder = File::open(file.parent()?).ok()?;
    while matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) && !is_called_off() {
        thread::sleep(TICK);
    }
    Some(folder)
}
