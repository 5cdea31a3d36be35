//! The offline predictor: which skill would take a prompt, from names and descriptions alone.

mod call;
mod explain;
mod index;
mod look_alike;
mod predictor;
mod words;

pub use explain::{Basis, Explanation, MissingWord, Rival};
pub use look_alike::LookAlike;
pub use predictor::{Prediction, Predictor};
