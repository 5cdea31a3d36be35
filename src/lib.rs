//! Tests whether Agent Skills fire when they should.
//!
//! - [`RateTest`] measures how often a skill fires on a real agent, so that a test can assert on it.
//! - [`flow`] builds multi-step skills, tests them with canned answers, and serves them.
//!
//! Everything else is in the `skillcue` program, whose JSON reports are stable.

// A module uses only those in groups above its own.
mod text;

mod error;

mod files;
mod process;
mod settings;
mod stats;

#[allow(missing_docs, reason = "public only as `internals`")]
mod skill;

#[allow(missing_docs, reason = "public only as `internals`")]
mod suite;

mod agent;

mod model;

mod predict;

mod check;
mod routes;
mod trigger;

mod author;
pub mod flow;

mod project;

mod report;

mod cli;

#[cfg(test)]
mod testing;

pub use agent::{Agent, HookRun, ToolCall, Trace};
pub use cli::run_cli;
pub use error::Error;
pub use stats::Rate;
pub use text::InputError;
pub use trigger::{Gates, PromptRate, RateReport, RateTest};

/// Private parts, opened to the trainer, the fuzz targets and the benchmarks. They change freely.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::agent::live::Replay;
    pub use crate::predict::training;
    pub use crate::skill::{Frontmatter, Roster, Selection, Skill};
    pub use crate::suite::{Suites, confine, load, load_text};
    pub use crate::text::Decoded;
}
