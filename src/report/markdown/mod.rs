//! Reports as GitHub-flavoured Markdown.

mod listing;
mod text;

pub use listing::listing;
pub use text::{escape, table};
