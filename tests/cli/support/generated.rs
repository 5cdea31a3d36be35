//! Files of this repository that hold what the program prints.

use std::path::Path;
use std::{env, fs};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Asserts that `file` holds `current`. Like a snapshot, it is rewritten under `INSTA_UPDATE=always`.
#[track_caller]
pub fn assert_current(file: &str, current: &str) {
    let path = Path::new(ROOT).join(file);
    let saved = fs::read_to_string(&path).unwrap_or_default();
    if saved == current {
        return;
    }
    let diff = similar::TextDiff::from_lines(saved.as_str(), current).unified_diff().to_string();
    assert!(
        env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always"),
        "{file} is out of date. To rewrite it, run this test with INSTA_UPDATE=always.\n{diff}"
    );
    fs::write(path, current).unwrap();
}
