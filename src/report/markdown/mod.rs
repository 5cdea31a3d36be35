//! Reports as GitHub-flavoured Markdown.

mod text;

pub use text::{escape, table};
