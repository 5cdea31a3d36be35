//! Whether git would leave a file out of a commit.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::read_text;
use crate::text::{MIB, git_root};

/// The rules in the file `name`, for the paths in `folder`. Like git, this skips a file that cannot
/// be read and lines that make no sense.
pub fn ignore_rules(folder: &Path, name: &str) -> Option<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    for line in read_text(&folder.join(name), MIB).ok()?.text.lines() {
        builder.add_line(None, line).ok();
    }
    builder.build().ok()
}

/// By the `.gitignore` files above it, the repository's own excludes and the user's.
pub fn is_ignored(file: &Path) -> bool {
    let Some((file, root)) = file.canonicalize().ok().zip(git_root(file)) else { return false };
    let inside = || file.ancestors().take_while(|path| *path != root);
    let folders = inside().filter_map(Path::parent);
    let mut rules: Vec<_> =
        folders.filter_map(|folder| ignore_rules(folder, ".gitignore")).collect();
    rules.extend(ignore_rules(&root, ".git/info/exclude"));
    rules.push(GitignoreBuilder::new(&root).build_global().0);
    // The nearest rule decides for each path, and nothing in an ignored folder can be brought back.
    inside().any(|path| {
        let above =
            rules.iter().filter(|rules| path != rules.path() && path.starts_with(rules.path()));
        let mut matches = above.map(|rules| rules.matched(path, path != file));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    })
}
