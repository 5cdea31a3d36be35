//! The roster as it was at a git ref, for `--baseline REF`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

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
    checkout: Arc<Checkout>,
}

impl OldTree {
    /// Finds there what `selection` and the folders of `rivals` find here.
    pub fn at(name: &str, selection: &Selection, rivals: &[PathBuf]) -> Result<Self> {
        let first = selection.paths.first().map_or(Path::new("."), PathBuf::as_path);
        Self::within(Checkout::of(first, name)?.into(), name, selection, rivals)
    }

    /// Like [`Self::at`], where the ref is already checked out.
    pub fn within(
        checkout: Arc<Checkout>,
        name: &str,
        selection: &Selection,
        rivals: &[PathBuf],
    ) -> Result<Self> {
        let here = [PathBuf::from(".")];
        let paths = if selection.paths.is_empty() { &here[..] } else { &selection.paths };
        // What lies outside the repository has no past, and stays as it is.
        let then = |path: &PathBuf| match git_root(path) == git_root(&paths[0]) {
            true => checkout.copy_of(path),
            false => Some(path.clone()),
        };
        let old_paths: Vec<_> = paths.iter().filter_map(then).collect();
        let discover = |plugins| {
            let (paths, skills) = (old_paths.clone(), Vec::new());
            Roster::discover(&Selection { paths, skills, plugins, isolated: selection.isolated })
        };
        // A plugin that was added since then has no past either.
        let mut plugins = selection.plugins.clone();
        plugins.retain(|plugin| !old_paths.is_empty() && discover(vec![plugin.clone()]).is_ok());
        let mut roster = Roster::default();
        if !old_paths.is_empty() && plugins.is_empty() == selection.plugins.is_empty() {
            roster = discover(plugins)?;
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
