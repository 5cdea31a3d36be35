//! A result at a place in a file, which SARIF and GitHub show in the same way for every command.

use std::borrow::Cow;
use std::env;
use std::path::Path;

use crate::text::{git_root, resolve_path, show_path};

#[derive(Clone, Debug)]
pub struct Annotation<'a> {
    pub rule: RuleHelp<'a>,
    pub level: Level,
    /// Plain text, which may have several lines.
    pub message: Cow<'a, str>,
    /// `None` for what concerns the whole run.
    pub file: Option<&'a str>,
    /// From 1.
    pub line: Option<usize>,
    /// From 1, in characters.
    pub column: Option<usize>,
}

/// The kind of result, and what a reader should know of it.
#[derive(Clone, Copy, Debug)]
pub struct RuleHelp<'a> {
    pub id: &'a str,
    pub summary: &'a str,
    /// In Markdown.
    pub help: &'a str,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// Gives paths from the top of the repository, as code hosts know no others.
pub(super) fn repository_paths() -> impl Fn(&str) -> String {
    let here = env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    let top = git_root(&here).unwrap_or_else(|| here.clone());
    move |file| {
        let whole = resolve_path(&here, Path::new(file));
        whole.strip_prefix(&top).map_or_else(|_| file.into(), show_path)
    }
}
