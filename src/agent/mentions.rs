//! `@path` in a prompt, a skill or a file of instructions, for which an agent sends that file.

use std::borrow::Cow;
use std::env;
use std::path::{Path, PathBuf};

use crate::text::resolve_path;

/// Stands for a trial's project, whose place is not known yet.
pub const PROJECT: &str = "/skillcue/trial/project";
const MAX_PATH_BYTES: usize = 4096;
/// What Claude Code fills in with a folder of the trial's. Any other `$` stands for an argument.
const OWN_FOLDERS: [&str; 3] =
    ["${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}", "${CLAUDE_PROJECT_DIR}"];

/// What follows one `@`.
pub struct Mention {
    /// Where the `@` is.
    at: usize,
    /// Agents differ in where they take a path to end, so this has every reading.
    paths: Vec<String>,
}

pub fn mentions(text: &str) -> impl Iterator<Item = Mention> {
    let starts_word = |at: &usize| {
        let is_attached = |c: char| c.is_alphanumeric() || matches!(c, '`' | '\\' | '@' | '/');
        !text[..*at].ends_with(is_attached)
    };
    let signs = text.match_indices('@').map(|(at, _)| at).filter(starts_word);
    signs.map(|at| Mention { at, paths: readings(&text[at + 1..]) })
}

/// The first path that a prompt would pull in from outside the trial.
pub fn outside_mention(prompt: &str) -> Option<String> {
    mentions(prompt).find_map(|mention| mention.outside(Path::new(PROJECT)).map(str::to_owned))
}

/// `text` with a backslash before each `@` that leads outside, which makes it plain text.
pub fn without_outside_mentions(text: &str) -> Cow<'_, str> {
    escaped(text, |mention| mention.outside(Path::new(PROJECT)).is_some())
}

/// The same for a skill's body, in which an argument may become a part of the path.
pub(super) fn body_without_outside_mentions(body: &str) -> Cow<'_, str> {
    let is_open_ended = |path: &String| {
        let rest = OWN_FOLDERS.iter().find_map(|folder| path.strip_prefix(folder));
        rest.unwrap_or(path).contains('$') || rest.is_some_and(|rest| rest.contains(".."))
    };
    escaped(body, |mention| {
        mention.paths.iter().any(is_open_ended) || mention.outside(Path::new(PROJECT)).is_some()
    })
}

fn escaped(text: &str, is_harmful: impl Fn(&Mention) -> bool) -> Cow<'_, str> {
    let (mut safe, mut done) = (String::new(), 0);
    for Mention { at, .. } in mentions(text).filter(is_harmful) {
        safe.extend([&text[done..at], "\\"]);
        done = at;
    }
    if safe.is_empty() { text.into() } else { (safe + &text[done..]).into() }
}

impl Mention {
    /// Where it may lead from `folder`, which lies in [`PROJECT`].
    pub fn targets(&self, folder: &Path) -> impl Iterator<Item = PathBuf> {
        self.paths.iter().map(move |path| resolve_path(folder, Path::new(path)))
    }

    /// The path as it is written, if it leads from `folder` to something outside the trial.
    pub fn outside(&self, folder: &Path) -> Option<&str> {
        self.paths.iter().map(String::as_str).find(|path| leads_outside(path, folder))
    }
}

fn leads_outside(written: &str, folder: &Path) -> bool {
    let path = Path::new(written);
    // Merely to look for a network share would send the user's login to it.
    let is_share = cfg!(windows) && written.replace('\\', "/").starts_with("//");
    if is_share || (written.len() >= MAX_PATH_BYTES && written.contains(['/', '\\'])) {
        return true;
    }
    if let Ok(in_home) = path.strip_prefix("~") {
        let home = env::home_dir().unwrap_or_default();
        // A trial's own home has only hidden files, and the login is among them.
        return written.contains("/.") || written.contains("\\.") || home.join(in_home).exists();
    }
    let target = resolve_path(folder, path);
    if !path.has_root() {
        return !target.starts_with(PROJECT);
    }
    // Projects write `@/components` for their own folders, and that leads nowhere. What these
    // others lead to depends on who looks, and when.
    target.exists()
        || ["/proc", "/dev"].iter().any(|changing| target.starts_with(changing))
        || written.contains("skillcue-")
}

fn readings(rest: &str) -> Vec<String> {
    // JavaScript's white space.
    let is_space = |c: char| c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}');
    let rest = &rest[..rest.ceil_char_boundary(MAX_PATH_BYTES)];
    let word = rest.split(is_space).next().unwrap_or_default();
    let spaced = word.ends_with('\\').then(|| {
        let joined = rest.replace("\\ ", "\0");
        joined.split(is_space).next().unwrap_or_default().replace('\0', " ")
    });
    let quoted = rest.strip_prefix('"').and_then(|inner| inner.split('"').next());
    // To the agents, `@/` and `@..` are no paths unless they are in quotes.
    let words = [word].into_iter().chain(spaced.as_deref());
    let words =
        words.filter(|word| word.len() >= MAX_PATH_BYTES || word.contains(char::is_alphanumeric));
    let mut paths = Vec::new();
    for whole in words.chain(quoted) {
        for path in [whole, whole.split('#').next().unwrap_or(whole)] {
            let in_sentence = path.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            let in_ascii = path.trim_end_matches(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            paths.extend([in_sentence, in_ascii, path].map(|path| path.trim().to_owned()));
        }
    }
    paths.retain(|path| !path.is_empty());
    paths.dedup();
    paths
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_outside_path_is_found_and_made_plain() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["key", "my key"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        for spelling in [
            "@DIR/key",
            "see @DIR/key.",
            "(@DIR/key#L1-2)",
            "@\"DIR/my key\"",
            "@DIR/my\\ key",
            "要約。@DIR/keyを",
            "a\u{feff}@DIR/nowhere/../key",
            "@DIR",
            "@a\u{85}/../../key",
            "@../home/.codex/auth.json",
            "@~/.codex/auth.json",
            "@/proc/self/environ",
        ] {
            let text = spelling.replace("DIR", folder.path().to_str().unwrap());
            assert!(outside_mention(&text).is_some(), "{spelling}");
            let plain = without_outside_mentions(&text);
            assert_eq!((outside_mention(&plain), plain.replace("\\@", "@")), (None, text.clone()));
        }
    }

    #[test]
    fn other_uses_of_the_sign_are_left_alone() {
        let text =
            "mail me@example.test, @ana, @src/a/../b.rs, @/components/Button, `@/etc`, @/ @~5pm";
        assert_eq!(without_outside_mentions(text), text);
        let body = "@${CLAUDE_SKILL_DIR}/a.md @$ARGUMENTS @${CLAUDE_SKILL_DIR}/../../a";
        let safe = "@${CLAUDE_SKILL_DIR}/a.md \\@$ARGUMENTS \\@${CLAUDE_SKILL_DIR}/../../a";
        assert_eq!(body_without_outside_mentions(body), safe);
    }
}
