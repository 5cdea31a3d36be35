//! What the last runs did, case by case, for `show`, `--failed` and `test`.
//!
//! It knows no kind of test: a command tells it what happened in words of its own.

mod last_run;
mod pick;
mod trial;

pub use last_run::{CaseRecap, LastRun, skill_digest, skills_named};
pub use pick::{CaseName, Pick, find};
pub use trial::{Step, TrialRecap};
