//! A preview of an edit.

use std::path::Path;
use std::time::Duration;

use crate::text::show_path;

const SEARCH_TIME: Duration = Duration::from_millis(250);

pub fn unified_diff(path: &Path, before: &str, after: &str) -> String {
    let name = show_path(path);
    // The shortest diff takes quadratic time where every line changes. A longer one is as right.
    let diff = similar::TextDiff::configure().timeout(SEARCH_TIME).diff_lines(before, after);
    diff.unified_diff().header(&name, &name).to_string()
}
