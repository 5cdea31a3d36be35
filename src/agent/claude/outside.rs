//! Rules that deny every file outside a trial.
//!
//! Older versions send the file of an `@path` in a skill's arguments unless a rule denies it. No
//! rule can make an exception to another, so these name what is beside each folder above the trial.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// Values for `--disallowedTools`. As settings, they would bind the sandbox's commands too.
pub fn denials(trial: &Path) -> BTreeSet<String> {
    let mut rules = BTreeSet::new();
    for (folder, own) in trial.ancestors().filter_map(|it| it.parent().zip(it.file_name())) {
        let above = pattern(folder.to_string_lossy().trim_end_matches('/').chars());
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let apart = apart(&entry.file_name().to_string_lossy(), &own.to_string_lossy());
            rules.extend(apart.map(|name| format!("Read(/{above}/{name})")));
        }
    }
    rules
}

/// The shortest pattern that fits `name` and not `own`, so that a crowded folder takes few rules.
fn apart(name: &str, own: &str) -> Option<String> {
    // Rules ignore case.
    let (name, own) = (name.to_lowercase(), own.to_lowercase());
    let shared = name.chars().zip(own.chars()).take_while(|(a, b)| a == b).count();
    match name.chars().nth(shared) {
        Some(next) if is_plain(next) => Some(pattern(name.chars().take(shared + 1)) + "*"),
        _ => {
            let whole = pattern(name.chars());
            let fits_own = whole.len() == own.chars().count()
                && whole.chars().zip(own.chars()).all(|(a, b)| a == b || a == '?');
            (!fits_own).then_some(whole)
        }
    }
}

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "/._-".contains(c)
}

/// Any one character takes the place of those that could mean something in a rule.
fn pattern(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if is_plain(c) { c } else { '?' }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_never_fits_the_trials_own_folder() {
        for (name, pattern) in [
            ("home", Some("h*")),
            ("my-dir2", Some("my-dir2*")),
            ("My-Docs", Some("my-do*")),
            ("my", Some("my")),
            ("(a, b)", Some("?a??b?")),
            ("my dir", None),
            ("my-dir", None),
        ] {
            assert_eq!(apart(name, "my-dir").as_deref(), pattern, "{name}");
        }
    }
}
