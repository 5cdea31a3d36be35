//! What a rule is, and what it reports.

use std::borrow::Cow;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::report::{Finding, Severity, Snippet};
use super::subject::Subject;
use crate::agent::{Agent, Cause};
use crate::text::{InputError, Position};

/// How many findings one rule makes for one skill. More would only bury the others.
pub const MAX_FAULTS: usize = 200;

pub struct Rule {
    pub id: &'static str,
    pub level: Level,
    /// What is wrong, in a few words.
    pub summary: &'static str,
    /// In Markdown: what the rule looks for, why it matters and what to do.
    pub explanation: &'static str,
    /// Whether `--fix` repairs some of its findings.
    pub fixes: bool,
    pub(super) check: fn(&Subject) -> Vec<Fault>,
}

/// How a rule's findings are graded when neither the settings nor a profile say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Failure,
    /// Frontmatter that breaks the specification. With `--agent`, it blocks only if it harms one.
    Specification,
    /// Frontmatter that blocks if it harms every agent or, with `--agent`, a named one.
    Portability,
    /// Something will go wrong. It is a note if `--agent` names none of the agents that it affects.
    Warning,
    /// A note, which warns if `--agent` names an agent that it affects.
    IfNamed,
    /// Advice that nearly every skill gets. It is a note, and a warning under the `pi` profile.
    Style,
    Note,
}

/// A finding before it is graded.
#[derive(Clone, Debug)]
pub struct Fault {
    pub message: Cow<'static, str>,
    pub help: Cow<'static, str>,
    pub evidence: Option<String>,
    pub subject: Option<Box<str>>,
    /// `None` for the skill as a whole.
    pub location: Option<Location>,
    pub agents: Vec<Agent>,
    /// Those of `agents` that drop the skill or lose text from its description.
    pub harmed: Vec<Agent>,
    /// Takes the place of the rule's level.
    pub level: Option<Level>,
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fix {
    RemoveBom,
    /// In the SKILL.md.
    Replace {
        span: Range<usize>,
        with: String,
    },
    /// In a file that comes with it.
    Edit {
        file: PathBuf,
        span: Range<usize>,
        with: String,
    },
}

#[derive(Clone, Debug)]
pub struct Location {
    pub file: Arc<str>,
    pub position: Position,
    pub snippet: Option<Box<Snippet>>,
}

impl Fault {
    pub fn new(message: impl Into<Cow<'static, str>>, help: impl Into<Cow<'static, str>>) -> Self {
        Self {
            message: message.into(),
            help: help.into(),
            evidence: None,
            subject: None,
            location: None,
            agents: Vec::new(),
            harmed: Vec::new(),
            level: None,
            fix: None,
        }
    }

    /// In the words of the agents' own account.
    pub fn of_cause(cause: &Cause) -> Self {
        Self::new(cause.to_string(), cause.help().unwrap_or("see `skillcue listing`"))
    }

    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub fn evidence(self, evidence: impl Into<String>) -> Self {
        Self { evidence: Some(evidence.into()), ..self }
    }

    /// Saved baselines hold this, so it must not change from one release to the next.
    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.into()), ..self }
    }

    pub fn affecting(self, agents: impl Into<Vec<Agent>>) -> Self {
        Self { agents: agents.into(), ..self }
    }

    pub fn graded(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Makes it a note if `is_harmless`.
    pub fn noted_if(self, is_harmless: bool) -> Self {
        if is_harmless { self.graded(Level::Note) } else { self }
    }

    pub fn fixed_by(self, fix: Option<Fix>) -> Self {
        Self { fix, ..self }
    }

    /// `file` stands in when the fault has no location of its own.
    pub fn into_finding(self, rule: &Rule, severity: Severity, file: &Arc<str>) -> Finding {
        let Location { file, position, snippet } =
            self.location.unwrap_or_else(|| Location::of_line(file.clone(), 1));
        Finding {
            check: rule.id.into(),
            severity,
            message: self.message,
            evidence: self.evidence,
            subject: self.subject,
            recommendation: self.help,
            file,
            line: position.line,
            column: position.column,
            agents: self.agents,
            fixable: self.fix.is_some(),
            snippet,
            silenced_by: None,
        }
    }
}

impl From<&InputError> for Fault {
    fn from(error: &InputError) -> Self {
        let position =
            Position { line: error.line.unwrap_or(1), column: error.column.unwrap_or(1) };
        // Without a line, an input error's message is a predicate of the file.
        let message = match error.line {
            Some(_) => error.message.clone(),
            None => format!("{}: {}", error.file, error.message),
        };
        let location = Location { file: error.file.as_str().into(), position, snippet: None };
        Self::new(message, error.help.clone()).at(location)
    }
}

impl Location {
    /// The first line of `span` in a file that holds `text`.
    pub fn of(file: Arc<str>, text: &str, span: Range<usize>) -> Self {
        const SIDE: usize = 80;
        const MARKED: usize = 160;
        let start = text.floor_char_boundary(span.start);
        let line = super::passage::line_around(text, start);
        let end = text.floor_char_boundary(span.end).min(line.end).max(start);
        let end = end.min(text.floor_char_boundary(start + MARKED));
        let from = line.start.max(text.ceil_char_boundary(start.saturating_sub(SIDE)));
        let to = line.end.min(text.floor_char_boundary(end + SIDE)).max(end);
        let ellipsis = |clipped| if clipped { "…" } else { "" };
        let snippet = Snippet {
            before: [ellipsis(from > line.start), &text[from..start]].concat(),
            marked: text[start..end].into(),
            after: [&text[end..to], ellipsis(to < line.end)].concat(),
        };
        Self { file, position: Position::of(text, start), snippet: Some(Box::new(snippet)) }
    }

    /// A line, from 1, of a file that holds `text`.
    pub fn of_whole_line(file: Arc<str>, text: &str, line: usize) -> Self {
        let start: usize =
            text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let indent = text[start..].len() - text[start..].trim_start_matches([' ', '\t']).len();
        Self::of(file, text, start + indent..text.len())
    }

    pub fn of_line(file: Arc<str>, line: usize) -> Self {
        Self { file, position: Position { line: line.max(1), column: 1 }, snippet: None }
    }
}
