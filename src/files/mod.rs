//! Changing users' files: atomically, and no more of them than was asked.

mod atomic;
mod diff;
mod json;
mod quote;

pub use atomic::{replace_unchanged, stream_atomic, write_atomic};
pub use diff::unified_diff;
pub use json::{ObjectEdit, json_quoted};
pub use quote::yaml_quoted;
