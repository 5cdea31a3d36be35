//! A preview of an edit.

use std::path::Path;

use crate::text::show_path;

pub fn unified_diff(path: &Path, before: &str, after: &str) -> String {
    let name = show_path(path);
    similar::TextDiff::from_lines(before, after).unified_diff().header(&name, &name).to_string()
}
