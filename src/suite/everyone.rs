//! The suites of a whole roster, and not only of its skills under test.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Suites, load};
use crate::skill::{Roster, Walk, real_path};

/// The suites of every skill in the roster, rivals included.
pub fn roster_suites(roster: &Roster) -> Suites {
    let mut everyone = roster.clone();
    let roots: Vec<_> = roster.roots.iter().filter_map(|root| root.canonicalize().ok()).collect();
    let was_searched = |dir: PathBuf| roots.iter().any(|root| dir.starts_with(root));
    for skill in &mut everyone.skills {
        skill.tested = true;
        // Of the folders beside a single skill, only the SKILL.md has been read.
        if !skill.dir.canonicalize().is_ok_and(was_searched) {
            let walk = Walk::of(&skill.dir);
            everyone.data_files.extend(walk.data_files);
            everyone.other_files.extend(walk.other_files);
            everyone.fixture_skill_files.extend(walk.fixture_skill_files);
        }
    }
    load(&everyone, &[])
}

/// Every file that would show a model the answers, with links resolved. `named` are suites too.
pub fn suite_files(roster: &Roster, named: &[PathBuf]) -> HashSet<PathBuf> {
    let Suites { cases, skipped, errors, routing_fixtures, .. } = &roster_suites(roster);
    let mut files: HashSet<&Path> = cases.iter().map(|case| case.file.as_path()).collect();
    files.extend(skipped.iter().filter(|skip| skip.count > 0).map(|skip| Path::new(&skip.file)));
    files.extend(errors.iter().map(|error| Path::new(&error.file)));
    files.extend(routing_fixtures.iter().map(|(_, file)| file).chain(named).map(PathBuf::as_path));
    files.into_iter().map(real_path).collect()
}
