//! The one door for reading and writing under a repository.
//!
//! Each function here resolves its path link by link, and refuses a link that leads out of the
//! repository that holds it. Edits are atomic, and change no more of a file than was asked.

mod boundary;
mod checkout;
mod diff;
mod git;
mod ignored;
mod json;
mod links;
mod named;
mod quote;
mod read;
mod scratch;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod tracked;
mod write;

pub use boundary::{for_reading, for_writing, lies_in};
pub use checkout::{Checkout, is_path_and_no_ref};
pub use diff::unified_diff;
pub use git::Repository;
pub use ignored::{ignore_rules, is_ignored};
pub use json::{ObjectEdit, json_quoted};
pub use named::{name_input, name_output, name_own_file, name_own_folder};
pub use quote::yaml_quoted;
pub use read::{open, read_bytes, read_text};
pub use scratch::Scratch;
pub use tracked::is_tracked;
pub use write::{
    check_writable, edit_text, replace_text, replace_unchanged, stream_atomic, write_atomic,
};
