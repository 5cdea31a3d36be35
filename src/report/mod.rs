//! Reports as text. Nothing else formats output, and users' text is escaped here for each format.

mod advice;
pub mod annotation;
pub mod check;
pub mod console;
mod figures;
pub mod github;
pub mod json;
pub mod markdown;
pub mod sarif;

mod flow;
mod listing;
mod routes;
