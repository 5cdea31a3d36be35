//! Assertions that are written as sentences. A few forms need no model.

use std::sync::LazyLock;

use regex::Regex;

use super::source::Source;
use crate::eval::case::{AT_LEAST_ONCE, Assertion, Check, NEVER, Target};
use crate::text::{Node, Pattern};

/// The whole sentence must be about loading: "uses the skill's template" is about the work. The
/// group `file` is a file of the skill's own, and any other is the skill's name.
static ABOUT_LOADING: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[`'\x22/$]*([a-z0-9:_-]+)[`'\x22]?";
    let file = r"`?skill\.md`?(?: file)?|`?(?<file>references?/\S+)";
    let owner = "(?:the |this |its )?(?:skill's )?";
    let not = "(?:does not |did not |doesn't |should not |must not |never |not |should |must )?";
    let adverb = "(?:correctly |properly |successfully |automatically )?";
    let verb = "(?:use|invoke|load|trigger|activate|read|consult|call|fire)(?:s|d|ed)?";
    let agent = "(?:(?:the )?(?:agent|model|assistant|claude|codex|response) )?";
    let active =
        format!("{agent}{not}{adverb}{verb} {owner}(?:(?:{name} )?skill(?: tool)?|{file})");
    let skill = format!("{owner}(?:(?:{name} )?skill|skill {name})");
    let passive = format!("{skill} (?:is |was |gets )?{not}(?:be )?{adverb}{verb}");
    let how = "(?: (?:via|with|through|using) the `?skill`? tool)?";
    let when = "(?: correctly| first| automatically| before .*| (?:for|on) this [a-z]+)?";
    Regex::new(&format!(r"^(?:{active}|{passive}){how}{when}\.?$")).expect("the pattern is valid")
});

/// These stand where a skill's name would, and mean the one under test.
const NOT_NAMES: &str = "a any appropriate available correct expected given installed named \
    provided relevant requested right specified target the";

pub fn read(source: &Source, node: &Node, words: &str) -> Assertion {
    let words = words.trim();
    // A pattern may hold " or " itself, so it is taken whole.
    let clauses: Vec<_> =
        if words.starts_with("matches regex") { vec![words] } else { split_at_or(words) };
    let checks = clauses.into_iter().map(|words| clause(source, node, words));
    match checks.collect::<Option<Vec<_>>>() {
        Some(checks) if checks.len() > 1 => source.assertion(node, words, Check::Any(checks)),
        Some(checks) => source.assertion(node, words, Check::all(checks)),
        None => for_judge(source, node, words),
    }
}

pub fn for_judge(source: &Source, node: &Node, words: &str) -> Assertion {
    let check = about_loading(words).unwrap_or_else(|| Check::Judged(words.trim().into()));
    Assertion { is_judged: true, ..source.assertion(node, words, check) }
}

/// The judge is not shown loads, so a sentence about them is decided from the transcript.
pub fn about_loading(words: &str) -> Option<Check> {
    let lower = words.trim().to_lowercase();
    let may_be_load = lower.contains("skill") || lower.contains("reference");
    let found = may_be_load.then(|| ABOUT_LOADING.captures(&lower))??;
    if found.name("file").is_some() {
        let why = "it is about reading the skill's files, which the judge is not shown";
        return Some(Check::Unchecked(why.into()));
    }
    let name = found.iter().skip(1).flatten().next().map(|name| name.as_str());
    Some(Check::Loaded {
        skill: name.filter(|name| NOT_NAMES.split(' ').all(|word| word != *name)).map(Into::into),
        is_wanted: !["not ", "n't ", "never "].iter().any(|word| lower.contains(word)),
    })
}

/// Splits where ` or ` follows a closing quote.
fn split_at_or(words: &str) -> Vec<&str> {
    let (mut clauses, mut start) = (Vec::new(), 0);
    for (at, joint) in
        words.match_indices(" or ").filter(|(at, _)| words[..*at].ends_with(['\'', '"']))
    {
        clauses.push(&words[start..at]);
        start = at + joint.len();
    }
    clauses.push(&words[start..]);
    clauses
}

fn clause(source: &Source, node: &Node, words: &str) -> Option<Check> {
    let search = |pattern, times| Some(source.search(node, &Target::Answer, pattern, times));
    for (opening, before, after, times) in [
        ("contains ", "", "", AT_LEAST_ONCE),
        ("does not contain ", "", "", NEVER),
        ("starts with ", r"\A\s*", "", AT_LEAST_ONCE),
        ("ends with ", "", r"\s*\z", AT_LEAST_ONCE),
    ] {
        if let Some(text) = after_opening(words, opening).and_then(unquoted) {
            return search(Pattern::literal_between(before, text, after, true), times);
        }
    }
    if let Some(rest) = after_opening(words, "matches regex /") {
        let (pattern, flags) = rest.rsplit_once('/').filter(|(_, flags)| !flags.contains(' '))?;
        return search(Pattern::new(pattern, flags), AT_LEAST_ONCE);
    }
    if let Some(rest) = after_opening(words, "has at least ") {
        let lines = rest.trim_end_matches('s').strip_suffix(" line")?.parse().ok()?;
        return search(Pattern::new(r"^.*\S", "m"), lines..=usize::MAX);
    }
    words.eq_ignore_ascii_case("is valid JSON").then_some(Check::IsJson)
}

fn after_opening<'a>(words: &'a str, opening: &str) -> Option<&'a str> {
    let (start, rest) = words.split_at_checked(opening.len())?;
    start.eq_ignore_ascii_case(opening).then_some(rest)
}

/// `None` unless all of the text is one quotation.
fn unquoted(text: &str) -> Option<&str> {
    let inside = |quote| {
        text.strip_prefix(quote)?.strip_suffix(quote).filter(|it: &&str| !it.contains(quote))
    };
    inside('\'').or_else(|| inside('"'))
}
