//! Whether git would leave a file out of a commit.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;

use crate::text::git_root;

/// By the `.gitignore` files above it, the repository's own excludes and the user's.
pub fn is_ignored(file: &Path) -> bool {
    let Some((file, root)) = file.canonicalize().ok().zip(git_root(file)) else { return false };
    let rules_in = |folder: &Path, name: &str| {
        let mut builder = GitignoreBuilder::new(folder);
        builder.add(folder.join(name));
        builder.build().ok()
    };
    let inside = || file.ancestors().take_while(|path| *path != root);
    let folders = inside().filter_map(Path::parent);
    let mut rules: Vec<_> = folders.filter_map(|folder| rules_in(folder, ".gitignore")).collect();
    rules.extend(rules_in(&root, ".git/info/exclude"));
    rules.push(GitignoreBuilder::new(&root).build_global().0);
    // The nearest rule decides for each path, and nothing in an ignored folder can be brought back.
    inside().any(|path| {
        let above =
            rules.iter().filter(|rules| path != rules.path() && path.starts_with(rules.path()));
        let mut matches = above.map(|rules| rules.matched(path, path != file));
        matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
    })
}
