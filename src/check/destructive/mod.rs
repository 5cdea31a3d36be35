//! Commands that cannot be undone, and whether a skill really has the agent run one unasked.

mod command;
mod confirmation;
mod intent;
mod sentence;
pub mod sure;
#[cfg(test)]
mod tests;

pub use command::{Destructive, find};
pub use intent::{Intent, in_script, in_skill, is_warned_off};
