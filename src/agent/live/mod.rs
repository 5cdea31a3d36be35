//! Running an agent in isolation: what is common to all of them.

mod driver;
mod environment;
mod events;
mod fields;
mod install;
mod launcher;
mod program;
#[cfg(feature = "internals")]
mod replay;
mod secrets;
mod shell;
mod table;
mod workspace;

pub use driver::{Driver, Launch, Login, LoginKind, RunOptions, TraceReader, Turn};
pub use environment::Environment;
pub use events::EventStream;
pub use fields::{joined_text, list, text};
pub use install::{Bodies, Installation, Installed};
pub use launcher::{Ending, Launcher, Request, Trial};
#[cfg(feature = "internals")]
pub use replay::Replay;
pub use shell::{skills_read, unwrap_shell};
pub use workspace::{Workspace, link};
