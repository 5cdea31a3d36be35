//! Exit codes.

use std::process::ExitCode;

use crate::error::Error;
use crate::project::Outcome;

/// In rising order of precedence, so that `max` picks the one that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Passed,
    Failed,
    /// The run was cut short, or a case has no measured trial.
    Unmeasured,
    /// Bad usage, a refused run, nothing to test, or input that could not be read.
    BadInput,
}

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

impl From<Outcome> for Exit {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed => Self::Passed,
            Outcome::Failed => Self::Failed,
            Outcome::Unmeasured => Self::Unmeasured,
            Outcome::BadInput => Self::BadInput,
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
