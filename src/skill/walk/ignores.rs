//! The `.gitignore` rules that hold in one folder.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::files::read_text;
use crate::text::{MIB, git_root};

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

    /// Like git, passes over a file that cannot be read and lines that make no sense.
    pub fn add(&mut self, folder: &Path) {
        let Ok(file) = read_text(&folder.join(IGNORE_FILE), MIB) else { return };
        let mut builder = GitignoreBuilder::new(folder);
        for line in file.text.lines() {
            builder.add_line(None, line).ok();
        }
        self.0.extend(builder.build().map(Arc::new));
    }

    pub fn cover(&self, folder: &Path) -> bool {
        let nearest_first = self.0.iter().rev().filter(|rules| folder.starts_with(rules.path()));
        let mut matches = nearest_first.map(|rules| rules.matched(folder, true));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    }
}
