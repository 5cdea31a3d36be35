//! `skillcue test`: all the parts, run together on one reading of a repository.

mod changed;
mod conclusion;
mod earlier;
mod failures;
mod findings;
mod history;
mod parts;
mod report;
mod run;
mod saved;
mod watch;

pub use changed::Changes;
pub use conclusion::Conclusion;
pub use earlier::EarlierRun;
pub use failures::Kind as FailureKind;
pub use findings::Past;
pub use parts::Part;
pub use report::{Scope, TestReport};
pub use run::{Project, Sources, TestOptions};
pub use saved::Saved;
pub use watch::Watch;
