//! The agents: what each makes of a skill file, what it lists, how it is run and what it prints.

mod claude;
mod codex;
mod gemini;
mod opencode;
mod pi;

mod cause;
mod dialect;
mod kind;
mod layout;
mod listing;
mod parser;
mod reading;
mod wording;

pub use cause::Cause;
pub use kind::Agent;
pub use listing::{ListedSkill, Listing, ListingOptions, Unit};
pub use reading::{Reading, State};
