//! Reports for a terminal. They always carry colour codes, which are dropped where not wanted.

mod add;
mod check;
mod doctor;
mod flow;
mod generate;
mod listing;
mod look_alikes;
pub mod optimize;
pub mod routes;
pub mod show;
pub mod skipped;
mod style;
mod table;
pub mod test;
pub mod trigger;
pub mod usage;
mod which;

pub use add::add;
pub use check::{check, check_summary, kinds, rules};
pub use doctor::{doctor, readiness};
pub use flow::flow;
pub use generate::{generate, generate_several, writer_usage};
pub use listing::listing;
pub use look_alikes::look_alikes;
pub use style::{BAD, BOLD, DIM, GOOD, NOTE, WARN, diff, paint};
pub use table::Table;
pub use which::{which, which_summary};
