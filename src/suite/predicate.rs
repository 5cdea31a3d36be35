//! `fired_when`: conditions on what an agent did in a trial.

use regex::Regex;

#[derive(Clone, Debug)]
pub enum Predicate {
    /// This skill loaded.
    Skill(String),
    /// The calls of a tool, with an input that matches if a pattern is given, number `min..=max`.
    ToolUsed {
        tool: Pattern,
        input: Option<Pattern>,
        min: usize,
        max: Option<usize>,
    },
    /// These tools were called in this order, with gaps allowed.
    ToolOrder(Vec<Pattern>),
    /// The final answer has this.
    OutputContains(Pattern),
    /// A hook ran, named by its label (`PreToolUse:Edit`) or its event.
    HookFired(Pattern),
    /// Such a hook ran and blocked the action.
    HookBlocked(Pattern),
    All(Vec<Predicate>),
    Any(Vec<Predicate>),
    Not(Box<Predicate>),
}

/// Plain text matches a name exactly and other text as a substring.
#[derive(Clone, Debug)]
pub enum Pattern {
    Text(String),
    Regex(Regex),
}

impl Pattern {
    pub fn matches_name(&self, name: &str) -> bool {
        match self {
            Self::Text(text) => text == name,
            Self::Regex(regex) => regex.is_match(name),
        }
    }

    pub fn is_in(&self, haystack: &str) -> bool {
        match self {
            Self::Text(text) => haystack.contains(text),
            Self::Regex(regex) => regex.is_match(haystack),
        }
    }
}
