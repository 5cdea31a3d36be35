//! Child processes that are bounded in time and output, and leave nothing running.

mod environment;
pub mod interrupt;
mod run;
mod secrets;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod watchdog;
#[cfg(windows)]
mod windows;

pub use environment::{Environment, MIN_SECRET_BYTES, is_among};
pub use run::{Ending, Limits, run, stream};
pub use secrets::{is_secret, is_secret_name, spellings};
#[cfg(unix)]
use unix::Tree;
#[cfg(windows)]
use windows::Tree;
