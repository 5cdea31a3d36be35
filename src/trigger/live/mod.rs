//! Measuring cases on a runtime that costs money: which trials are due, and what they show.

mod estimate;
mod job;
mod measurement;
mod miss;
mod observe;
mod options;
mod tally;
mod traces;
mod trial;

pub use estimate::{RequestSize, UsualPlan};
pub use measurement::{Measurement, Plan};
pub use options::{FiredWhen, LiveOptions, Observer};
pub use trial::Trial;
