//! The roster as it was at a git ref, for `--baseline REF`.

use std::path::{Path, PathBuf};

use super::add_rivals;
use crate::agent::RunOptions;
use crate::error::Result;
use crate::files::Checkout;
use crate::skill::{Roster, Selection};
use crate::text::git_root;

/// It is run on today's cases, so that one added since then has a before and an after too.
pub struct OldTree {
    /// The ref, as the user gave it.
    pub name: String,
    pub roster: Roster,
    checkout: Checkout,
}

impl OldTree {
    /// Finds there what `selection` and the folders of `rivals` find here.
    pub fn at(name: &str, selection: &Selection, rivals: &[PathBuf]) -> Result<Self> {
        let here = [PathBuf::from(".")];
        let paths = if selection.paths.is_empty() { &here[..] } else { &selection.paths };
        let checkout = Checkout::of(&paths[0], name)?;
        // What lies outside the repository has no past, and stays as it is.
        let then = |path: &PathBuf| match git_root(path) == git_root(&paths[0]) {
            true => checkout.copy_of(path),
            false => Some(path.clone()),
        };
        let old_paths: Vec<_> = paths.iter().filter_map(then).collect();
        let mut roster = Roster::default();
        if !old_paths.is_empty() {
            let skills = Vec::new();
            roster =
                Roster::discover(&Selection { paths: old_paths, skills, ..selection.clone() })?;
            add_rivals(&mut roster, &rivals.iter().filter_map(then).collect::<Vec<_>>())?;
        }
        Ok(Self { name: name.into(), roster, checkout })
    }

    /// `run`, with the plugin that it installs as that was then.
    pub fn options(&self, run: &RunOptions) -> RunOptions {
        let then = |dir: &Path| self.checkout.copy_of(dir);
        RunOptions { plugin_dir: run.plugin_dir.as_deref().and_then(then), ..run.clone() }
    }
}
