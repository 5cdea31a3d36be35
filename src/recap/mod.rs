//! What the last runs did, case by case, for `show`, `--failed` and `test`.
//!
//! It knows no kind of test: a command tells it what happened in words of its own.

mod edits;
mod last_run;
mod pick;
mod trial;

pub use last_run::{CaseRecap, DatedCase, LastRun};
pub use pick::{CaseName, Pick, find};
pub use trial::{Step, TrialRecap};
