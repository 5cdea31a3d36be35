//! Intervals, sequential tests and distances.

mod change;
mod distance;
mod interval;
mod lift;
mod paired;
mod sequential;
#[cfg(test)]
mod simulation;

pub use change::{due_after_flip, fell_beyond_noise};
pub use distance::{Neighbours, close_pairs, first_close};
pub use interval::Rate;
pub use lift::{Lift, Looks, PairedScores, mean};
pub use paired::{Pair, p_of_gain, p_of_loss};
pub use sequential::{Score, Trials};
