//! The worst problems of all parts, in a fixed number of lines.

use std::collections::BTreeSet;

use anstyle::Style;

use crate::check::{Level, Severity, rule};
use crate::report::Parts;
use crate::report::console::check::in_one_line;
use crate::report::console::trigger::offline;
use crate::report::console::{BAD, BOLD, DIM, WARN, paint};
use crate::report::problem::{Group, Problem, Weight};
use crate::text::{count, one_line, shorten};

/// How many problems each list shows.
const SHOWN: usize = 4;
const PAIRS_SHOWN: usize = 3;
const LINE_LENGTH: usize = 116;
/// Longer than a line, since a message tends to end with what matters most.
const MESSAGE_LENGTH: usize = 300;

/// A problem of the whole roster bears on every skill, so it is told in full.
pub fn of_roster(parts: &Parts) -> String {
    let findings = parts.check.iter().flat_map(|check| &check.other_findings);
    let faults = findings.filter(|finding| finding.is_of_roster());
    let entries = faults.filter(|finding| finding.severity != Severity::Note).map(|finding| {
        let style = if finding.severity == Severity::Failure { BAD } else { WARN };
        let [id, message, help] =
            [&finding.check, &finding.message, &finding.recommendation].map(|text| one_line(text));
        format!("  {}\n    {message}\n    help: {help}\n", paint(style, id))
    });
    match entries.collect::<String>() {
        entries if entries.is_empty() => entries,
        entries => format!("{}\n{entries}", paint(BOLD, "When the skills are installed together")),
    }
}

/// What no repository can keep from someone who is about to install its skills.
pub fn for_installers(parts: &Parts) -> String {
    let findings: Vec<_> = parts.check.iter().flat_map(|check| check.for_installers()).collect();
    let mut lines: Vec<_> = findings.iter().take(SHOWN).map(|found| in_one_line(found)).collect();
    let rest = findings.len() - lines.len();
    lines.extend((rest > 0).then(|| format!("and {rest} more, which `skillcue check` shows\n")));
    match lines.iter().map(|line| format!("  {line}")).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!("{}\n{lines}", paint(BOLD, "Before you install")),
    }
}

pub fn failures(parts: &Parts, groups: &[Group]) -> String {
    let lists = [
        list(parts, "Errors (these have no result)", BAD, &of(groups, Weight::Error)),
        list(parts, "Failures", BAD, &of(groups, Weight::Failure)),
    ];
    lists.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub fn warnings(parts: &Parts, groups: &[Group]) -> String {
    list(parts, "Warnings", WARN, &of(groups, Weight::Warning)).unwrap_or_default()
}

pub fn hints(parts: &Parts, groups: &[Group]) -> String {
    // The settings may have given these another weight.
    let hinting = parts.trigger.filter(|_| !of(groups, Weight::Predicted).is_empty());
    hinting.map(|report| offline::pairs(report, PAIRS_SHOWN, 1)).unwrap_or_default()
}

pub fn strict_hints(parts: &Parts) -> String {
    offline::strict_hints(&parts.strict_hints(), SHOWN)
}

fn of<'a>(groups: &'a [Group<'a>], weight: Weight) -> Vec<&'a Group<'a>> {
    groups.iter().filter(|group| group.weight == weight && !is_said_elsewhere(group)).collect()
}

/// Matters of style are only counted, and the listing has a section of its own.
fn is_said_elsewhere(group: &Group) -> bool {
    let is_minor = rule(group.kind.id)
        .is_some_and(|rule| rule.level == Level::Style || rule.id == "roster.listing_budget");
    group.weight == Weight::Warning && is_minor
}

fn list(parts: &Parts, title: &str, style: Style, groups: &[&Group]) -> Option<String> {
    groups.first()?;
    let mut out = paint(BOLD, title) + "\n";
    for (group, shown) in groups.iter().zip(shares(groups)) {
        for (at, problem) in group.problems.iter().take(shown).enumerate() {
            let others = if at + 1 == shown { &group.problems[shown..] } else { &[] };
            out += &entry(problem, style, more(parts, problem, others));
        }
    }
    let rest = groups.iter().skip(SHOWN);
    let rest: Vec<_> = rest.map(|g| format!("{} ({})", g.kind.id, g.problems.len())).collect();
    if !rest.is_empty() {
        let also = shorten(&format!("also: {}", rest.join(", ")), LINE_LENGTH);
        out += &format!("  {}\n", paint(DIM, also));
    }
    Some(out)
}

/// How many problems each of the first groups shows. Every kind gets one before any gets two, and
/// one is enough for a kind of warning.
fn shares(groups: &[&Group]) -> Vec<usize> {
    let mut shares = vec![0; groups.len().min(SHOWN)];
    let most =
        |group: &Group| if group.weight == Weight::Warning { 1 } else { group.problems.len() };
    let rounds = (0..SHOWN)
        .flat_map(|round| (0..groups.len()).filter(move |&group| most(groups[group]) > round));
    rounds.take(SHOWN).for_each(|group| shares[group] += 1);
    shares
}

/// Such as `and 4 more in 3 skills`. It counts skills only if they are not just that of `shown`.
fn more(parts: &Parts, shown: &Problem, others: &[Problem]) -> Option<String> {
    others.first()?;
    let skills = parts.check.and_then(|check| {
        let folder_of = check.folder_finder();
        let skill = |problem: &Problem| folder_of(&problem.place.as_ref()?.file);
        match others.iter().map(skill).collect::<Option<BTreeSet<_>>>()? {
            skills if skills.len() > 1 => Some(format!(" in {}", count(skills.len(), "skill"))),
            only => (only.first().copied() != skill(shown)).then(|| " in another skill".into()),
        }
    });
    Some(format!("and {} more{}", others.len(), skills.unwrap_or_default()))
}

fn entry(problem: &Problem, style: Style, others: Option<String>) -> String {
    let place = problem.place.as_ref().map(|place| one_line(&place.text()));
    let place: Vec<_> = place.into_iter().chain(others).collect();
    let head = format!("  {} {}", paint(style, problem.kind.id), paint(DIM, place.join(", ")));
    let message = match problem.subject.as_str() {
        "" => problem.message.clone(),
        subject => format!("{subject}: {}", problem.message),
    };
    // No other command explains why this run is incomplete, so that is told in full.
    let lines = match problem.weight {
        Weight::Error => {
            let help = problem.help.iter().map(|help| format!("help: {help}"));
            let text = [message].into_iter().chain(help).collect::<Vec<_>>().join("\n");
            text.lines().map(one_line).collect()
        }
        _ => {
            let quoted = |prompt| format!("\"{}\"", shorten(prompt, LINE_LENGTH - 2));
            problem
                .prompt
                .map(quoted)
                .into_iter()
                .chain([shorten(&message, MESSAGE_LENGTH)])
                .collect::<Vec<_>>()
        }
    };
    head + "\n" + &lines.iter().map(|line| format!("    {line}\n")).collect::<String>()
}
