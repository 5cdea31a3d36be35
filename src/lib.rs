//! Tests Agent Skills from Rust.
//!
//! - [`RateTest`] estimates how often a skill fires on a real agent, so that a test can assert on it.
//! - [`flow`] builds multi-step skills, tests them with canned answers, and serves them.
//!
//! Whether a skill loads, helps and is used is answered by the `skillcue` program, whose JSON
//! reports are stable. Turn off the default feature `cli` to build without it.

// The tests' own dependencies would count as unused.
#![cfg_attr(all(feature = "cli", not(test)), warn(unused_crate_dependencies))]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "the modules that stay also serve the program")
)]

// A module uses only those in groups above its own.
mod agent_table;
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

#[allow(missing_docs, reason = "public only as `internals`")]
mod transcript;

mod provider;

#[allow(missing_docs, reason = "public only as `internals`")]
mod agent;

mod sandbox;

mod engine;

mod recap;

mod predict;

#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod routes;
mod trigger;
#[cfg(feature = "cli")]
mod usage;

#[cfg(feature = "cli")]
mod eval;

#[cfg(feature = "cli")]
mod author;
pub mod flow;

#[cfg(feature = "cli")]
mod project;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
mod cli;

#[cfg(test)]
mod testing;

pub use agent::Agent;
#[cfg(feature = "cli")]
pub use cli::run_cli;
pub use error::Error;
pub use stats::Rate;
pub use text::InputError;
pub use transcript::{HookRun, ToolCall, Trace};
pub use trigger::{Gates, PromptRate, RateReport, RateTest};

/// Private parts, opened to the trainer, the fuzz targets and the benchmarks. They change freely.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::agent::TraceReader;
    #[cfg(feature = "cli")]
    pub use crate::cli::run_with;
    pub use crate::predict::training;
    pub use crate::skill::{Frontmatter, Roster, Selection, Skill};
    pub use crate::suite::{Suites, confine, load, load_text};
    pub use crate::text::Decoded;
    pub use crate::transcript::{IndexedSkill, SkillIndex};

    pub const AGENTS: &[crate::Agent] = &crate::Agent::ALL;
}
