//! Cases, and the suites that hold them.

mod case;
mod predicate;

pub use case::{Case, Fixture, PromptType, RunChecks, Skipped, Suites};
pub use predicate::{Pattern, Predicate};
