//! The three things to fix first. Each opens on the file to edit, the cause and the fix.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cases;
use super::competition::{Cell, NO_SKILL, NOT_MEANT};
use super::findings::{self, cause, place};
use super::skills::Skills;
use super::text::{Text, address, prose};
use crate::report::problem::{Group, Problem, Source, Weight};
use crate::text::{Order, count};
use crate::trigger::{CaseResult, Miss, Verdict};

const THINGS: usize = 3;
/// How many of a thing's problems are spelled out. A link leads to the rest.
const EXAMPLES: usize = 3;
/// These follow from other problems, which come first.
const SYMPTOMS: [&str; 3] = ["trigger.gate", "trigger.regression", "trigger.offline-change"];

/// Problems that are fixed in the same way.
struct Thing<'a> {
    group: &'a Group<'a>,
    /// HTML.
    title: String,
    problems: Vec<&'a Problem<'a>>,
    address: String,
}

/// Empty if there is nothing to fix.
pub fn things(groups: &[Group], skills: &Skills) -> String {
    let mut ranked: Vec<_> = groups.iter().filter(|group| group.weight != Weight::Note).collect();
    // A warning is certain, and a hint is not.
    ranked.order_by_key(|group| {
        (group.weight == Weight::Predicted, group.weight, SYMPTOMS.contains(&group.kind.id))
    });
    let title = match ranked.first() {
        None => return String::new(),
        Some(group) if group.weight == Weight::Predicted => "Look at these first",
        Some(_) => "Fix these first",
    };
    let things = ranked.into_iter().flat_map(things_of).take(THINGS).zip(1..);
    let things: String = things.map(|(thing, number)| thing.html(number, skills)).collect();
    format!("<h2>{title}</h2>\n<div class=\"first\">{things}</div>\n")
}

/// A kind of finding is one thing. Cases are one for each skill and way of going wrong.
fn things_of<'a>(group: &'a Group<'a>) -> Vec<Thing<'a>> {
    let mut alike: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for problem in &group.problems {
        let key = case_of(problem).and_then(|result| {
            let cell = Cell::of(result)?;
            // The prompts meant for a skill belong together, whichever suites have them.
            Some((if cell.from == NOT_MEANT { &*result.skill } else { "" }, cell, result.label()))
        });
        alike.entry(key).or_default().push(problem);
    }
    let things = alike.into_iter().map(|(key, problems)| {
        let (title, address) = match key.zip(case_of(problems[0])) {
            None => match problems[..] {
                [&Problem { source: Source::Outcome(skill), .. }] => {
                    (prose(group.kind.summary), address("cases", &[("skill", skill)]))
                }
                _ => (prose(group.kind.summary), group_address(group)),
            },
            Some(((skill, cell, runtime), first)) => {
                let Cell { from, to } = cell;
                let status = cases::status(first);
                let filters = [("skill", skill), ("from", from), ("to", to), ("status", status)];
                let filters = [&filters[..], &[("runtime", &*runtime)]].concat();
                (case_title(first, cell), address("cases", &filters))
            }
        };
        Thing { group, title, problems, address }
    });
    let mut things: Vec<_> = things.collect();
    things.order_by_key(|thing| Reverse(thing.problems.len()));
    things
}

/// Where the page lists all of a group.
pub fn group_address(group: &Group) -> String {
    match group.problems.first().and_then(case_of) {
        Some(result) => address("cases", &[("status", cases::status(result))]),
        None => {
            let id = findings::id(group);
            address(&id, &[("open", &id)])
        }
    }
}

fn case_of<'a>(problem: &Problem<'a>) -> Option<&'a CaseResult> {
    match problem.source {
        Source::Case(result) => Some(result),
        _ => None,
    }
}

fn case_title(result: &CaseResult, cell: Cell) -> String {
    let [skill, from, to] =
        [&result.skill, cell.from, cell.to].map(|name| format!("<b>{}</b>", Text(name)));
    let how = if result.verdict == Verdict::Inconclusive { " in some trials" } else { "" };
    match cell {
        _ if result.predicted => format!("{to} fits the words of prompts meant for {from}"),
        _ if cell.is_pair() => format!("{from} loses its prompts to {to}{how}"),
        _ if cell.from == NOT_MEANT && cell.to == result.skill => {
            format!("{skill} fires when it should not{how}")
        }
        _ if cell.from != NOT_MEANT && cell.to == NO_SKILL => format!("{from} does not fire{how}"),
        _ => format!("{skill} has cases whose checks do not hold{how}"),
    }
}

impl Thing<'_> {
    fn html(&self, number: usize, skills: &Skills) -> String {
        let Self { group, title, problems, address } = self;
        let first = problems[0];
        let size = problems.iter().map(|problem| problem.size).sum();
        let all = count(size, if case_of(first).is_some() { "case" } else { "problem" });
        let shown = &problems[..problems.len().min(EXAMPLES)];
        let (mut body, mut before) = (String::new(), <[String; 3]>::default());
        for facts in shown.iter().map(|problem| facts(problem, group, skills)) {
            let terms = [("file", "File"), ("cause", "Cause"), ("fix", "Fix")];
            for (((class, term), html), earlier) in terms.into_iter().zip(&facts).zip(&before) {
                // What an example shares with the one above is not said again.
                if !html.is_empty() && html != earlier {
                    body += &format!("<dt class=\"{class}\">{term}</dt><dd>{html}</dd>");
                }
            }
            before = facts;
        }
        let link = match problems.len() > shown.len() {
            true => format!("These are the first {}. See all {all}", shown.len()),
            false if address.starts_with("#cases") => "See the cases".into(),
            false => format!("See {} in the full list", if size == 1 { "it" } else { "them" }),
        };
        let is_one_file =
            problems.iter().all(|it| file_to_edit(it, skills) == file_to_edit(first, skills));
        let gist = match file_to_edit(first, skills).filter(|_| group.weight != Weight::Error) {
            Some(file) if is_one_file => format!("<code>{}</code>", Text(file)),
            Some(file) => format!("<code>{}</code> and other files", Text(file)),
            None => prose(&first.message),
        };
        let owner = skills.owner(first).filter(|_| case_of(first).is_none());
        let owner = owner.filter(|_| problems.iter().all(|it| skills.owner(it) == owner));
        format!(
            "<details class=\"thing\" id=\"first-{number}\"><summary>{} <span class=\"title\">{}{title}</span> <span class=\"count\">{all}</span> <small>{gist}</small></summary><dl>{body}</dl><p class=\"onward\"><a href=\"{address}\">{link}</a></p></details>\n",
            findings::weight(group.weight),
            owner.map(|skill| format!("<b>{}</b>: ", Text(skill))).unwrap_or_default(),
        )
    }
}

/// The problem's own file, unless that only shows what is wrong with another.
fn file_to_edit<'a>(problem: &'a Problem, skills: &'a Skills) -> Option<&'a str> {
    let other = match problem.source {
        _ if skills.is_about_all(problem) => return None,
        Source::Route { table, .. } => Some(table),
        Source::Outcome(skill) => skills.file(skill),
        Source::Case(result)
            if result.miss != Some(Miss::Asked) && result.missing_file.is_none() =>
        {
            let has_fired_wrongly = result.skill_triggered && !result.expected_trigger;
            let meant = Cell::of(result).map(|cell| cell.from).filter(|_| !has_fired_wrongly);
            let skill = meant.filter(|meant| *meant != NOT_MEANT).unwrap_or(&result.skill);
            skills.file(skill).filter(|_| result.verdict != Verdict::Error)
        }
        _ => None,
    };
    other.or(problem.place.as_ref().map(|place| &*place.file))
}

/// The file, the cause and the fix, as HTML.
fn facts(problem: &Problem, group: &Group, skills: &Skills) -> [String; 3] {
    let own = problem.place.as_ref();
    let other = file_to_edit(problem, skills).filter(|file| own.is_none_or(|at| at.file != *file));
    let own = own.map(|at| place(&at.text())).unwrap_or_default();
    let (file, seen) = match other {
        Some(file) => (place(file), format!("<p class=\"quiet\">tested by {own}</p>")),
        None if skills.is_about_all(problem) => {
            ("no single file: all the installed skills share the budget".into(), String::new())
        }
        None => (own, String::new()),
    };
    let mut fix = match (&problem.help, problem.source) {
        (Some(help), _) => prose(help),
        (None, Source::Case(result)) if result.verdict == Verdict::Error => {
            "remove the cause, and run the same command again: finished trials are stored, and are not paid for twice".into()
        }
        (None, Source::Case(result)) if result.predicted => {
            "if the two skills overlap, say in each description which is for what; only a live run shows which one a model chooses".into()
        }
        (None, _) => findings::explanation(group),
    };
    if matches!(problem.source, Source::Finding(finding) if finding.fixable) {
        fix += "<p><code>skillcue check --fix</code> does it for you</p>";
    }
    [file, cause(problem) + &seen, fix]
}
