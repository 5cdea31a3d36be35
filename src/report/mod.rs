//! Reports as text. Nothing else formats output, and users' text is escaped here for each format.

mod advice;
mod annotation;
mod check;
mod commands;
mod competition;
pub mod console;
mod earlier;
mod eval;
mod figures;
mod flow;
mod format;
pub mod github;
mod html;
mod json;
mod junit;
mod listing;
pub mod markdown;
mod money;
mod next_steps;
mod parts;
pub mod plan;
mod problem;
mod routes;
mod sarif;
mod sentences;
pub mod show;

pub use commands::OnePart;
pub use eval::recaps;
pub use format::{Format, Rendered, Report, render};
pub use json::Json;
pub use parts::Parts;
pub use problem::grades;
pub use sentences::write_messages;
