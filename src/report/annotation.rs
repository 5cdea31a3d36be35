//! A result at a place in a file, which SARIF and GitHub show in the same way for every command.

use std::borrow::Cow;
use std::env;
use std::path::Path;

use crate::text::show_path;

#[derive(Clone, Debug)]
pub struct Annotation<'a> {
    pub rule: RuleHelp<'a>,
    pub level: Level,
    /// Plain text, which may have several lines.
    pub message: Cow<'a, str>,
    pub file: &'a str,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// Shortens absolute paths under the working directory, as code hosts know only relative ones.
pub(super) fn relative_paths() -> impl Fn(&str) -> String {
    let here = env::current_dir().unwrap_or_default();
    move |file| Path::new(file).strip_prefix(&here).map_or_else(|_| file.into(), show_path)
}
