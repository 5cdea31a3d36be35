//! Child processes that are bounded in time and output, and leave nothing running.

mod environment;
pub mod interrupt;
mod run;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use environment::Environment;
pub use run::{Ending, Limits, run, stream};
#[cfg(unix)]
use unix::Tree;
#[cfg(windows)]
use windows::Tree;

/// Whether an environment variable's name suggests that it holds a key, a token or a password.
pub fn is_secret_name(name: &str) -> bool {
    const PARTS: [&str; 6] = ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL", "APIKEY"];
    const WORDS: [&str; 7] = ["KEY", "KEYS", "AUTH", "PAT", "PASS", "COOKIE", "HEADERS"];
    let name = name.to_ascii_uppercase();
    PARTS.iter().any(|part| name.contains(part))
        || name.split('_').any(|word| WORDS.contains(&word))
}
