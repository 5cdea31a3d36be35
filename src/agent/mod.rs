//! The agents: what each makes of a skill file, what it lists, how it is run and what it prints.

mod cause;
mod claude;
mod codex;
mod dialect;
mod failure;
mod gemini;
mod kind;
mod layout;
mod listing;
pub mod live;
mod opencode;
mod parser;
mod pi;
mod reading;
mod trace;
mod wording;

pub use cause::Cause;
pub use failure::{Failure, FailureKind};
pub use kind::Agent;
pub use listing::{ListedSkill, Listing, ListingOptions, Unit};
pub use reading::{Reading, State};
pub use trace::{HookRun, Tokens, ToolCall, Trace};
