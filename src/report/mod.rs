//! Reports as text. Nothing else formats output, and users' text is escaped here for each format.

pub mod console;
pub mod json;
pub mod markdown;

mod flow;
mod listing;
mod routes;
