//! Reports as GitHub-flavoured Markdown.

mod listing;
pub mod routes;
mod text;

pub use listing::listing;
pub use text::{escape, table};
