//! Whatever a reader should act on, in one shape for every command and every format.

pub mod check;
pub mod flow;
pub mod grades;
pub mod kinds;
pub mod routes;
pub mod trigger;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::Parts;
use super::annotation::{Annotation, Level, RuleHelp};
use crate::check::Finding;
use crate::project::Part;
use crate::text::{InputError, Order, one_line, shorten};
use crate::trigger::{CaseResult, Stop};

const PROMPT_IN_ANNOTATION: usize = 500;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Weight {
    /// There is no result, so the other figures are incomplete.
    Error,
    Failure,
    /// A hint from words, which measure nothing.
    Predicted,
    Warning,
    Note,
}

/// Its text is the user's and is not escaped yet.
#[derive(Clone, Debug)]
pub struct Problem<'a> {
    pub weight: Weight,
    pub kind: RuleHelp<'a>,
    /// The skill or case. Empty where the place says it all.
    pub subject: String,
    pub message: String,
    pub prompt: Option<&'a str>,
    pub details: Vec<String>,
    pub help: Option<String>,
    pub place: Option<Place<'a>>,
    /// How many cases it stands for, where one cause hit many. Otherwise 1.
    pub size: usize,
    pub source: Source<'a>,
}

/// What a problem was made from, for the formats that show more of it.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    Finding(&'a Finding),
    Case(&'a CaseResult),
    /// A prompt of this skill, which this route table gets wrong.
    Route {
        skill: &'a str,
        table: &'a str,
    },
    /// The result of this skill's outcome test.
    Outcome(&'a str),
    Skill(&'a str),
    Other,
}

#[derive(Clone, Debug)]
pub struct Place<'a> {
    pub file: Cow<'a, str>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

/// The problems of one kind and weight.
pub struct Group<'a> {
    pub weight: Weight,
    pub kind: RuleHelp<'a>,
    pub problems: Vec<Problem<'a>>,
}

pub fn worst_first<'a>(parts: &Parts<'a>) -> Vec<Problem<'a>> {
    let problems = ungraded(parts).into_iter().filter_map(|problem| grades::graded(problem, parts));
    let mut problems: Vec<_> = problems.collect();
    problems.order_by_key(|problem| problem.weight);
    problems
}

fn ungraded<'a>(parts: &Parts<'a>) -> Vec<Problem<'a>> {
    let mut problems: Vec<_> = parts.input_errors().into_iter().map(input).collect();
    // To `check`, an unreadable file is a finding, which would only say the same again.
    let unread: HashSet<_> = problems.iter().filter_map(Problem::spot).collect();
    let is_new =
        |found: &Problem| unread.is_empty() || found.spot().is_none_or(|at| !unread.contains(&at));
    problems.extend(parts.stops.iter().map(stop));
    for &report in &parts.each {
        let is_check = report.part() == Part::Check;
        problems.extend(report.problems().into_iter().filter(|found| !is_check || is_new(found)));
    }
    problems.extend(parts.skipped().iter().map(trigger::skipped));
    problems
}

/// Worst first.
pub fn groups<'a>(parts: &Parts<'a>) -> Vec<Group<'a>> {
    grouped(worst_first(parts))
}

pub fn grouped(problems: Vec<Problem>) -> Vec<Group> {
    let (mut groups, mut index) = (Vec::new(), HashMap::new());
    for problem in problems {
        let Problem { weight, kind, .. } = problem;
        let at = *index.entry((weight, kind.id)).or_insert_with(|| {
            groups.push(Group { weight, kind, problems: Vec::new() });
            groups.len() - 1
        });
        groups[at].problems.push(problem);
    }
    groups
}

pub fn input(error: &InputError) -> Problem<'_> {
    let place = Place { file: (&error.file).into(), line: error.line, column: error.column };
    Problem {
        help: Some(error.help.clone()),
        place: Some(place),
        ..Problem::new(Weight::Error, kinds::INPUT, "", &error.message)
    }
}

pub fn stop(stop: &Stop) -> Problem<'_> {
    let problem = Problem::new(Weight::Error, kinds::NOT_RUN, "", &stop.message);
    Problem { help: Some(stop.help.clone()), ..problem }
}

impl Weight {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Failure => "fail",
            Self::Predicted => "hint",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

impl Group<'_> {
    pub fn size(&self) -> usize {
        self.problems.iter().map(|problem| problem.size).sum()
    }
}

impl<'a> Place<'a> {
    /// Line 0 stands for a line that is not known.
    pub(super) fn at(file: &'a str, line: usize) -> Option<Self> {
        Some(Self { file: file.into(), line: (line > 0).then_some(line), column: None })
    }

    /// `file:line`.
    pub fn text(&self) -> String {
        self.line.map_or_else(|| self.file.to_string(), |line| format!("{}:{line}", self.file))
    }
}

impl<'a> Problem<'a> {
    pub(super) fn new(
        weight: Weight,
        kind: RuleHelp<'a>,
        subject: impl Into<String>,
        message: impl Into<String>,
    ) -> Self {
        let (subject, message) = (subject.into(), message.into());
        let (prompt, details, help, place) = (None, Vec::new(), None, None);
        let source = Source::Other;
        Self { weight, kind, subject, message, prompt, details, help, place, size: 1, source }
    }

    /// Its file and line.
    fn spot(&self) -> Option<(String, usize)> {
        self.place.as_ref().map(|place| (place.file.to_string(), place.line.unwrap_or(1)))
    }

    /// What follows the message, a line each.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let help = self.help.iter().map(|help| format!("help: {help}"));
        self.details.iter().cloned().chain(help)
    }

    /// All but the place, as plain text.
    pub fn text(&self) -> String {
        let mut lines = vec![match self.subject.as_str() {
            "" => self.message.clone(),
            subject => format!("{}: {}", one_line(subject), self.message),
        }];
        let quoted = |prompt| format!("prompt: {}", shorten(prompt, PROMPT_IN_ANNOTATION));
        lines.extend(self.prompt.map(quoted));
        lines.extend(self.notes());
        lines.join("\n")
    }

    /// A prediction is at most a warning.
    pub fn annotation(&self) -> Annotation<'_> {
        let level = match self.weight {
            Weight::Error | Weight::Failure => Level::Error,
            Weight::Predicted | Weight::Warning => Level::Warning,
            Weight::Note => Level::Note,
        };
        let place = self.place.as_ref();
        Annotation {
            rule: self.kind,
            level,
            message: self.text().into(),
            file: place.map(|place| &*place.file),
            line: place.and_then(|place| place.line),
            column: place.and_then(|place| place.column),
        }
    }
}
