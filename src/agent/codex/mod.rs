//! Codex.

mod driver;
mod listing;
mod reading;
mod rollout;
mod trace;

pub use driver::CodexDriver;
pub(super) use listing::LAYOUT;
pub(super) use reading::READING;
