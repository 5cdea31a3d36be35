//! A listing: the skills grouped by what becomes of them, and then the budget.

use anstyle::Style;

use super::{BAD, BOLD, DIM, GOOD, NOTE, Table, WARN, paint};
use crate::agent::{ListedSkill, Listing, State};
use crate::report::listing::{self as text, Group};
use crate::text::{one_line, shorten};

const LONGEST_NAME: usize = 64;

/// The worst groups come last, where they stay on the screen.
pub fn listing(listing: &Listing, verbose: bool) -> String {
    let mut out = format!("{}\n", paint(BOLD, text::title(listing)));
    for group in text::groups(listing) {
        out += &format!("\n{}", self::group(listing, &group, verbose));
    }
    out += &format!("\n{}\n", paint(BOLD, text::budget(listing)));
    if listing.budget.is_some() {
        let mut table = Table::new(&["", "  used", "needed"]);
        for [who, size, needed] in text::shares(listing) {
            table.row([who, format!("{size:>6}"), format!("{needed:>6}")]);
        }
        out += &table.to_string();
    }
    for remedy in text::remedies(listing) {
        out += &format!("  {}\n", paint(WARN, remedy));
    }
    let differences = text::differences(listing);
    if !differences.is_empty() {
        let mut table = Table::new(&["skill", "by the rules", "captured"]);
        differences.into_iter().for_each(|row| table.row(row));
        out += &format!(
            "\n{}\n{table}",
            paint(BOLD, "Where the agent differs from skillcue's rules for it")
        );
    }
    let (tally, source) = (paint(BOLD, text::tally(listing)), paint(DIM, text::source(listing)));
    out + &format!("\n{tally}\n{source}\n")
}

fn group(listing: &Listing, group: &Group, verbose: bool) -> String {
    let state = paint(style(group.state), group.state.title());
    let reason = group.reason.map(|reason| format!(": {}", one_line(reason)));
    let mut table = Table::new(&[]);
    for skill in &group.skills {
        match text::origin(listing, skill) {
            Some(origin) => table.row([name(skill), paint(DIM, origin), detail(skill, verbose)]),
            None => table.row([name(skill), detail(skill, verbose)]),
        }
    }
    let help = group.help.map(|help| format!("  {}: {help}\n", paint(NOTE, "help")));
    let (reason, help) = (reason.unwrap_or_default(), help.unwrap_or_default());
    format!("{state} ({}){reason}\n{table}{help}", group.skills.len())
}

fn name(skill: &ListedSkill) -> String {
    let name = shorten(&skill.name, LONGEST_NAME);
    match text::other_name(skill) {
        Some(other) => {
            format!("{name} {}", paint(DIM, format!("as {}", shorten(other, LONGEST_NAME))))
        }
        None => name,
    }
}

fn detail(skill: &ListedSkill, verbose: bool) -> String {
    match text::excerpt(skill, verbose) {
        _ if skill.description.is_empty() => paint(DIM, one_line(&skill.path)),
        (seen, None) => seen,
        (seen, Some(lost)) => format!("{seen}{}", paint(WARN, format!(" [lost: {lost}]"))),
    }
}

fn style(state: State) -> Style {
    match state {
        State::Whole => GOOD,
        State::Cut | State::NameOnly => WARN,
        State::Hidden => NOTE,
        State::Dropped => BAD,
    }
}
