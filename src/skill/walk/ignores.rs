//! The `.gitignore` rules that hold in one folder.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use crate::files::ignore_rules;
use crate::text::git_root;

pub const IGNORE_FILE: &str = ".gitignore";

/// Outermost first.
#[derive(Clone)]
pub struct Ignores(Vec<Arc<Gitignore>>);

impl Ignores {
    /// The rules of the folders above `folder`, up to its git root.
    pub fn above(folder: &Path) -> Self {
        let top = git_root(folder).unwrap_or_else(|| folder.to_owned());
        let above: Vec<_> =
            folder.ancestors().skip(1).take_while(|folder| folder.starts_with(&top)).collect();
        let mut ignores = Self(Vec::new());
        above.into_iter().rev().for_each(|folder| ignores.add(folder));
        ignores
    }

    pub fn add(&mut self, folder: &Path) {
        self.0.extend(ignore_rules(folder, IGNORE_FILE).map(Arc::new));
    }

    pub fn cover(&self, folder: &Path) -> bool {
        let nearest_first = self.0.iter().rev().filter(|rules| folder.starts_with(rules.path()));
        let mut matches = nearest_first.map(|rules| rules.matched(folder, true));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}
