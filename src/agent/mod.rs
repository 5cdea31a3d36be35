//! The agents: what each makes of a skill file, what it lists, how it is run and what it prints.

mod cause;
mod claude;
mod codex;
mod dialect;
mod doctor;
mod failure;
mod fitted;
mod folders;
mod gemini;
mod kind;
mod layout;
mod listing;
pub mod live;
mod observed;
mod opencode;
mod parser;
mod pi;
mod provider;
mod reading;
mod sent;
mod summary;
mod tools;
mod trace;
mod wording;

pub use cause::Cause;
pub use doctor::{AgentHealth, Checkup};
pub use failure::{Failure, FailureKind};
pub use fitted::Fitted;
use folders::installed_folders;
pub use kind::Agent;
pub use listing::{ListedSkill, Listing, ListingOptions, Unit};
pub use observed::{Capture, Difference, Sight};
pub use reading::{Reading, State};
pub use sent::{Sent, SentListing};
pub use summary::ListingSummary;
pub use trace::{HookRun, Tokens, ToolCall, Trace};
