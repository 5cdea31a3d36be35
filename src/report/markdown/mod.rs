//! Reports as GitHub-flavoured Markdown.

mod flow;
mod listing;
pub mod routes;
mod text;

pub use flow::flow;
pub use listing::listing;
pub use text::{escape, table};
