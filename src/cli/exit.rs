//! Exit codes.

use std::process::ExitCode;

use crate::error::Error;
use crate::project::Conclusion;

/// In rising order of precedence, so that `max` picks the one that applies.
pub type Exit = Conclusion;

impl Exit {
    /// `self` if `condition` holds, else [`Exit::Passed`].
    pub fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::Passed }
    }
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::Unmeasured { .. } => Self::Unmeasured,
            Error::Input(_) | Error::Usage { .. } | Error::Write { .. } => Self::BadInput,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Passed => 0,
            Exit::Failed => 1,
            Exit::BadInput => 2,
            Exit::Unmeasured => 3,
        })
    }
}
