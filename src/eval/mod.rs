//! Outcome tests: does a skill make the agent's work better?
//!
//! `suite` reads the cases, `arms` says what each side is given, `runs` pays for the agent, `grade`
//! and `grading` value what it did, and `verdict` compares the arms. `session` takes them in turn.

mod arms;
mod case;
mod documents;
mod grade;
mod grading;
mod list;
mod merge;
mod outputs;
pub mod report;
mod results;
mod runs;
mod session;
mod setup;
mod suite;
mod verdict;
mod workspace;

pub use arms::Against;
pub use case::{Case, Load};
pub use list::{ListedOutcome, OutcomeList};
pub use merge::merge;
pub use report::EvalReport;
pub use session::{EvalOptions, JUDGE, Sandboxing, Session};
pub use suite::{Suites, names_skill, usual_suites};
pub use workspace::write_workspace;
