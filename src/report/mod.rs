//! Reports as text. Nothing else formats output, and users' text is escaped here for each format.

mod advice;
pub mod annotation;
pub mod check;
pub mod console;
mod figures;
pub mod github;
mod html;
pub mod json;
mod junit;
pub mod markdown;
pub mod sarif;

mod flow;
mod listing;
mod next_steps;
mod parts;
mod problem;
mod routes;

pub use parts::Parts;
