//! Reports as GitHub-flavoured Markdown.

mod check;
mod comment;
mod flow;
mod listing;
pub mod routes;
mod text;

pub use check::{check, rules};
pub(super) use comment::{changes, comment, outcome_changes};
pub use flow::flow;
pub use listing::listing;
pub use text::{escape, table};
