//! Reports for a terminal. They always carry colour codes, which are dropped where not wanted.

mod explanation;
mod generate;
mod flow;
mod listing;
pub mod routes;
mod style;
mod table;

pub use explanation::{advice, look_alikes};
pub use generate::generate;
pub use flow::flow;
pub use listing::listing;
pub use style::{BAD, BOLD, DIM, GOOD, NOTE, WARN, diff, paint};
pub use table::Table;
