//! Reports as text. Nothing else formats output, and users' text is escaped here for each format.

mod advice;
pub mod console;
mod figures;
pub mod json;
pub mod markdown;

mod flow;
mod listing;
mod routes;
