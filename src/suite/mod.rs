//! Cases, and the suites that hold them.
//!
//! `source` judges a file by its name and place, `declared` has what the settings say of it,
//! `document` and `prose` parse it, `read` finds the cases in it
//! by their structure, `owner` says whose they are, and `merge` joins what all the files gave.
//! `append` writes a new case as its neighbours are written.

mod append;
mod case;
mod declared;
mod document;
mod everyone;
mod fault;
mod fixture;
mod head;
mod list;
mod load;
mod merge;
mod owner;
mod pool;
mod predicate;
mod prose;
mod read;
mod schema;
mod skip;
mod source;
mod spelling;
mod table;
#[cfg(test)]
mod tests;

pub use append::with_case;
pub use case::{Case, Conflict, Fixture, PromptType, RunChecks, Suites};
pub use everyone::{roster_suites, suite_files};
pub use fault::{Fault, RoutingFault};
pub use fixture::{confine, read_fixture_dir};
pub use list::{CaseList, ListedCase};
#[cfg(any(test, feature = "internals"))]
pub use load::load_text;
pub use load::{MAX_SUITE_BYTES, SEARCHED, load, load_folded};
pub use owner::are_variants;
pub use pool::pools_of;
pub use predicate::{Pattern, Predicate};
pub use read::{MAX_PROMPT_BYTES, calls};
pub use schema::schema;
pub use skip::{PassedOver, Skip, Skipped};
