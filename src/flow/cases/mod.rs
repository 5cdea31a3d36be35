//! `skillcue flow`: cases in YAML, run against the program that serves a skill.

mod case;
mod find;
mod judge;
mod read;
mod redact;
mod report;
mod runner;
mod sample;

pub use super::harness::Bounds;
pub use case::schema;
pub use find::{case_files, has_cases, with_cases};
pub use report::{CaseResult, CaseVerdict, Divergence, FlowReport, SkillCoverage, Unanswered};
pub use runner::{FlowOptions, run};
