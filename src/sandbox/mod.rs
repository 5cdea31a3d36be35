//! Installs a roster in a private folder, launches an agent there, and hands the folder over.

mod capture;
mod confine;
mod doctor;
mod install;
mod instructions;
mod launcher;
mod loan;
mod logged_in;
mod narrow;
mod outcomes;
mod plugins;
mod preflight;
mod program;
mod secrets;
mod session;
mod shell;
mod vet;
mod workspace;

pub use capture::capture_listing;
pub use confine::{SUITE_VARIABLE, ScriptCall, Scripts, confinement};
pub use doctor::{AgentHealth, Checkup};
pub use install::{Bodies, Installation};
pub use instructions::{instruction_files, outside_import};
pub use launcher::{AgentRun, Launcher, Request, TraceSink};
pub use logged_in::LoggedIn;
pub use preflight::{Inspection, Memory, PreflightStatus, Tested};
pub use vet::{git_settings, is_settings_file};
pub use workspace::Workspace;
