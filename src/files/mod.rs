//! Changing users' files: atomically, and no more of them than was asked.

mod atomic;
mod checkout;
mod diff;
mod git;
mod json;
mod quote;

pub use atomic::{replace_unchanged, stream_atomic, write_atomic};
pub use checkout::Checkout;
pub use diff::unified_diff;
pub use git::Repository;
pub use json::{ObjectEdit, json_quoted};
pub use quote::yaml_quoted;
