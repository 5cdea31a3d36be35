//! Claude Code lists `- name: description`. Over budget, all names stay and whole descriptions go.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthStr;

use crate::agent::layout::{Budget, Builtin, Layout, Line, builtin};
use crate::agent::{Sent, SentListing, Unit};
use crate::text::Order;

pub(in crate::agent) const LAYOUT: Layout = Layout {
    unit: Unit::Characters,
    budget: Some(BUDGET),
    builtins: BUILTINS,
    commands: COMMANDS,
    replaces_builtins: true,
    unique_names: true,
    names_only: false,
    fit,
    parse,
};

pub(super) const EARLIER_LAYOUT: Layout = Layout {
    budget: Some(Budget { default_model: Some("claude-sonnet-5-5"), ..BUDGET }),
    builtins: &builtins(835, 1155),
    ..LAYOUT
};

const BUDGET: Budget = Budget {
    default_model: Some("claude-sonnet-5-6"),
    of_model: budget,
    granted: |asked| asked,
    token_size,
};

pub(super) const BUILTINS: &[Builtin] = &builtins(1060, 1170);

/// Two of the descriptions have grown between versions.
const fn builtins(code_review: usize, claude_api: usize) -> [Builtin; 13] {
    [
        builtin("dataviz", 1436),
        builtin("update-config", 690),
        builtin("keybindings-help", 228),
        builtin("code-review", code_review),
        builtin("simplify", 176),
        builtin("fewer-permission-prompts", 163),
        builtin("loop", 336),
        builtin("claude-api", claude_api),
        builtin("workflow-authoring", 230),
        builtin("run", 361),
        builtin("plugin-authoring", 255),
        builtin("init", 59),
        builtin("security-review", 71),
    ]
}

/// The built-ins that compete for room like any skill. The others always keep their descriptions.
const UNPROTECTED: [&str; 2] = ["init", "security-review"];

/// Its slash commands, whose names no skill can have as an alias.
const COMMANDS: &str = "add-dir agents background batch branch btw bug cd clear color compact config \
    context copy debug diff effort exit export fast feedback focus fork goal help hooks ide init \
    insights login logout mcp memory mobile model output-style permissions plan plugin recap rename \
    resume skills status tasks theme usage verify workflows";

/// Models with a window of 200,000 tokens, reckoned at 4 characters each. Later and unknown
/// models have a million tokens, reckoned at 3.
const OLDER_MODELS: [&str; 8] = [
    "claude-3",
    "haiku-4",
    "sonnet-4",
    "opus-4-0",
    "opus-4-1",
    "opus-4-2025",
    "opus-4-5",
    "opus-4-6",
];

pub(super) const USUAL_FRACTION: f64 = 0.01;

/// A hundredth of the context window.
fn budget(model: &str) -> usize {
    let is_small = is_older(model) && !model.to_lowercase().ends_with("[1m]");
    let tokens = if is_small { 200_000 } else { 1_000_000 };
    tokens / 100 * token_size(model)
}

fn token_size(model: &str) -> usize {
    if is_older(model) { 4 } else { 3 }
}

fn is_older(model: &str) -> bool {
    let model = model.to_lowercase().replace(['.', '_', ' '], "-");
    OLDER_MODELS.iter().any(|older| model.contains(older))
}

fn fit(lines: &mut [Line], budget: usize) {
    lines.order_by_key(|line| match line.skill {
        Some(_) => (line.group, collation_key(&line.name)),
        None => (usize::MAX, Default::default()),
    });
    // An alias is shown only if it leads to this skill and no other.
    let mut names: HashSet<_> = lines.iter().map(|line| line.name.clone()).collect();
    names.extend(COMMANDS.split(' ').map(str::to_owned));
    for (index, line) in lines.iter_mut().enumerate() {
        line.alias.take_if(|alias| !names.insert(alias.clone()));
        let line_break = usize::from(index > 0);
        line.bare_size = line_break + "- ".len() + line.label().width();
        line.keep_all(line.bare_size + description_size(line));
    }

    let can_shrink = |line: &Line| line.skill.is_some() || UNPROTECTED.contains(&&*line.name);
    let least_size = |line: &Line| if can_shrink(line) { line.bare_size } else { line.full_size };
    let mut room = budget.saturating_sub(lines.iter().map(least_size).sum());
    for line in lines.iter_mut().filter(|line| can_shrink(line)) {
        match room.checked_sub(description_size(line)) {
            Some(left) => room = left,
            None => (line.kept, line.size) = (Some(0), line.bare_size),
        }
    }
}

/// The budget counts terminal columns, so a Chinese character takes two.
fn description_size(line: &Line) -> usize {
    if line.description.is_empty() { 0 } else { ": ".len() + line.description.width() }
}

fn parse(text: &str) -> Option<SentListing> {
    let (_, rest) = text.split_once("available for use with the Skill tool:\n\n- ")?;
    let block = rest.split("\n\n").next()?.split("\n</system-reminder>").next()?;
    // Only a built-in's description can run over several lines.
    let entries = block.split("\n- ").enumerate().map(|(index, entry)| {
        let (label, description) = entry.split_once(": ").unwrap_or((entry, ""));
        let aliased = label.strip_suffix(')').and_then(|label| label.rsplit_once(" ("));
        Sent {
            label: label.into(),
            folder: Some(aliased.map_or(label, |(folder, _)| folder).into()),
            description: description.into(),
            size: usize::from(index > 0)
                + "- ".len()
                + entry.split('\n').map(str::width).sum::<usize>(),
        }
    });
    Some(SentListing { entries: entries.collect(), overhead: 0 })
}

/// Orders names as JavaScript's `localeCompare` does: punctuation, digits, then letters, with
/// accents and case only breaking ties.
fn collation_key(name: &str) -> (Vec<(usize, char)>, String, Vec<bool>) {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let lower: String = name.to_lowercase().nfd().collect();
    let base = lower.chars().filter(|&c| !is_combining_mark(c));
    let ranked = base.map(|c| (PUNCTUATION.find(c).unwrap_or(PUNCTUATION.len()), c)).collect();
    (ranked, lower, name.chars().map(char::is_uppercase).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_follows_the_model() {
        assert_eq!(budget("sonnet"), 30_000);
        assert_eq!(budget("claude-opus-4-7"), 30_000);
        assert_eq!(budget("claude-sonnet-4-5-20250929"), 8_000);
        assert_eq!(budget("Sonnet 4.5"), 8_000);
        assert_eq!(budget("claude-sonnet-4-6[1m]"), 40_000);
    }

    #[test]
    fn names_sort_as_in_a_dictionary() {
        let seen = ["a b", "a_b", "a-b", "a:b", "a.b", "a1", "ab", "aB", "aéa", "aeb", "B"];
        let mut names = seen;
        names.reverse();
        names.sort_by_key(|name| collation_key(name));
        assert_eq!(names, seen);
    }
}
