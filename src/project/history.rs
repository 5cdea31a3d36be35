//! The project as it was at a git ref. All the parts share one checkout of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Past, Project};
use crate::error::Result;
use crate::files::Checkout;
use crate::skill::{Roster, Selection};
use crate::trigger::OldTree;

impl Project {
    /// The skills that trigger cases are compared with, if `past` is a git ref.
    pub fn old_tree(&self, past: Option<&Past>, rivals: &[PathBuf]) -> Result<Option<OldTree>> {
        let Some(Past::Ref(name)) = past else { return Ok(None) };
        OldTree::within(self.checkout(name)?, name, &self.selection, rivals).map(Some)
    }

    /// With today's settings. `None` if none of its paths was there.
    pub(super) fn at(&self, name: &str) -> Result<Option<Self>> {
        let paths =
            if self.selection.paths.is_empty() { &[".".into()][..] } else { &self.selection.paths };
        let checkout = self.checkout(name)?;
        let copies = |paths: &[PathBuf]| {
            paths.iter().filter_map(|path| checkout.copy_of(path)).collect::<Vec<_>>()
        };
        let selection = Selection {
            paths: copies(paths),
            isolated: self.selection.isolated,
            ..Selection::default()
        };
        if selection.paths.is_empty() {
            return Ok(None);
        }
        let roster = Roster::discover(&selection)?;
        Ok(Some(Self::of(&selection, roster, self.settings.clone(), &copies(&self.suite_files))))
    }

    /// Made on first use, and removed with the project.
    pub(super) fn checkout(&self, name: &str) -> Result<Arc<Checkout>> {
        let mut checkouts = self.checkouts.borrow_mut();
        if let Some(checkout) = checkouts.get(name) {
            return Ok(Arc::clone(checkout));
        }
        let first = self.roster.roots.first().or(self.selection.paths.first());
        let checkout =
            Arc::new(Checkout::of(first.map_or(Path::new("."), PathBuf::as_path), name)?);
        checkouts.insert(name.into(), Arc::clone(&checkout));
        Ok(checkout)
    }
}
