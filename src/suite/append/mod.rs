//! Adds a case to a suite of any shape, by writing it as a neighbour is written.
//!
//! Nothing here knows a format. A draft imitates a case that is already in the file, and is kept
//! only if the file then reads as it did before, with that one case more.

mod lines;
mod tree;
mod words;

use std::ops::Range;
use std::path::Path;

use super::declared::Declarations;
use super::document::{self, Syntax};
use super::load::{read_as_given, tops};
use super::owner::Owners;
use super::source::Source;
use super::{Case, Suites};
use crate::skill::Roster;
use words::Imitation;

/// How many cases of each label are tried as the model for a draft.
const MODELS_TRIED: usize = 4;

/// Text to insert, and where.
type Insertion = (usize, String);

/// The `text` of the suite in `file` with `wanted` inserted, if that can be done in its own format.
pub fn with_case(roster: &Roster, file: &Path, text: &str, wanted: &Case) -> Option<String> {
    let declarations = Declarations::of_roster(roster);
    let owners = Owners::new(roster, &declarations, &[], &[]);
    let source = Source::given(file, &owners, &tops(&owners, &roster.roots));
    let before = read_as_given(&source, &owners, text);
    let syntax = Syntax::of(file, text);
    let roots = document::parse(&source, &owners, text, syntax).ok()?.roots;

    let own =
        before.cases.iter().filter(|case| case.skill == wanted.skill && !case.is_outcome_test);
    let with_label = |label| {
        own.clone().rev().filter(move |case| case.should_trigger == label).take(MODELS_TRIED)
    };
    let numbers = before.cases.iter().filter_map(|case| case.id.parse::<u32>().ok());
    let next_number = numbers.max().map_or(1, |highest| u64::from(highest) + 1);
    let models = with_label(wanted.should_trigger).chain(with_label(!wanted.should_trigger));
    let drafts = models.flat_map(|model| {
        let imitation = Imitation { roster, model, wanted, next_number };
        match syntax {
            Syntax::Json | Syntax::Yaml | Syntax::Toml => {
                tree::drafts(text, syntax, &roots, &imitation)
            }
            Syntax::Table | Syntax::Markdown | Syntax::Text => {
                lines::drafts(text, syntax, &roots, &imitation)
            }
        }
    });
    let mut edited =
        drafts.filter_map(|(at, new)| Some([text.get(..at)?, &new, &text[at..]].concat()));
    edited.find(|after| only_adds(&before, &read_as_given(&source, &owners, after), wanted))
}

/// Where a suite names the rival that takes a prompt, that is a case of the rival's too.
fn only_adds(before: &Suites, after: &Suites, wanted: &Case) -> bool {
    let meaning = |case: &Case| {
        let Case { skill, prompt, should_trigger, prompt_type, route_to, .. } = case.clone();
        (skill, prompt, should_trigger, prompt_type, route_to)
    };
    let is_rivals =
        |case: &Case| wanted.route_to.as_ref() == Some(&case.skill) && case.should_trigger;
    let is_new = |case: &&Case| {
        case.prompt == wanted.prompt && (case.skill == wanted.skill || is_rivals(case))
    };
    let old = |suites: &Suites| {
        suites.cases.iter().filter(|case| !is_new(case)).map(meaning).collect::<Vec<_>>()
    };
    let mut new = after.cases.iter().filter(is_new).filter(|case| case.skill == wanted.skill);
    let is_as_wanted = |case: &Case| {
        (case.should_trigger, &case.route_to) == (wanted.should_trigger, &wanted.route_to)
            && case.checks.is_empty()
    };
    new.next().is_some_and(is_as_wanted)
        && new.next().is_none()
        && old(before) == old(after)
        && before.skipped == after.skipped
        && (before.errors.len(), before.notices.len()) == (after.errors.len(), after.notices.len())
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// The line that holds `at`, without its end.
fn line_at(text: &str, at: usize) -> Range<usize> {
    let at = text.floor_char_boundary(at);
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[at..].find(['\r', '\n']).map_or(text.len(), |end| at + end)
}

/// Puts `lines` below the line on which the text before `end` ends.
fn below(text: &str, end: usize, lines: &str) -> Insertion {
    let end = text[..text.floor_char_boundary(end)].trim_end().len();
    (line_at(text, end).end, [line_end(text), lines].concat())
}
