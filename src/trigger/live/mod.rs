//! Measuring cases on a runtime that costs money: no trial is lost, and none is paid for twice.

mod job;
mod measurement;
mod observe;
mod options;
mod pace;
mod schedule;
mod spend;
mod store;
mod tally;
mod traces;

pub use measurement::{Measurement, Plan};
pub use options::{FiredWhen, LiveOptions, Observer, Silent};
pub use spend::Spend;
pub use store::{Pruned, Slot, Store, state_dir};
