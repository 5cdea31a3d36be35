//! Paths that a setting names.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::text::folder_of;

/// Globs relative to the settings file.
pub struct PathGlobs {
    set: GlobSet,
    base: PathBuf,
}

impl PathGlobs {
    pub(super) fn new(patterns: &[String], file: &Path) -> Result<Self, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
            set.add(GlobBuilder::new(pattern).literal_separator(true).build()?);
        }
        let base = folder_of(file);
        Ok(Self {
            set: set.build()?,
            base: base.canonicalize().unwrap_or_else(|_| base.to_owned()),
        })
    }

    /// Whether a glob matches `path` or a folder above it.
    pub fn matches(&self, path: &Path) -> bool {
        self.matches_real(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    /// The same for a path whose folders' links are already resolved.
    pub fn matches_real(&self, path: &Path) -> bool {
        let relative = path.strip_prefix(&self.base).unwrap_or(path);
        relative.ancestors().any(|part| self.set.is_match(part))
    }
}
