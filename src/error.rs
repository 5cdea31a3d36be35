//! Why a command could not do its job.

use std::io;
use std::path::{Path, PathBuf};

use crate::text::InputError;

/// Why skillcue could not do what was asked. A failing test is a result, never an `Error`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or understood.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The request makes no sense, was refused, or found nothing to test. Nothing was spent.
    #[error("{message}\n  help: {help}")]
    #[non_exhaustive]
    Usage {
        /// What is wrong.
        message: String,
        /// What to do next.
        help: String,
    },
    /// An agent or a model could not be reached or gave no usable answer.
    #[error("{message}\n  help: {help}")]
    #[non_exhaustive]
    Unmeasured {
        /// What went wrong.
        message: String,
        /// What to do next.
        help: String,
    },
    /// A file or folder could not be written.
    #[error("cannot write {}: {source}\n  help: check the path, its permissions and the free space", path.display())]
    #[non_exhaustive]
    Write {
        /// What was being written.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn usage(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Usage { message: message.into(), help: help.into() }
    }

    pub(crate) fn unmeasured(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::Unmeasured { message: message.into(), help: help.into() }
    }

    /// For `map_err` on a write to `path`.
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self + '_ {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}
