//! Claude Code.

mod listing;
mod reading;

pub(super) use listing::LAYOUT;
pub(super) use reading::READING;
