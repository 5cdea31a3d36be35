//! Claude Code.

mod driver;
mod listing;
mod reading;
mod trace;

pub use driver::ClaudeDriver;
pub(super) use listing::LAYOUT;
pub(super) use reading::READING;
