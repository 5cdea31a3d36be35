//! A fault in a user's file.

use std::fmt;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Position, show_path};

/// A file that could not be read or understood: where, why, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct InputError {
    /// The file or folder that has the problem.
    pub file: String,
    /// The line, from 1, where one is known.
    pub line: Option<usize>,
    /// The column in characters, from 1, where one is known.
    pub column: Option<usize>,
    /// The cause.
    pub message: String,
    /// The next step.
    pub help: String,
}

impl InputError {
    pub(crate) fn new(path: &Path, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            file: show_path(path),
            line: None,
            column: None,
            message: message.into(),
            help: help.into(),
        }
    }

    #[must_use]
    pub(crate) fn at(mut self, position: Position) -> Self {
        self.line = Some(position.line);
        self.column = Some(position.column);
        self
    }

    /// `file:line:column`, as far as they are known.
    pub(crate) fn place(&self) -> String {
        let numbers = self.line.iter().chain(&self.column);
        numbers.fold(self.file.clone(), |place, number| format!("{place}:{number}"))
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\n  help: {}", self.place(), self.message, self.help)
    }
}

impl std::error::Error for InputError {}
