//! The folders in which an agent would be started to find a roster's skills.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::agent::Cause;
use crate::skill::{Home, Roster, agent_folder, real_path};
use crate::text::{Order, folder_of, git_root, show_path};

/// A folder that has, or could have, agents' folders such as `.claude` in it.
pub struct Project {
    pub dir: PathBuf,
    /// Whether it is a package inside another project, where the agent is started instead.
    pub is_nested: bool,
}

impl Project {
    /// Outermost first.
    pub fn all_of(roster: &Roster) -> Vec<Self> {
        let dirs = roster.skills.iter().flat_map(|skill| skill.dirs());
        let parents: BTreeSet<_> = dirs.map(|dir| folder_of(dir).as_os_str()).collect();
        let around_skills = parents.into_iter().map(Path::new).filter_map(agent_folder);
        let given = roster.roots.iter().filter_map(|root| agent_folder(root));
        let agent_folders = roster.site.agent_folders.iter().map(PathBuf::as_path);
        let owners: BTreeSet<_> =
            agent_folders.chain(around_skills).chain(given).map(folder_of).collect();
        let is_project = |dir: &&PathBuf| owners.contains(dir.as_path()) || is_repository(dir);
        let tops: Vec<_> =
            roster.roots.iter().filter(is_project).map(|dir| real_path(dir)).collect();

        let dirs = owners.iter().copied().chain(roster.roots.iter().map(PathBuf::as_path));
        let mut dirs: Vec<_> = dirs.map(|dir| (real_path(dir), dir)).collect();
        dirs.order_by(|(a, _), (b, _)| a.cmp(b));
        dirs.dedup_by(|(a, _), (b, _)| a == b);
        let project = |(real, dir): (PathBuf, &Path)| {
            let is_inside = !tops.contains(&real) && tops.iter().any(|top| real.starts_with(top));
            Self { dir: dir.to_owned(), is_nested: is_inside && !is_repository(dir) }
        };
        dirs.into_iter().map(project).collect()
    }

    /// The working directory and the folders above it, up to the root of its repository. Outside
    /// a repository it is the only one, unless the agent `climbs` all the way.
    pub fn up_from(home: &Home, climbs: bool) -> Vec<Self> {
        let top = git_root(&home.cwd).or_else(|| (!climbs).then(|| home.cwd.clone()));
        let is_below_top = |dir: &&Path| top.as_ref().is_none_or(|top| dir.starts_with(top));
        let user_dir = real_path(&home.user_dir);
        let dirs = home.cwd.ancestors().take_while(is_below_top).take_while(|dir| *dir != user_dir);
        let from_here = |dir: &Path| {
            let here = std::env::current_dir().unwrap_or_default();
            dir.strip_prefix(here).map_or_else(|_| dir.to_owned(), |rest| Path::new(".").join(rest))
        };
        dirs.map(|dir| Self { dir: from_here(dir), is_nested: false }).collect()
    }

    pub fn holds_back(&self) -> Option<Cause> {
        self.is_nested.then(|| Cause::InPackage { package: show_path(&self.dir) })
    }
}

fn is_repository(dir: &Path) -> bool {
    dir.join(".git").exists()
}
