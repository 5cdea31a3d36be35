//! Where the file that a broken path was meant for really lies.

use std::path::{Path, PathBuf};

use super::resolve::exists;
use crate::check::subject::Subject;
use crate::text::{resolve_path, show_path};

/// Names that say nothing of which file is meant.
const STOCK_NAMES: [&str; 4] = ["SKILL.md", "README.md", "index.md", "__init__.py"];

#[derive(Debug)]
pub struct Target {
    /// To write in place of the broken path.
    pub path: String,
    /// Whether no other file could be meant.
    pub is_only: bool,
}

/// The file that `path`, which leads nowhere from the folder `from`, most likely means.
pub fn relocate(subject: &Subject, from: &Path, path: &str) -> Option<Target> {
    if path.contains(['*', '?', '[']) {
        return None;
    }
    let (skill, around) = (subject.skill, &subject.shared.surroundings);
    let wanted = path.trim_start_matches("../").trim_end_matches('/');
    let own = |is_match: &dyn Fn(&Path) -> bool| -> Vec<PathBuf> {
        let files = subject.bundled_files().iter();
        files.filter(|file| file.strip_prefix(&skill.dir).is_ok_and(is_match)).cloned().collect()
    };
    let in_other_case = || {
        let lowered = PathBuf::from(wanted.to_lowercase());
        own(&|file| {
            Path::new(&show_path(file).to_lowercase()).ends_with(&lowered) && wanted.contains('/')
        })
    };
    let in_named_skill = || {
        let parts: Vec<_> = wanted.split('/').collect();
        // `scripts/tide` is no skill's folder, though `../tide` is.
        let folders = parts.len() - usize::from(!path.starts_with(".."));
        let named = parts.iter().take(folders).enumerate().flat_map(|(at, name)| {
            let rest = parts[at + 1..].join("/");
            around.named(name).iter().take(4).map(move |other| other.dir.join(&rest))
        });
        named.filter(|file| file.exists()).collect()
    };
    let in_sibling = || {
        around
            .siblings(skill)
            .filter(|other| exists(&other.dir, wanted))
            .map(|other| other.dir.join(wanted))
            .collect()
    };
    let of_same_name = || {
        let name = wanted.rsplit('/').next().unwrap_or_default();
        let is_inside = from != skill.dir || !path.starts_with("..");
        let is_telling = is_inside && !STOCK_NAMES.contains(&name);
        own(&|file| {
            is_telling && file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
        })
    };
    let searches: [&dyn Fn() -> Vec<PathBuf>; 4] =
        [&in_other_case, &in_named_skill, &of_same_name, &in_sibling];
    let found = searches.into_iter().map(|search| search()).find(|found| !found.is_empty())?;
    let path = relative(from, &found[0])
        .filter(|new| new != path && !new.ends_with('.') && from.join(new).exists())?;
    Some(Target { path, is_only: found.len() == 1 })
}

fn relative(from: &Path, to: &Path) -> Option<String> {
    let here = std::env::current_dir().ok()?;
    let [from, to] = [from, to].map(|path| resolve_path(&here, path));
    let (steps_up, rest) = from
        .ancestors()
        .enumerate()
        .find_map(|(up, folder)| Some((up, to.strip_prefix(folder).ok()?)))?;
    Some("../".repeat(steps_up) + &show_path(rest))
}

/// Whether each name in `path` is spelled as on disk. macOS and Windows find it even if not.
pub fn has_exact_case(dir: &Path, path: &str) -> bool {
    let mut folder = dir.to_owned();
    path.split('/').take_while(|part| !part.contains(['*', '?', '['])).all(|part| {
        let names = std::fs::read_dir(&folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.file_name());
        let alike: Vec<_> = names.filter(|name| name.eq_ignore_ascii_case(part)).collect();
        folder.push(part);
        alike.is_empty() || alike.iter().any(|name| name == part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_another_case_is_told_from_the_real_one() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        assert!(has_exact_case(root, "src/../Cargo.toml") && has_exact_case(root, "src/*.rs"));
        assert!(!has_exact_case(root, "cargo.toml") && !has_exact_case(root, "SRC/lib.rs"));
    }
}
