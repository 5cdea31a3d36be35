//! Cases, and the suites that hold them.
//!
//! `source` judges a file by its name and place, `document` parses it, `read` finds the cases in it
//! by their structure, `owner` says whose they are, and `merge` joins what all the files gave.

mod case;
mod document;
mod fault;
mod fixture;
mod load;
mod merge;
mod owner;
mod predicate;
mod read;
mod schema;
mod source;
mod spelling;
mod table;
#[cfg(test)]
mod tests;

pub use case::{Case, Conflict, Fixture, PromptType, RunChecks, Skipped, Suites};
pub use fault::{Fault, RoutingFault};
pub use fixture::{confine, read_fixture_dir};
#[cfg(any(test, feature = "internals"))]
pub use load::load_text;
pub use load::{SEARCHED, load};
pub use predicate::{Pattern, Predicate};
pub use schema::schema;
