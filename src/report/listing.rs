//! What every format says about a listing, as plain text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::agent::{Difference, ListedSkill, Listing, ListingSummary, Sight, State, Unit};
use crate::text::{Order, count, one_line, shorten};

/// How much of a description a report shows on each side of a cut, unless it is asked for all.
const EXCERPT: usize = 36;
/// Below this length a description can hardly say both what a skill does and when.
const SHORTEST_USEFUL: usize = 60;
const LARGEST_SHOWN: usize = 5;

/// The tested skills that share a state and a reason.
pub struct Group<'a> {
    pub state: State,
    pub reason: Option<&'a str>,
    pub help: Option<&'a str>,
    pub skills: Vec<&'a ListedSkill>,
}

/// From whole to dropped.
pub fn groups(listing: &Listing) -> Vec<Group<'_>> {
    let mut groups = BTreeMap::new();
    for skill in listing.skills.iter().filter(|skill| skill.tested) {
        let (state, reason, help) = (skill.state, skill.reason.as_deref(), skill.help.as_deref());
        let empty = || Group { state, reason, help, skills: Vec::new() };
        groups.entry((state, reason)).or_insert_with(empty).skills.push(skill);
    }
    groups.into_values().collect()
}

pub fn title(listing: &Listing) -> String {
    let model = listing.model.as_ref().map(|model| format!(" with {}", one_line(model)));
    format!("What {} lists{}", listing.agent.title(), model.unwrap_or_default())
}

pub fn source(listing: &Listing) -> String {
    let (title, rules) = (listing.agent.title(), &listing.rules_version);
    let Some(capture) = &listing.capture else {
        let settings: String =
            listing.settings.iter().map(|file| format!(", {}", one_line(file))).collect();
        let more = if listing.installed {
            "tokens are estimates"
        } else {
            "--capture asks the agent itself"
        };
        return format!("Worked out from the rules of {title} {rules}{settings}; {more}.");
    };
    let differences = match capture.differences.len() {
        0 => "no difference".into(),
        number => count(number, "difference"),
    };
    format!("Captured from {title} {}: {differences} from the rules of {rules}.", capture.version)
}

/// Rows of the skill, what the rules say and what the agent did.
pub fn differences(listing: &Listing) -> Vec<[String; 3]> {
    let differences = listing.capture.iter().flat_map(|capture| &capture.differences);
    differences.map(|one| difference(one, listing.unit)).collect()
}

fn difference(
    Difference { name, builtin, expected, captured }: &Difference,
    unit: Unit,
) -> [String; 3] {
    let pairs = expected.description.chars().zip(captured.description.chars());
    let skipped = pairs.take_while(|(a, b)| a == b).count().saturating_sub(EXCERPT / 2);
    let side = |sight: &Sight| match sight.state {
        state if *builtin && !state.is_listed() => "absent".into(),
        _ if sight.state.is_listed() && sight.listed_as.is_none() => {
            format!("{} {}", figure(sight.size), unit.title())
        }
        state
            if expected.state == captured.state && expected.description == captured.description =>
        {
            format!(
                "{} as {}",
                state.title(),
                shorten(sight.listed_as.as_deref().unwrap_or(name), EXCERPT)
            )
        }
        state if sight.description.is_empty() => state.title().into(),
        state => {
            let rest: String = sight.description.chars().skip(skipped).collect();
            format!(
                "{}: {}{}",
                state.title(),
                if skipped > 0 { "…" } else { "" },
                shorten(&rest, EXCERPT)
            )
        }
    };
    let name = one_line(name) + if *builtin { " (built-in)" } else { "" };
    [name, side(expected), side(captured)]
}

/// `153 skills: 56 whole, 97 name only`.
pub fn tally(listing: &Listing) -> String {
    let counts = State::ALL.map(|state| (listing.count(state), state.title()));
    let counts = counts.iter().filter(|(number, _)| *number > 0);
    let counts: Vec<_> = counts.map(|(number, state)| format!("{number} {state}")).collect();
    format!("{}: {}", count(listing.skills.len(), "skill"), counts.join(", "))
}

/// The name that the model sees, where that is not the skill's own.
pub fn other_name(skill: &ListedSkill) -> Option<&str> {
    skill.listed_as.as_deref().filter(|name| *name != skill.name)
}

/// `user, ~40 tokens`, for a skill that the agent has installed.
pub fn origin(listing: &Listing, skill: &ListedSkill) -> Option<String> {
    let scope = skill.scope.filter(|_| listing.installed)?.name();
    Some(if skill.tokens == 0 {
        scope.into()
    } else {
        format!("{scope}, ~{} tokens", skill.tokens)
    })
}

/// What the model sees and what it does not: all of both, or the words on each side of the cut.
pub fn excerpt(skill: &ListedSkill, in_full: bool) -> (String, Option<String>) {
    let seen = one_line(&skill.description);
    match skill.lost.as_deref() {
        lost if in_full => (seen, lost.map(one_line)),
        None => (shorten(&seen, 2 * EXCERPT), None),
        Some(lost) => {
            let start = seen.char_indices().nth_back(EXCERPT - 1).map_or(0, |(at, _)| at);
            let end = if start > 0 { format!("…{}", &seen[start..]) } else { seen };
            (end, Some(shorten(lost, EXCERPT)))
        }
    }
}

/// Who uses the budget, as rows of who, size and need.
pub fn shares(listing: &Listing) -> Vec<[String; 3]> {
    let builtins = listing.builtins.iter().map(|builtin| (builtin.size, builtin.needed));
    let skills = listing.skills.iter().map(|skill| (skill.size, skill.needed));
    let row = |noun, sizes: Vec<(usize, usize)>| {
        let (size, needed) = sizes.iter().fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        (!sizes.is_empty()).then(|| [count(sizes.len(), noun), figure(size), figure(needed)])
    };
    let listable = skills.filter(|&(_, needed)| needed > 0);
    let others = |command| {
        let of_kind = listing.others.iter().filter(|other| other.command == command);
        of_kind.map(|other| (other.size, other.needed)).collect()
    };
    [
        row("built-in skill", builtins.collect()),
        row("skill", listable.collect()),
        row("repeated skill", others(false)),
        row("command", others(true)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub fn budget(listing: &Listing) -> String {
    let (used, unit) = (figure(listing.used), listing.unit.title());
    match listing.budget {
        Some(budget) if listing.used > budget => format!(
            "Budget: {} {unit}, all used; what the agent always lists, such as names, takes {} more",
            figure(budget),
            figure(listing.used - budget)
        ),
        Some(budget) => format!("Budget: {} {unit}, of which {used} are used", figure(budget)),
        None => format!("No budget: names and descriptions take {used} {unit}"),
    }
}

/// For a listing over budget: how much must go, and where to find it.
pub fn remedies(listing: &Listing) -> Vec<String> {
    if listing.excess == 0 {
        return Vec::new();
    }
    let unit = listing.unit.title();
    let mut largest: Vec<_> = listing.skills.iter().filter(|skill| skill.needed > 0).collect();
    largest.order_by_key(|skill| Reverse(skill.needed));
    let largest = largest.iter().take(LARGEST_SHOWN);
    let largest: Vec<_> = largest.map(|s| format!("{} ({})", s.name, figure(s.needed))).collect();
    vec![
        format!("{} {unit} must be removed for everything to fit.", figure(listing.excess)),
        match listing.fitting_length.filter(|&length| length >= SHORTEST_USEFUL) {
            Some(length) => {
                format!("Descriptions of at most {} {unit} would all fit.", figure(length))
            }
            None => {
                "Useful descriptions cannot be short enough: install fewer skills at once.".into()
            }
        },
        format!("The largest: {}.", one_line(&largest.join(", "))),
    ]
}

/// `Claude Code with claude-sonnet-5-5`.
pub fn agent(summary: &ListingSummary) -> String {
    let model = summary.model.as_ref().map(|model| format!(" with {model}"));
    format!("{}{}", summary.agent.title(), model.unwrap_or_default())
}

/// `needs 9,100 of 8,000 characters: 1,100 over`.
pub fn fit(summary: &ListingSummary) -> String {
    let (needed, unit) = (figure(summary.needed), summary.unit.title());
    match (summary.budget.map(figure), summary.excess()) {
        (None, _) => format!("{needed} {unit}, with no budget"),
        (Some(budget), 0) => format!("{needed} of {budget} {unit}"),
        (Some(budget), over) => format!("needs {needed} of {budget} {unit}: {} over", figure(over)),
    }
}

/// `56 whole, 97 name only`.
pub fn states(summary: &ListingSummary) -> String {
    let states = summary.states.iter().map(|(state, skills)| format!("{skills} {}", state.title()));
    states.collect::<Vec<_>>().join(", ")
}

/// `97 name only, 2 cut`, without those that are listed in full.
pub fn losses(summary: &ListingSummary) -> String {
    let states = summary.states.iter().filter(|(state, _)| **state != State::Whole);
    let states = states.map(|(state, skills)| format!("{skills} {}", state.title()));
    states.collect::<Vec<_>>().join(", ")
}

/// `21,760`.
fn figure(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", figure(number / 1000), number % 1000),
    }
}
